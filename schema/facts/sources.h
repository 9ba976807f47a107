/* How far each source has been read, and how that went. */
#pragma once
#include "schema/db/store.h"

/* When the source was last read without a failure; 0 if never. */
gint64 fl_store_get_source_success(FlStore *store, gint64 project, const char *name);
/* Whether a round has got to the end of it, though some of it may have failed. */
gboolean fl_store_is_source_read_through(FlStore *store, gint64 project, const char *name);

typedef struct {
    gint64 start;
    const char *problem; /* NULL if it succeeded */
    gboolean read_through;
    gboolean typed; /* the source is on a command line, and not in a configuration */
} FlRoundRecord;

void fl_store_record_round(FlStore *store, gint64 project, const char *name,
                           const FlRoundRecord *round);
/* Retires the project's failing sources that were typed, each until it is tried again. */
void fl_store_retire_mistyped_sources(FlStore *store, gint64 project, gint64 time);

gboolean fl_store_is_pull_current(FlStore *store, gint64 project, const char *server,
                                  gint64 cdash_id, const char *fingerprint);
void fl_store_record_pull(FlStore *store, gint64 project, const char *server, gint64 cdash_id,
                          const char *fingerprint);
