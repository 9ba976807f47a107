/* How far each source has been read, and how that went. */
#pragma once
#include "schema/store.h"

/* When the source was last read to its end; 0 if never. */
gint64 fl_store_get_source_success(FlStore *store, gint64 project, const char *name);
/* Records a round that began at TIME. PROBLEM is NULL if it succeeded. */
void fl_store_record_round(FlStore *store, gint64 project, const char *name, gint64 time,
                           const char *problem);

gboolean fl_store_is_pull_current(FlStore *store, gint64 project, const char *server,
                                  gint64 cdash_id, const char *fingerprint);
void fl_store_record_pull(FlStore *store, gint64 project, const char *server, gint64 cdash_id,
                          const char *fingerprint);
