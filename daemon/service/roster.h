/* Tells the database which sources and notifiers a configuration lists. */
#pragma once
#include "daemon/config/config.h"

/* Those that it listed before and lists no longer leave the status. CONFIG must be whole, and STORE
 * opened with it. DAEMON is for `serve`. Call it before anything is classified: a notifier that the
 * database has not met hears of events from now on. */
gboolean fl_roster_record(const FlConfig *config, gboolean daemon, FlStore *store, GError **error);
