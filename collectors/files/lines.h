/* Text files, as UTF-8 or as the UTF-16 that PowerShell and spreadsheets write. */
#pragma once
#include "collectors/ctest/input.h"

/* A longer line comes in pieces. */
#define FL_LINE_LIMIT ((gsize)1 << 20)

/* LINE has no line ending and no NUL in it, and may be changed. */
typedef gboolean (*FlLineFunc)(char *line, gpointer data, GError **error);
gboolean fl_lines_read(FlInput *input, FlLineFunc func, gpointer data, GError **error);

/* BYTES as a string, without a byte-order mark. NULL if they are not text. */
char *fl_text_decode(const char *bytes, gsize size);

/* Whether BYTES begin with UTF-16's byte-order mark. */
gboolean fl_text_is_wide(const char *bytes, gsize size);

/* Adds LINE and a newline to TEXT. Past LIMIT the middle gives way, since a log's end tells most.
 */
void fl_text_add_line(GString *text, const char *line, gsize limit);

/* Whether *TEXT starts with PREFIX; if so, moves it past. */
gboolean fl_text_skip(char **text, const char *prefix);

/* The number at *TEXT after any spaces, moving it past; or -1, leaving it. */
int fl_text_skip_number(char **text);

/* Seconds since 1970 of an ISO 8601 time, local if it has no zone; 0 if TEXT is none. */
gint64 fl_text_parse_time(const char *text);
