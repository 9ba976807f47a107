/* Keeps the search index up with the logs. Search also reads the logs that wait for it, so this
 * changes how fast it answers, and not what. Both functions work in short transactions, beside any
 * other process that does the same. CANCELLABLE may be NULL. */
#pragma once
#include <gio/gio.h>

#include "schema/db/store.h"

gboolean fl_index_catch_up(FlStore *store, GCancellable *cancellable, GError **error);

/* Frees the room of the logs that were taken out, if there is enough of it to be worth the work. */
gboolean fl_index_compact(FlStore *store, GCancellable *cancellable, GError **error);
