/* Drops the lines of the digests that only pruned builds have, and not as a baseline. Their cases
 * stay: a rebuild needs them. */
#pragma once
#include <gio/gio.h>

#include "schema/db/store.h"

/* Works in short transactions. CANCELLABLE may be NULL. */
gboolean fl_sweep_digests(FlStore *store, GCancellable *cancellable, GError **error);
