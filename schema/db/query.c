#include "schema/db/query.h"

#include <stdlib.h>
#include <string.h>

#include "schema/db/store-private.h"

struct FlQuery {
    FlStore *store;
    sqlite3_stmt *stmt; /* NULL if it could not be prepared */
    gboolean cached;
    gboolean in_use;
};

static void
destroy(FlQuery *self)
{
    sqlite3_finalize(self->stmt);
    g_free(self);
}

/* Statements are long and few. Their lengths tell most apart, for much less than a hash costs. */
static guint
hash_sql(gconstpointer sql)
{
    return (guint)strlen(sql);
}

/* The cached statement, or a second one while that is in use. */
static FlQuery *
prepare(FlStore *store, const char *sql)
{
    if (store->queries == NULL)
        store->queries =
            g_hash_table_new_full(hash_sql, g_str_equal, g_free, (GDestroyNotify)destroy);

    FlQuery *cached = g_hash_table_lookup(store->queries, sql);

    if (cached != NULL && !cached->in_use)
        return cached;

    FlQuery *self = g_new0(FlQuery, 1);

    self->store = store;
    if (sqlite3_prepare_v3(store->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &self->stmt, NULL) !=
        SQLITE_OK) {
        fl_store_note_error(store);
    } else if (cached == NULL) {
        self->cached = TRUE;
        g_hash_table_insert(store->queries, g_strdup(sql), self);
    }
    return self;
}

static int
bind(sqlite3_stmt *stmt, int index, const FlValue *value)
{
    switch (value->type) {
    case FL_VALUE_INT:
        return sqlite3_bind_int64(stmt, index, value->integer);
    case FL_VALUE_REAL:
        return sqlite3_bind_double(stmt, index, value->real);
    case FL_VALUE_TEXT:
        return sqlite3_bind_text(stmt, index, value->pointer, -1, SQLITE_STATIC);
    case FL_VALUE_BLOB:
        return sqlite3_bind_blob64(stmt, index, value->pointer != NULL ? value->pointer : "",
                                   value->integer, SQLITE_STATIC);
    case FL_VALUE_JSON:
        return sqlite3_bind_text(
            stmt, index,
            json_dumps(value->pointer, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12)),
            -1, free);
    default:
        return sqlite3_bind_null(stmt, index);
    }
}

FlQuery *
fl_query_new(FlStore *store, const char *sql, const FlValue *values)
{
    FlQuery *self = prepare(store, sql);

    self->in_use = TRUE;
    for (int i = 0; self->stmt != NULL && values[i].type != FL_VALUE_END; i++) {
        if (bind(self->stmt, i + 1, &values[i]) != SQLITE_OK)
            fl_store_note_error(store);
    }
    return self;
}

void
fl_query_free(FlQuery *self)
{
    if (sqlite3_reset(self->stmt) != SQLITE_OK)
        fl_store_note_error(self->store);
    fl_store_yield_turn(self->store);
    if (!self->cached) {
        destroy(self);
        return;
    }
    sqlite3_clear_bindings(self->stmt);
    self->in_use = FALSE;
}

gboolean
fl_query_next(FlQuery *self)
{
    if (self->store->error != NULL ||
        (!sqlite3_stmt_readonly(self->stmt) && !fl_store_take_turn(self->store)))
        return FALSE;

    /* SQLite's automatic checkpoint is part of the step that commits, and so of the turn. */
    int code = sqlite3_step(self->stmt);

    if (code == SQLITE_ROW)
        return TRUE;
    if (code != SQLITE_DONE)
        fl_store_note_error(self->store);
    fl_store_yield_turn(self->store);
    return FALSE;
}

gboolean
fl_query_is_null(FlQuery *self, int column)
{
    return sqlite3_column_type(self->stmt, column) == SQLITE_NULL;
}

gint64
fl_query_int(FlQuery *self, int column)
{
    return sqlite3_column_int64(self->stmt, column);
}

double
fl_query_real(FlQuery *self, int column)
{
    return sqlite3_column_double(self->stmt, column);
}

const char *
fl_query_text(FlQuery *self, int column)
{
    return (const char *)sqlite3_column_text(self->stmt, column);
}

char *
fl_query_dup_text(FlQuery *self, int column)
{
    return g_strdup(fl_query_text(self, column));
}

const char *
fl_query_keep_text(FlQuery *self, int column, GStringChunk *strings)
{
    const char *text = fl_query_text(self, column);

    return text != NULL ? g_string_chunk_insert_const(strings, text) : NULL;
}

GStrv
fl_query_dup_lines(FlQuery *self, int column)
{
    return g_strsplit(fl_query_text(self, column) ?: "", "\n", -1);
}

const void *
fl_query_blob(FlQuery *self, int column, gsize *size)
{
    const void *data = sqlite3_column_blob(self->stmt, column);

    *size = sqlite3_column_bytes(self->stmt, column);
    return data;
}

json_t *
fl_query_dup_json(FlQuery *self, int column)
{
    const char *text = fl_query_text(self, column);

    return text != NULL ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
}

static json_t *
dup_value(FlQuery *self, int column, const char *ending)
{
    int type = sqlite3_column_type(self->stmt, column);

    if (type == SQLITE_NULL)
        return json_null();
    if (strcmp(ending, ":bool") == 0)
        return json_boolean(fl_query_int(self, column));
    if (strcmp(ending, ":json") == 0)
        return fl_query_dup_json(self, column);
    if (type == SQLITE_INTEGER)
        return json_integer(fl_query_int(self, column));
    if (type == SQLITE_FLOAT)
        return json_real(sqlite3_column_double(self->stmt, column));

    g_autofree char *text = g_utf8_make_valid(fl_query_text(self, column), -1);

    return json_string_nocheck(text);
}

json_t *
fl_query_dup_object(FlQuery *self)
{
    json_t *object = json_object();

    for (int i = 0; i < sqlite3_column_count(self->stmt); i++) {
        const char *name = sqlite3_column_name(self->stmt, i);
        gsize length = strcspn(name, ":");
        g_autofree char *key = g_strndup(name, length);

        json_object_set_new(object, key, dup_value(self, i, name + length));
    }
    return object;
}

gint64
fl_exec_values(FlStore *store, const char *sql, const FlValue *values)
{
    g_autoptr(FlQuery) q = fl_query_new(store, sql, values);

    while (fl_query_next(q))
        continue;
    return store->error == NULL ? sqlite3_changes64(store->db) : 0;
}

gint64
fl_select_int_values(FlStore *store, const char *sql, const FlValue *values)
{
    g_autoptr(FlQuery) q = fl_query_new(store, sql, values);

    return fl_query_next(q) ? fl_query_int(q, 0) : 0;
}

char *
fl_select_text_values(FlStore *store, const char *sql, const FlValue *values)
{
    g_autoptr(FlQuery) q = fl_query_new(store, sql, values);

    return fl_query_next(q) ? g_strdup(fl_query_text(q, 0)) : NULL;
}

GArray *
fl_select_ints_values(FlStore *store, const char *sql, const FlValue *values)
{
    g_autoptr(FlQuery) q = fl_query_new(store, sql, values);
    GArray *integers = g_array_new(FALSE, FALSE, sizeof(gint64));

    while (fl_query_next(q)) {
        gint64 integer = fl_query_int(q, 0);

        g_array_append_val(integers, integer);
    }
    return integers;
}

GStrv
fl_select_strv_values(FlStore *store, const char *sql, const FlValue *values)
{
    g_autoptr(FlQuery) q = fl_query_new(store, sql, values);
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();

    while (fl_query_next(q))
        g_strv_builder_add(texts, fl_query_text(q, 0));
    return g_strv_builder_end(texts);
}

json_t *
fl_select_object_values(FlStore *store, const char *sql, const FlValue *values)
{
    g_autoptr(FlQuery) q = fl_query_new(store, sql, values);

    return fl_query_next(q) ? fl_query_dup_object(q) : NULL;
}

json_t *
fl_select_array_values(FlStore *store, const char *sql, const FlValue *values)
{
    g_autoptr(FlQuery) q = fl_query_new(store, sql, values);
    json_t *rows = json_array();

    while (fl_query_next(q))
        json_array_append_new(rows, fl_query_dup_object(q));
    return rows;
}

gint64
fl_store_get_new_id(FlStore *store)
{
    return sqlite3_last_insert_rowid(store->db);
}
