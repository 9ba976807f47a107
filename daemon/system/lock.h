/* Locks between the processes that share a database: files named "<database>.<name>.lock". */
#pragma once
#include <gio/gio.h>

#include "schema/db/store.h"

typedef struct FlLock FlLock;

/* Fails with G_IO_ERROR_BUSY if another holds it. */
FlLock *fl_lock_try(FlStore *store, const char *name, GError **error);
/* Any number may hold it so. Waits for one that holds it alone. */
FlLock *fl_lock_share(FlStore *store, const char *name, GError **error);
/* CANCELLABLE may be NULL. */
FlLock *fl_lock_wait(FlStore *store, const char *name, GCancellable *cancellable, GError **error);

void fl_lock_free(FlLock *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlLock, fl_lock_free)
