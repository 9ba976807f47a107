/* Opens a database: connects to it, migrates it, and gives the connection its views. */
#pragma once
#include "schema/db/store.h"

/* Opens the database at PATH, upgrading it; creates it, for its owner only, if CREATE is set.
 * Refuses, untouched, one written by a newer version or by another program. */
FlStore *fl_store_new(const char *path, gboolean create, GError **error);
