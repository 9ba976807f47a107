/* The error domain of the whole program. A message is a lower-case phrase for the user. */
#pragma once
#include <glib.h>

#define FL_ERROR fl_error_quark()

typedef enum {
    FL_ERROR_USAGE,          /* a wrong command line */
    FL_ERROR_INVALID,        /* malformed input */
    FL_ERROR_UNKNOWN_FORMAT, /* input of a kind that no collector reads */
    FL_ERROR_LIMIT,          /* input past a stated limit */
    FL_ERROR_NOT_FOUND,
    FL_ERROR_DENIED,
    FL_ERROR_UNAVAILABLE, /* a server or a program failed or took too long */
    FL_ERROR_STORAGE,     /* the database or the disk failed */
} FlError;

GQuark fl_error_quark(void);

/* Sets ERROR and returns FALSE, for `return fl_fail(...)`. */
gboolean fl_fail(GError **error, FlError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
