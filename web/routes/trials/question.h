/* One incident of a cause, as something that trials can settle. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/triage.h"

/* For reading only. */
typedef struct {
    FlStore *store;
    char *cause;
    gint64 ordinal;
    gboolean active;
    gint64 first_bad;
    gboolean flaky; /* on the incident's branch */
    double rate;
    json_t *incident;  /* an Incident, with its commits */
    GHashTable *range; /* the set of their hashes */
    FlShortlist *suspects;
    gboolean timed; /* it is a slowdown */
    gboolean warns; /* it is a warning, or a report in a test that passes */
} FlQuestion;

/* NULL if the cause has no such incident on a branch. */
FlQuestion *fl_question_new(FlStore *store, const char *cause, gint64 ordinal);
void fl_question_free(FlQuestion *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlQuestion, fl_question_free)

/* As fl_read_shown_failures(): what trials that imitate BUILD are to run. */
json_t *fl_question_list_failures(const FlQuestion *self, gint64 build);

/* Whether an Incident has commits between two known ends. */
gboolean fl_incident_has_commits(const json_t *incident);
/* Those of its changes that are of options, and can be tried both ways. */
json_t *fl_incident_list_flips(const json_t *incident);
/* Whether trials can tell anything about it. */
gboolean fl_incident_is_searchable(const json_t *incident);

/* The plan (see classifiers/trials/course.h) for trials that imitate BUILD, which is {id, site,
 * name}. NULL if its base repository's commit is not known. RANGES, which may be NULL, are
 * [{repo, good, bad, commits}] to search in place of the incident's. With a repository ONLY,
 * nothing else moves. */
json_t *fl_question_dup_plan(const FlQuestion *self, const json_t *build, const json_t *ranges,
                             const char *only);

/* Whether PLAN, which is for BUILD, has the two ends that a new one would. */
gboolean fl_question_fits(const FlQuestion *self, gint64 build, const json_t *plan);

/* The setup (see classifiers/trials/setup.h) of BUILD, whose repositories are SOURCES. */
json_t *fl_dup_build_setup(FlStore *store, gint64 build, const json_t *sources);

/* What a trial has to do for FAILURES, from fl_read_shown_failures(): {step, tests, targets}, and
 * for a warning {warning: {source}}. */
json_t *fl_dup_task(const json_t *failures);

gboolean fl_is_whole_hash(const char *text);
