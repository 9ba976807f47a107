#include "collectors/files/tribits.h"

#include <string.h>

#include "collectors/files/csv.h"
#include "collectors/files/lines.h"
#include "schema/records/error.h"
#include "schema/records/text.h"

#define MAX_TITLE_ROWS 50 /* that may stand above the header in a spreadsheet */
#define NO_BREAK_SPACE "\xc2\xa0"

enum {
    GROUP,
    SITE,
    BUILD,
    TEST,
    ISSUE_URL,
    ISSUE,
    N_COLUMNS
};

static const char *const column_names[N_COLUMNS] = {
    "group", "site", "buildname", "testname", "issue_tracker_url", "issue_tracker",
};

typedef struct {
    FlCsv csv;
    int columns[N_COLUMNS]; /* where each stands in a row, or -1 */
    guint width;
} Table;

/* "Build Name" names the column buildname. */
static gboolean
names_column(const char *cell, int column)
{
    for (const char *name = column_names[column];; cell++, name++) {
        cell += strspn(cell, " _-#\n");
        name += *name == '_';
        if (g_ascii_tolower(*cell) != *name)
            return FALSE;
        if (*name == '\0')
            return TRUE;
    }
}

static gboolean
read_header(Table *table)
{
    g_autoptr(GPtrArray) cells = fl_csv_read_row(&table->csv, NULL);

    if (cells == NULL)
        return FALSE;
    table->width = cells->len;
    for (int column = 0; column < N_COLUMNS; column++) {
        table->columns[column] = -1;
        for (int i = (int)cells->len - 1; i >= 0; i--) {
            if (names_column(cells->pdata[i], column))
                table->columns[column] = i;
        }
    }
    return table->columns[SITE] >= 0 && table->columns[BUILD] >= 0;
}

static gboolean
find_header(Table *table, const char *text, GError **error)
{
    for (guint line = 1; line <= MAX_TITLE_ROWS && *text != '\0'; line++) {
        for (const char *separator = ",;\t|"; *separator != '\0'; separator++) {
            *table = (Table){.csv = {text, line, *separator}};
            if (read_header(table))
                return TRUE;
        }
        text = strchrnul(text, '\n');
        text += *text != '\0';
    }
    return fl_fail(error, FL_ERROR_UNKNOWN_FORMAT,
                   "no header with the columns \"group, site, buildname\" or \"site, buildName, "
                   "testname, issue_tracker_url, issue_tracker\"");
}

static gboolean
check_columns(const Table *table, FlTribitsKind kind, GError **error)
{
    gboolean tracked = kind == FL_TRIBITS_TRACKED_TESTS;

    for (int column = tracked ? SITE : GROUP; column <= (tracked ? ISSUE : BUILD); column++) {
        if (table->columns[column] < 0)
            return fl_fail(error, FL_ERROR_INVALID, "line %u: the header has no column \"%s\"",
                           table->csv.line - 1, column_names[column]);
    }
    return TRUE;
}

static const char *
get_cell(const Table *table, const GPtrArray *cells, int column)
{
    int i = table->columns[column];

    return i >= 0 && (guint)i < cells->len ? cells->pdata[i] : "";
}

static gboolean
check_row(const Table *table, const GPtrArray *cells, GError **error)
{
    if (cells->len > table->width)
        return fl_fail(error, FL_ERROR_INVALID,
                       "%u cells, but the header has %u: put quotes around a value with '%c' in it",
                       cells->len, table->width, table->csv.separator);
    for (int column = 0; column < N_COLUMNS; column++) {
        const char *cell = get_cell(table, cells, column);

        if (!g_utf8_validate(cell, -1, NULL))
            return fl_fail(error, FL_ERROR_INVALID,
                           "\"%s\" is not UTF-8 text: save the file as \"CSV UTF-8\"",
                           column_names[column]);
        if (strchr(cell, '\n') != NULL)
            return fl_fail(error, FL_ERROR_INVALID,
                           "\"%s\" has a line break in it: is a quote not closed?",
                           column_names[column]);
    }
    for (int column = SITE; column <= TEST; column++) {
        if (table->columns[column] >= 0 && *get_cell(table, cells, column) == '\0')
            return fl_fail(error, FL_ERROR_INVALID, "\"%s\" is empty", column_names[column]);
    }
    return TRUE;
}

static void
row_free(FlTribitsRow *row)
{
    g_free(row->group);
    g_free(row->site);
    g_free(row->build);
    g_free(row->test);
    g_free(row->issue_url);
    g_free(row->issue);
    g_free(row);
}

static gboolean
add_row(FlTribitsFile *file, Table *table, GHashTable *rows_by_key, GError **error)
{
    guint line = table->csv.line;
    g_autoptr(GPtrArray) cells = fl_csv_read_row(&table->csv, error);

    if (cells == NULL)
        return FALSE;
    /* Files that were joined repeat the header. */
    if (cells->len == 0 || (names_column(get_cell(table, cells, SITE), SITE) &&
                            names_column(get_cell(table, cells, BUILD), BUILD)))
        return TRUE;
    if (!check_row(table, cells, error))
        return FALSE;

    FlTribitsRow *row = g_new(FlTribitsRow, 1);
    char **fields[N_COLUMNS] = {&row->group, &row->site,      &row->build,
                                &row->test,  &row->issue_url, &row->issue};

    row->line = line;
    for (int column = 0; column < N_COLUMNS; column++)
        *fields[column] = g_strdup(get_cell(table, cells, column));

    g_autofree char *key = g_strjoin("\n", row->site, row->build, row->test, NULL);
    const FlTribitsRow *earlier = g_hash_table_lookup(rows_by_key, key);

    if (earlier == NULL) {
        g_ptr_array_add(file->rows, row);
        g_hash_table_insert(rows_by_key, g_steal_pointer(&key), row);
        return TRUE;
    }

    gboolean same = strcmp(earlier->group, row->group) == 0 &&
                    strcmp(earlier->issue_url, row->issue_url) == 0 &&
                    strcmp(earlier->issue, row->issue) == 0;

    row_free(row);
    return same || fl_fail(error, FL_ERROR_INVALID, "line %u says otherwise of the same %s",
                           earlier->line, *earlier->test != '\0' ? "test" : "build");
}

/* The text, with "\n" at the end of each line and plain spaces. */
static char *
dup_text(const char *bytes, gsize size, GError **error)
{
    g_autoptr(GBytes) raw = g_bytes_new_static(bytes, size);
    g_autoptr(GBytes) decoded = fl_text_decode(raw, error);

    if (decoded == NULL)
        return NULL;
    bytes = g_bytes_get_data(decoded, &size) ?: "";
    if (memchr(bytes, '\0', size) != NULL) {
        fl_fail(error, FL_ERROR_UNKNOWN_FORMAT, "not text: save it as \"CSV UTF-8\"");
        return NULL;
    }

    char *text = g_strndup(bytes, size);
    char *to = text;

    for (char *from = text; *from != '\0';) {
        if (fl_text_skip(&from, "\r\n") || fl_text_skip(&from, "\r"))
            *to++ = '\n';
        else if (fl_text_skip(&from, NO_BREAK_SPACE))
            *to++ = ' ';
        else
            *to++ = *from++;
    }
    *to = '\0';
    return text;
}

static gboolean
read_table(FlTribitsFile *file, const char *bytes, gsize size, GError **error)
{
    if (size > FL_TRIBITS_SIZE_LIMIT)
        return fl_fail(error, FL_ERROR_LIMIT, "larger than %zu MB", FL_TRIBITS_SIZE_LIMIT >> 20);

    g_autofree char *text = dup_text(bytes, size, error);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Table table = {.csv.next = ""};

    if (text == NULL || !find_header(&table, text, error))
        return FALSE;
    if (table.columns[TEST] >= 0 || table.columns[ISSUE] >= 0 || table.columns[ISSUE_URL] >= 0)
        file->kind = FL_TRIBITS_TRACKED_TESTS;
    if (!check_columns(&table, file->kind, error))
        return FALSE;
    while (*table.csv.next != '\0') {
        guint line = table.csv.line;

        if (!add_row(file, &table, by_key, error)) {
            g_prefix_error(error, "line %u: ", line);
            return FALSE;
        }
    }
    return TRUE;
}

FlTribitsFile *
fl_tribits_read(const char *text, gsize size, GError **error)
{
    g_autoptr(FlTribitsFile) self = g_new0(FlTribitsFile, 1);

    self->rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    return read_table(self, text, size, error) ? g_steal_pointer(&self) : NULL;
}

void
fl_tribits_file_free(FlTribitsFile *self)
{
    g_ptr_array_unref(self->rows);
    g_free(self);
}
