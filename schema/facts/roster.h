/* Which sources and notifiers are in use. Processes with different configurations may share a
 * database, so each retires only those that it listed before. Using one brings it back. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"

typedef struct {
    const char *config; /* the file's absolute path; NULL if there is none */
    gboolean daemon;    /* it follows the last daemon, whichever file that had */
    gint64 time;
} FlLister;

/* SOURCES is [{project, name, interval}], with the names of existing projects. */
void fl_store_set_sources(FlStore *store, const FlLister *lister, const json_t *sources);

/* NAMES is an array. A notifier that is new to the database starts after the newest event.
 * Returns [{name, waiting}] for those that this retires. */
json_t *fl_store_set_notifiers(FlStore *store, const FlLister *lister, const json_t *names);
