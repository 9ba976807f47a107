/* Copying a database that is in use. */
#pragma once
#include "schema/db/store.h"

/* Writes the database as it is at this moment into FD, an empty file that is open for reading and
 * writing and need have no name. Writers carry on. The caller syncs the file. */
gboolean fl_store_copy(FlStore *store, int fd, GError **error);
