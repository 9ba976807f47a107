/* Logs and notes: stored once by hash, in zstd. */
#pragma once
#include "schema/db/store.h"

/* A log made ready for storing, which needs no lock. */
typedef struct {
    guint8 hash[16];
    gsize size;
    GBytes *zstd;
} FlPackedLog;

FlPackedLog *fl_packed_log_new(GBytes *text);
void fl_packed_log_free(FlPackedLog *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlPackedLog, fl_packed_log_free)

/* Returns the log's id. A log that was pruned is whole again. */
gint64 fl_store_add_log(FlStore *store, const FlPackedLog *log);

/* NULL if there is no such log. */
GBytes *fl_store_dup_log(FlStore *store, gint64 id);
GBytes *fl_store_dup_failure_log(FlStore *store, gint64 failure);

gsize fl_store_get_log_size(FlStore *store, gint64 id);
