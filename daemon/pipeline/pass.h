/* A pass: the stages, once over one edition. It does the tasks of
 * schema/conclusions/tasks.h, so new parts and a rebuild take the same path, and a pass that is cut
 * short is finished by the next. */
#pragma once
#include "daemon/pipeline/edition.h"
#include "daemon/system/lock.h"

/* A connection for passes. Conclusions do not wait for the disk: if the power fails, their tasks
 * come back with them undone. */
FlStore *fl_pass_open_store(const char *database, GError **error);

/* Waits until no other thread or process makes a pass over the project's live edition. */
FlLock *fl_pass_lock(FlStore *store, gint64 project, GCancellable *cancellable, GError **error);

gboolean fl_pass_run(FlEdition *edition, GError **error);
