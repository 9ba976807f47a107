/* What the branch and other pull requests show of the causes in a build. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/standing.h"

/* A pull request's build. Everything in it is lent. */
typedef struct {
    FlStore *store;
    gint64 project;
    gint64 start;
    const char *configuration; /* its name; may be NULL */
    const json_t *revisions;   /* [{repo, hash}]; a hash may be shortened, and a repo null */
} FlRequestBuild;

/* {start, pull_request, configuration: its name, revisions}, as FlRequestBuild needs them. */
json_t *fl_read_request_build(FlStore *store, gint64 build);

/* [{cause, failure_count, launcher, category}]: those that the build shows, the largest first. */
json_t *fl_read_build_causes(FlStore *store, gint64 build);

/* The rest are as in FlStandingCase. MERGES is from fl_read_request_commits(). */
GArray *fl_read_spans(FlStore *store, const char *cause);
GArray *fl_read_cause_tests(FlStore *store, const char *cause);
gboolean fl_read_is_in_range(FlStore *store, const char *cause, const json_t *merges);
gint64 fl_read_other_requests(FlStore *store, const char *cause, const char *request, gint64 from,
                              gint64 until);
GArray *fl_read_last_builds(const FlRequestBuild *request, const char *cause, gint64 shown_until);
GArray *fl_read_lineages(const FlRequestBuild *request, const char *cause, gint64 ordinal,
                         gint64 clearing);
