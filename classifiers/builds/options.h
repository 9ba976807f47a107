/* Which CMake options are worth comparing, and in what form. */
#pragma once
#include <glib.h>

/* VALUE without what changes from night to night or node to node, and with CMake's many words
 * for true and false as ON and OFF. NULL if the option NAME is all of that sort.
 * TYPE is its type in the cache, or "". */
char *fl_option_dup_steady(const char *name, const char *type, const char *value);
