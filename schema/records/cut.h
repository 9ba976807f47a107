/* Text that outgrows its limit keeps both ends: its start says what ran, and its end why it failed.
 * A line stands in for the middle, and says how many bytes are missing. */
#pragma once
#include <glib.h>

/* That line is these two, around the number. */
#define FL_CUT_START "[faultline cut "
#define FL_CUT_END " bytes here, to keep both ends of a long log]"

/* Brings TEXT within LIMIT, which is at least 4096. The count includes earlier cuts that it
 * swallows. */
void fl_text_cut(GString *text, gsize limit);

/* Adds BYTES to TEXT, which stays within LIMIT. */
void fl_text_add(GString *text, const char *bytes, gsize size, gsize limit);

/* Adds LINE and a newline. */
void fl_text_add_line(GString *text, const char *line, gsize limit);
