#include "schema/facts/logs.h"

#include "schema/conclusions/search.h"
#include "schema/db/pack.h"

FlPackedLog *
fl_packed_log_new(GBytes *text)
{
    FlPackedLog *self = g_new0(FlPackedLog, 1);
    const void *data = g_bytes_get_data(text, &self->size);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);

    self->zstd = fl_pack_text(data, self->size);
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
    FlValue zstd = FL_BYTES(log->zstd);
    FlValue hash = FL_BLOB(log->hash, sizeof log->hash);
    gint64 id = fl_select_int(store, "SELECT id FROM log WHERE hash = ?1", hash);

    if (id == 0) {
        fl_exec(store, "INSERT INTO log (hash, size, zstd) VALUES (?1, ?2, ?3)", hash,
                FL_INT(log->size), zstd);
        return fl_store_get_new_id(store);
    }
    if (fl_select_int(store, "SELECT pruned FROM log WHERE id = ?1", FL_INT(id))) {
        g_autoptr(GBytes) excerpt = fl_store_dup_log(store, id);

        fl_store_requeue_log(store, id, excerpt);
        fl_exec(store, "UPDATE log SET size = ?2, zstd = ?3, pruned = 0 WHERE id = ?1", FL_INT(id),
                FL_INT(log->size), zstd);
    }
    return id;
}

GBytes *
fl_store_dup_log(FlStore *store, gint64 id)
{
    g_autoptr(FlQuery) q = fl_query(store, "SELECT zstd FROM log WHERE id = ?1", FL_INT(id));

    return fl_query_next(q) ? fl_query_unpack_text(q, 0) : NULL;
}

gsize
fl_store_get_log_size(FlStore *store, gint64 id)
{
    return (gsize)fl_select_int(store, "SELECT size FROM log WHERE id = ?1", FL_INT(id));
}

GBytes *
fl_store_dup_failure_log(FlStore *store, gint64 failure)
{
    return fl_store_dup_log(
        store, fl_select_int(store, "SELECT log FROM failure WHERE id = ?1", FL_INT(failure)));
}
