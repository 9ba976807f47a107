/* A log as lines, and the pieces of a line. */
#pragma once
#include "collectors/ctest/input.h"
#include "schema/records/cut.h"

/* A longer line comes in pieces. */
#define FL_LINE_LIMIT ((gsize)1 << 20)

/* LINE has no line ending and no NUL in it, and may be changed. */
typedef gboolean (*FlLineFunc)(char *line, gpointer data, GError **error);
gboolean fl_lines_read(FlInput *input, FlLineFunc func, gpointer data, GError **error);

/* Whether *TEXT starts with PREFIX; if so, moves it past. */
gboolean fl_text_skip(char **text, const char *prefix);

/* The number at *TEXT after any spaces, moving it past; or -1, leaving it. */
int fl_text_skip_number(char **text);

/* Seconds since 1970 of an ISO 8601 time, local if it has no zone; 0 if TEXT is none. */
gint64 fl_text_parse_time(const char *text);
