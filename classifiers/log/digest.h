/* Reduces a passing log to what stays the same from night to night. */
#pragma once
#include "schema/records/digest.h"

/* Any thread may call this. */
FlDigest *fl_digest_new(GBytes *log);

/* Appends a line to OUT as a digest holds it: with "N" for each number, address or hash, and one
 * space for many. Stored digests were made with this, so it must not change. */
void fl_digest_mask_line(const char *line, gsize length, GString *out);
