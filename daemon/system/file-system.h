/* What kind of file system a path is on. PATH exists, and has no symbolic links in it. */
#pragma once
#include <glib.h>

/* The name of one that several machines share, such as "NFS"; else NULL. */
const char *fl_file_system_name_network(const char *path);

/* Whether its files are gone after a restart. */
gboolean fl_file_system_is_memory(const char *path);
