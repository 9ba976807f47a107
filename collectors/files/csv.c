#include "collectors/files/csv.h"

#include <csv.h>
#include <string.h>

#include "schema/records/error.h"

#define MAX_CELLS 16384 /* a spreadsheet's width */

typedef struct {
    GPtrArray *cells;
    gboolean ended;
} Row;

static void
on_cell(void *text, size_t size, void *data)
{
    Row *row = data;

    if (row->cells->len <= MAX_CELLS)
        g_ptr_array_add(row->cells, g_strstrip(g_strndup(size > 0 ? text : "", size)));
}

static void
on_row_end(int character, void *data)
{
    ((Row *)data)->ended = TRUE;
}

GPtrArray *
fl_csv_read_row(FlCsv *self, GError **error)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    Row row = {cells};
    struct csv_parser parser;

    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, self->separator);
    /* It grows a cell by this much at a time. */
    csv_set_blk_size(&parser, 64 << 10);
    while (!row.ended && *self->next != '\0') {
        gsize size = strcspn(self->next, "\n");

        csv_parse(&parser, self->next, size, on_cell, on_row_end, &row);
        csv_parse(&parser, "\n", 1, on_cell, on_row_end, &row);
        self->next += size + (self->next[size] != '\0');
        self->line++;
    }
    csv_free(&parser);
    if (!row.ended || cells->len > MAX_CELLS) {
        fl_fail(error, FL_ERROR_INVALID, "%s",
                row.ended ? "too many cells" : "a quote is never closed");
        return NULL;
    }
    while (cells->len > 0 && *(char *)cells->pdata[cells->len - 1] == '\0')
        g_ptr_array_set_size(cells, (int)cells->len - 1);
    return g_steal_pointer(&cells);
}
