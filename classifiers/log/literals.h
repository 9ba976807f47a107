/* The plain text that a pattern cannot match without. */
#pragma once
#include <glib.h>

#define FL_LITERAL_MIN 4 /* bytes */
/* A literal may go on with this and its sequel: what must follow it, not counting digits. */
#define FL_LITERAL_SEQUEL "\001"

/* Strings of which every match of the pattern SOURCE holds at least one, in any letter case if
 * CASELESS is set. NULL if there are none that long, or SOURCE uses syntax that is not read here.
 */
GPtrArray *fl_literals_of_pattern(const char *source, gboolean *caseless);
