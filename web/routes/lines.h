/* A log's lines, as the API gives them. */
#pragma once
#include "schema/records/json.h"

/* A place in a log, which it borrows. */
typedef struct {
    const char *start; /* of the current line */
    gsize length;      /* without its ending */
    gint64 number;     /* from 1 */
    const char *rest;
    const char *end;
} FlLines;

/* Before the first line. LOG may be NULL, which has none. */
FlLines fl_lines_of(GBytes *log);
gboolean fl_lines_next(FlLines *self);

/* The current line as a person should see it, cut if it is very long; and as {line, text}. */
char *fl_lines_dup_text(const FlLines *self);
json_t *fl_lines_dup_json(const FlLines *self);

/* Up to COUNT lines, as an array, from the one numbered FROM. SELF ends on the last of them. */
json_t *fl_lines_dup_window(FlLines *self, gint64 from, gint64 count);
