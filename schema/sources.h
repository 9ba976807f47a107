/* How far each source has been read, and how that went. */
#pragma once
#include "schema/store.h"

/* When the source was last read without a failure; 0 if never. */
gint64 fl_store_get_source_success(FlStore *store, gint64 project, const char *name);
/* Whether a round has got to the end of it, though some of it may have failed. */
gboolean fl_store_is_source_read_through(FlStore *store, gint64 project, const char *name);
/* Records a round that began at TIME. PROBLEM is NULL if it succeeded. */
void fl_store_record_round(FlStore *store, gint64 project, const char *name, gint64 time,
                           const char *problem, gboolean read_through);

gboolean fl_store_is_pull_current(FlStore *store, gint64 project, const char *server,
                                  gint64 cdash_id, const char *fingerprint);
void fl_store_record_pull(FlStore *store, gint64 project, const char *server, gint64 cdash_id,
                          const char *fingerprint);
