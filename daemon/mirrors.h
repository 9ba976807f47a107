/* Keeps the repositories that were given by URL up to date. */
#pragma once
#include <gio/gio.h>

#include "schema/store.h"

/* Fetches every mirror, then queues another try at the revisions that builds wait for, which a
 * checkout may have gained too. One that fails does not stop the others. CANCELLABLE may be NULL.
 */
gboolean fl_mirrors_fetch(FlStore *store, GCancellable *cancellable, GError **error);
