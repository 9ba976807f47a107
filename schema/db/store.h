/* A connection to the database, for one thread at a time. schema/open.h makes one.
 *
 * Errors stick. Once a statement fails, later ones do nothing and give no rows, until
 * fl_store_check() or fl_store_commit() reports the failure. So the functions of schema/ take no
 * GError, and whoever calls them ends with one of those two. */
#pragma once
#include <glib.h>

typedef struct FlStore FlStore;

/* A PATH that stands for an empty database, gone when it is closed. */
#define FL_IN_MEMORY ":memory:"

void fl_store_free(FlStore *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlStore, fl_store_free)

const char *fl_store_get_path(const FlStore *self);
/* With symbolic links followed: the same in every process, whatever name it was given. */
const char *fl_store_get_real_path(const FlStore *self);

/* Starts a transaction that writes, waiting for other writers. Keep it short. */
void fl_store_begin(FlStore *self);
/* Starts a transaction that only reads, and sees one moment throughout. */
void fl_store_begin_read(FlStore *self);
/* Ends either kind. If anything in it failed, rolls back and reports that. */
gboolean fl_store_commit(FlStore *self, GError **error);
void fl_store_rollback(FlStore *self);

/* Reports, and forgets, the first failure since the last report. */
gboolean fl_store_check(FlStore *self, GError **error);

/* For a connection that goes over the same rows again and again, and leaves checkpoints until it is
 * done. */
void fl_store_tune_for_passes(FlStore *self);

/* Empties its cache of pages, for when it may be idle for long. */
void fl_store_release_memory(FlStore *self);

/* Whether a commit waits for the disk, as it does at first. Conclusions need not: if the power
 * fails, their tasks come back with them undone. */
void fl_store_set_durable(FlStore *self, gboolean durable);

/* Waits until all that any connection has committed is on the disk. */
gboolean fl_store_sync(FlStore *self, GError **error);

/* Copies what has been committed from the write-ahead log into the database, in its turn among
 * the writers. Otherwise some later commit has to. */
void fl_store_checkpoint(FlStore *self);
