/* What the parts of one build say together, and the conclusions kept beside it. */
#pragma once
#include "schema/records/json.h"
#include "schema/records/part.h"
#include "schema/results.h"

/* {site, name, stamp, voided, reread}, and from its parts {start, group, change_id, host, url,
 * revision, received, revised: when a rerun moved it to another revision}, which may be null. */
json_t *fl_store_dup_build_facts(FlStore *store, gint64 build);

/* Of FlNote: the newest of each name. A subproject's own configure command is left out: the driver
 * writes it, and switches off whichever packages have failed so far. */
GPtrArray *fl_store_list_notes(FlStore *store, gint64 build);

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
