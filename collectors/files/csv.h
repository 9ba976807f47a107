/* The rows of a CSV file, as libcsv reads them, each with its line. */
#pragma once
#include <glib.h>

typedef struct {
    const char *next; /* its lines end in "\n" */
    guint line;       /* of NEXT */
    char separator;
} FlCsv;

/* The cells (of char *) of the next row, trimmed, without the empty ones at its end. */
GPtrArray *fl_csv_read_row(FlCsv *self, GError **error);
