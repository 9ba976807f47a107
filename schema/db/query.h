/* SQL statements, for the files of schema/ alone.
 *
 *     g_autoptr(FlQuery) q = fl_query(store, "SELECT id FROM test WHERE name = ?1", FL_TEXT(name));
 *
 *     while (fl_query_next(q))
 *         use(fl_query_int(q, 0));
 *
 * Statements are prepared once per connection, by their text. Errors stick: see store.h. One that
 * writes waits for the turn (see turn.h) and keeps it until its transaction ends. */
#pragma once
#include <sqlite3.h>

#include "schema/db/store.h"
#include "schema/records/json.h"

typedef struct {
    enum {
        FL_VALUE_END,
        FL_VALUE_INT,
        FL_VALUE_REAL,
        FL_VALUE_TEXT,
        FL_VALUE_BLOB,
        FL_VALUE_JSON,
        FL_VALUE_NULL,
    } type;
    gint64 integer; /* or a blob's size */
    double real;
    const void *pointer;
} FlValue;

/* Text and blobs are borrowed until the query is freed. NULL text or JSON is SQL's NULL. */
#define FL_INT(value) ((FlValue){.type = FL_VALUE_INT, .integer = (gint64)(value)})
#define FL_REAL(value) ((FlValue){.type = FL_VALUE_REAL, .real = (value)})
#define FL_TEXT(value) ((FlValue){.type = FL_VALUE_TEXT, .pointer = (const char *){value}})
#define FL_JSON(value) ((FlValue){.type = FL_VALUE_JSON, .pointer = (const json_t *){value}})
#define FL_BLOB(data, size)                                                                        \
    ((FlValue){.type = FL_VALUE_BLOB, .pointer = (data), .integer = (gint64)(size)})
#define FL_NULL ((FlValue){.type = FL_VALUE_NULL})
/* NULL for 0. */
#define FL_ID(value) ((value) != 0 ? FL_INT(value) : FL_NULL)
#define FL_VALUES(...) ((const FlValue[]){__VA_ARGS__ __VA_OPT__(, ){FL_VALUE_END}})

typedef struct FlQuery FlQuery;

/* Never NULL. */
#define fl_query(store, sql, ...) fl_query_new(store, sql, FL_VALUES(__VA_ARGS__))
FlQuery *fl_query_new(FlStore *store, const char *sql, const FlValue *values);
void fl_query_free(FlQuery *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlQuery, fl_query_free)

gboolean fl_query_next(FlQuery *self);

/* Columns of the current row, from 0. NULL reads as 0 or NULL. */
gboolean fl_query_is_null(FlQuery *self, int column);
gint64 fl_query_int(FlQuery *self, int column);
double fl_query_real(FlQuery *self, int column);
const char *fl_query_text(FlQuery *self, int column);
char *fl_query_dup_text(FlQuery *self, int column);
/* A copy that lasts as long as STRINGS; NULL for NULL. */
const char *fl_query_keep_text(FlQuery *self, int column, GStringChunk *strings);
/* Text with one item a line; an empty list for an empty text. */
GStrv fl_query_dup_lines(FlQuery *self, int column);
const void *fl_query_blob(FlQuery *self, int column, gsize *size);
json_t *fl_query_dup_json(FlQuery *self, int column);

/* The current row as an object, by column name. A name may end in ":bool", or in ":json" for text
 * that is JSON; the ending is dropped. */
json_t *fl_query_dup_object(FlQuery *self);

/* Runs a statement to its end. Returns how many rows it changed. */
#define fl_exec(store, sql, ...) fl_exec_values(store, sql, FL_VALUES(__VA_ARGS__))
gint64 fl_exec_values(FlStore *store, const char *sql, const FlValue *values);

/* The first column of the first row; 0 or NULL if there is none. */
#define fl_select_int(store, sql, ...) fl_select_int_values(store, sql, FL_VALUES(__VA_ARGS__))
gint64 fl_select_int_values(FlStore *store, const char *sql, const FlValue *values);
#define fl_select_text(store, sql, ...) fl_select_text_values(store, sql, FL_VALUES(__VA_ARGS__))
char *fl_select_text_values(FlStore *store, const char *sql, const FlValue *values);

/* The first column of every row, as an array of gint64. */
#define fl_select_ints(store, sql, ...) fl_select_ints_values(store, sql, FL_VALUES(__VA_ARGS__))
GArray *fl_select_ints_values(FlStore *store, const char *sql, const FlValue *values);

/* The same, as a list of strings. */
#define fl_select_strv(store, sql, ...) fl_select_strv_values(store, sql, FL_VALUES(__VA_ARGS__))
GStrv fl_select_strv_values(FlStore *store, const char *sql, const FlValue *values);

/* The first row as fl_query_dup_object() gives it, or NULL; and every row so, in an array. */
#define fl_select_object(store, sql, ...)                                                          \
    fl_select_object_values(store, sql, FL_VALUES(__VA_ARGS__))
json_t *fl_select_object_values(FlStore *store, const char *sql, const FlValue *values);
#define fl_select_array(store, sql, ...) fl_select_array_values(store, sql, FL_VALUES(__VA_ARGS__))
json_t *fl_select_array_values(FlStore *store, const char *sql, const FlValue *values);

/* The id of the row that the last INSERT made. */
gint64 fl_store_get_new_id(FlStore *store);
