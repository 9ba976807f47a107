/* How one log differs from another, line by line, where lines that differ only in their numbers
 * are the same. It takes linear time, and so is not always the shortest difference. */
#pragma once
#include <glib.h>

/* Each log is compared up to this line. */
#define FL_DIFFERENCE_LINE_LIMIT 1000000

/* Lines count from 1. A line that only one log has is 0 in the other. */
typedef struct {
    guint old_line;
    guint new_line;
} FlChange;

/* Of FlChange, in order: the lines that differ, and three of the same on each side of them. */
GArray *fl_difference_list(GBytes *old_log, GBytes *new_log);
/* The same, where only the digest of the old log is left, which has each masked line once and no
 * longer says where: first the lines that it lacks, then those that only it has. */
GArray *fl_difference_list_masked(GBytes *digest_lines, GBytes *new_log);
