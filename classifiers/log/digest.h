/* Reduces a passing log to what stays the same from night to night. */
#pragma once
#include "schema/records/digest.h"

/* Any thread may call this. */
FlDigest *fl_digest_new(GBytes *log);

/* Appends a line to OUT as a digest holds it: with "N" for each number, address or hash, one
 * space for many, and no colours. Stored digests were made with this, so it must not change. */
void fl_digest_mask_line(const char *line, gsize length, GString *out);

/* Whether LINE, of a passing log or of its digest, stands for a part that is not known. KNOWN is
 * set to the size of what came before, if the line tells it. */
gboolean fl_digest_read_cut(const char *line, gsize length, gsize *known);

/* Whether the LINES of a digest are of a log that had lost a part; and whether they lack some that
 * the log has. */
gboolean fl_digest_is_of_cut_log(const char *lines);
gboolean fl_digest_leaves_lines_out(const char *lines);
