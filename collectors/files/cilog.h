/* Takes off what a CI system or a terminal adds to each line of a log. */
#pragma once
#include <glib.h>

/* Removes colour codes, and returns what follows the line's timestamp, within LINE. If *TIME is 0
 * and the timestamp has a date, sets it. */
char *fl_ci_log_clean_line(char *line, gint64 *time);
