/* What the pipeline has read of one project, kept from pass to pass. */
#pragma once
#include <gio/gio.h>

#include "classifiers/log/explain.h"
#include "daemon/pipeline/repos.h"
#include "schema/records/json.h"
#include "schema/records/timeline.h"
#include "schema/store.h"

/* A build is news if it started at most this long before the project's newest. */
#define FL_NEWS_SECONDS ((gint64)2 * 86400)

typedef struct {
    FlStore *store;
    gint64 id;
    GCancellable *cancellable;
    FlRepos *repos;
    gint64 newest;      /* the start of its newest build */
    gint64 oldest_news; /* the start of the oldest build that is news in this pass */
    GHashTable *configurations;
    gsize pair_bytes; /* of the pairs kept with them, roughly */
    GHashTable *settings;
    GHashTable *cases;
    json_t *case_runs; /* seen while reading, and stored with the next cause */
} FlProject;

FlProject *fl_project_new(FlStore *store, gint64 id, GCancellable *cancellable);
void fl_project_free(FlProject *self);

/* What these lend is valid until the configuration is forgotten, or the pass ends. */
const FlConfiguration *fl_project_get_configuration(FlProject *self, gint64 id);
void fl_project_forget_configuration(FlProject *self, gint64 id);
/* Of FlPair: those kept of a signature in a configuration, or NULL. They are kept while there is
 * room, and forgotten with the configuration. */
GPtrArray *fl_project_get_pairs(FlProject *self, gint64 configuration, gint64 signature);
void fl_project_keep_pairs(FlProject *self, gint64 configuration, gint64 signature,
                           GPtrArray *pairs);
/* Of FlSetting. */
const GPtrArray *fl_project_get_settings(FlProject *self, gint64 id);

/* What the log of TEST's failure in BUILD says of one of its cases. */
FlCaseStatus fl_project_get_case_status(FlProject *self, gint64 build, gint64 test,
                                        const char *name);

/* Lets go of what has piled up. */
void fl_project_end_pass(FlProject *self);

/* Commits the open transaction; fails too if the pipeline was told to stop. */
gboolean fl_project_commit(FlProject *self, GError **error);
