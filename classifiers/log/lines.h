/* A log as cleaned lines, each of which knows its place in the log as given. */
#pragma once
#include <glib.h>

/* A longer line is read in pieces of this many bytes, which overlap and share its number. */
#define FL_LINE_PIECE 4096

typedef struct {
    const char *data;
    gsize size;
} FlLog;

typedef struct {
    gsize offset;
    guint number; /* of the line, from 1 */
} FlCursor;

/* Who wrote a line, as its prefixes tell; 0 where they do not. */
typedef struct {
    guint label;   /* 1 + the rank, or the test's number under `ctest -V` */
    guint process; /* the pid */
} FlWriter;

typedef struct {
    FlCursor place;
    FlCursor next;
    FlWriter writer;
    /* Valid UTF-8 with no colour codes, control characters, timestamps, rank or process prefixes,
     * curly quotes or outer blanks. */
    GString *text;
} FlLine;

FlLog fl_log_of_bytes(GBytes *bytes);

/* A line starts as {0}, and may be read into again and again. */
void fl_line_clear(FlLine *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FlLine, fl_line_clear)

/* Reads the line at PLACE. FALSE at the end of the log. */
gboolean fl_log_read(const FlLog *self, FlCursor place, FlLine *line);
/* Reads the line before PLACE. FALSE at the start. */
gboolean fl_log_read_before(const FlLog *self, FlCursor place, FlLine *line);

/* The start of the line that holds OFFSET, counted on from the earlier place FROM. */
FlCursor fl_log_find_place(const FlLog *self, FlCursor from, gsize offset);

/* FALSE if the two are known to be different ranks or processes. */
gboolean fl_writer_may_be(FlWriter a, FlWriter b);

/* The log in BYTES, which are a file as somebody saved it: decoded, and with the lines that GitLab
 * broke made whole. Every line keeps its number. */
GBytes *fl_log_decode(GBytes *bytes, GError **error);

/* LOG as a person should see it: valid UTF-8, without colour codes and CTest's markers for
 * unprintable bytes. Every line keeps its number. */
char *fl_log_dup_readable(GBytes *log);

/* Up to COUNT such lines from line FIRST on, each cut to 4 KiB; never NULL. */
GStrv fl_log_dup_lines(GBytes *log, guint first, guint count);
