#include "schema/logs.h"

#include <zstd.h>

#include "schema/query.h"
#include "schema/records/result.h"

#define ZSTD_LEVEL 3

static void
free_compressor(gpointer context)
{
    ZSTD_freeCCtx(context);
}

static GPrivate compressor = G_PRIVATE_INIT(free_compressor);

FlPackedLog *
fl_packed_log_new(GBytes *text)
{
    FlPackedLog *self = g_new0(FlPackedLog, 1);
    const void *data = g_bytes_get_data(text, &self->size);
    gsize size = ZSTD_compressBound(self->size);
    void *zstd = g_malloc(size);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);

    if (g_private_get(&compressor) == NULL)
        g_private_set(&compressor, ZSTD_createCCtx());
    size = ZSTD_compressCCtx(g_private_get(&compressor), zstd, size, data, self->size, ZSTD_LEVEL);
    g_assert(!ZSTD_isError(size));
    self->zstd = g_bytes_new_take(g_realloc(zstd, size), size);
    g_checksum_update(checksum, data, (gssize)self->size);
    g_checksum_get_digest(checksum, self->hash, &(gsize){sizeof self->hash});
    return self;
}

void
fl_packed_log_free(FlPackedLog *self)
{
    g_bytes_unref(self->zstd);
    g_free(self);
}

gint64
fl_store_add_log(FlStore *store, const FlPackedLog *log)
{
    FlValue zstd = FL_BLOB(g_bytes_get_data(log->zstd, NULL), g_bytes_get_size(log->zstd));
    FlValue hash = FL_BLOB(log->hash, sizeof log->hash);
    gint64 id = fl_select_int(store, "SELECT id FROM log WHERE hash = ?1", hash);

    if (id == 0) {
        fl_exec(store, "INSERT INTO log (hash, size, zstd) VALUES (?1, ?2, ?3)", hash,
                FL_INT(log->size), zstd);
        return fl_store_get_new_id(store);
    }
    if (fl_select_int(store, "SELECT pruned FROM log WHERE id = ?1", FL_INT(id))) {
        g_autoptr(GBytes) excerpt = fl_store_dup_log(store, id);

        fl_store_set_log_indexed(store, id, excerpt, FALSE);
        fl_exec(store, "UPDATE log SET size = ?2, zstd = ?3, pruned = 0 WHERE id = ?1", FL_INT(id),
                FL_INT(log->size), zstd);
    }
    return id;
}

GBytes *
fl_store_dup_log(FlStore *store, gint64 id)
{
    g_autoptr(FlQuery) q = fl_query(store, "SELECT size, zstd FROM log WHERE id = ?1", FL_INT(id));

    if (!fl_query_next(q))
        return NULL;

    gsize size = fl_query_int(q, 0);
    gsize zstd_size = 0;
    const void *zstd = fl_query_blob(q, 1, &zstd_size);
    char *text = g_malloc(size + 1);

    size = ZSTD_decompress(text, size, zstd, zstd_size);
    if (ZSTD_isError(size)) {
        g_warning("log %" G_GINT64_FORMAT " is damaged: %s", id, ZSTD_getErrorName(size));
        size = 0;
    }
    text[size] = '\0';
    return g_bytes_new_take(text, size);
}

GBytes *
fl_store_dup_failure_log(FlStore *store, gint64 failure)
{
    return fl_store_dup_log(
        store, fl_select_int(store, "SELECT log FROM failure WHERE id = ?1", FL_INT(failure)));
}

GBytes *
fl_store_dup_passing_log(FlStore *store, gint64 configuration, gint64 test, gint64 *build)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT build, packed, output FROM passing_log WHERE configuration = ?1 AND test = ?2",
        FL_INT(configuration), FL_INT(test));
    FlResult result = {0};

    if (!fl_query_next(q))
        return NULL;
    if (build != NULL)
        *build = fl_query_int(q, 0);
    result.packed = (gboolean)fl_query_int(q, 1);
    result.output = fl_query_blob(q, 2, &result.output_size);
    return fl_result_dup_output(&result);
}

/* The index keeps no text, so taking a log out needs the very text that put it in. */
static char *
dup_searched_text(GBytes *log)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(log, &size);

    if (size <= 2 * FL_SEARCH_SPAN)
        return g_utf8_make_valid(size > 0 ? data : "", (gssize)size);

    g_autofree char *head = g_utf8_make_valid(data, FL_SEARCH_SPAN);
    g_autofree char *tail = g_utf8_make_valid(data + size - FL_SEARCH_SPAN, FL_SEARCH_SPAN);

    return g_strconcat(head, "\n", tail, NULL);
}

void
fl_store_set_log_indexed(FlStore *store, gint64 id, GBytes *text, gboolean indexed)
{
    if (fl_exec(store, "UPDATE log SET indexed = ?2 WHERE id = ?1 AND indexed != ?2", FL_INT(id),
                FL_INT(indexed)) == 0)
        return;

    g_autofree char *searched = dup_searched_text(text);

    fl_exec(store,
            indexed ? "INSERT INTO log_search (rowid, text) VALUES (?1, ?2)"
                    : "INSERT INTO log_search (log_search, rowid, text) VALUES ('delete', ?1, ?2)",
            FL_INT(id), FL_TEXT(searched));
}
