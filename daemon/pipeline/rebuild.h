/* Rebuilds a project's conclusions beside the live ones, and then switches them in whole. It has a
 * connection and a lock of its own, so new builds go ahead of it. One that is cut short goes on. */
#pragma once
#include <gio/gio.h>

#include "daemon/pipeline/rulebook.h"

/* Does nothing unless a rebuild was asked for. If another process is at it, WAIT says whether to
 * wait for that one. */
gboolean fl_rebuild(const char *database, gint64 project, FlRulebook *rulebook, gboolean wait,
                    GCancellable *cancellable, GError **error);
