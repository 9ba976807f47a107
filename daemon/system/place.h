/* Where a database may be kept. SQLite's write-ahead log needs shared memory and locks that network
 * file systems do not give across machines. Symbolic links count by where they lead. */
#pragma once
#include <glib.h>

/* Fails, saying what to do instead, if DATABASE is or would be on a network file system, or is a
 * link to nothing. Writes nothing. */
gboolean fl_place_check(const char *database, GError **error);

/* If DATABASE does not exist and would be on a network file system, makes it a link to an empty
 * file in a new local folder. Then checks it. Returns the path with links followed. */
char *fl_place_make_local(const char *database, GError **error);
