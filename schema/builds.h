/* What the parts of one build say together, and the conclusions kept beside it. */
#pragma once
#include "schema/records/json.h"
#include "schema/records/part.h"
#include "schema/store.h"

/* {site, name, stamp, voided, reread}, and from its parts {start, group, change_id, host, url,
 * revision, received, revised: when a rerun moved it to another revision}, which may be null. */
json_t *fl_store_dup_build_facts(FlStore *store, gint64 build);

/* Of FlNote: the newest of each name. A subproject's own configure command is left out: the driver
 * writes it, and switches off whichever packages have failed so far. */
GPtrArray *fl_store_list_notes(FlStore *store, gint64 build);

/* The results of a build's tests, by the rule that picks among attempts. */
typedef struct {
    GHashTable *winners; /* a test's id to the winning attempt: see fl_results_get() */
    guint passed;
    guint failed;
    guint not_run;
    gint64 oldest; /* the start of the oldest part that has a winner; 0 if not known */
} FlResults;

/* With TESTS (of gint64) it may leave out every other test, and then counts only those. */
FlResults *fl_store_dup_results(FlStore *store, gint64 build, GArray *tests);
void fl_results_free(FlResults *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlResults, fl_results_free)

/* FALSE if the build has no result for TEST. PART may be NULL. */
gboolean fl_results_get(const FlResults *self, gint64 test, FlStatus *status, gint64 *part);
/* Whether an earlier attempt at TEST failed. */
gboolean fl_results_was_retried(const FlResults *self, gint64 test);

typedef struct {
    gint64 configuration;
    gint64 start;
    const char *group;
    const char *host;
    const char *url;
    const char *pull_request;
    gboolean voided;
    const json_t *reported; /* as build.reported */
    const json_t *settings; /* as settings.json; NULL if it reported none */
    const FlResults *results;
    gboolean outage;
    guint untested;
} FlBuildConclusion;

void fl_store_conclude_build(FlStore *store, gint64 build, const FlBuildConclusion *conclusion);

/* Marks every build of the project as having outdated findings, and queues them. */
void fl_store_reread_builds(FlStore *store, gint64 project);

/* Of FlSetting. */
GPtrArray *fl_store_list_settings(FlStore *store, gint64 settings);
