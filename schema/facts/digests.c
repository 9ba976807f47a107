#include "schema/facts/digests.h"

#include <string.h>

#include "schema/db/pack.h"

guint32
fl_store_add_cases(FlStore *store, const char *cases)
{
    if (cases == NULL)
        return 0;

    g_autofree char *text = g_compute_checksum_for_string(G_CHECKSUM_MD5, cases, -1);
    FlValue hash = FL_BLOB(text, strlen(text));
    gint64 id = fl_select_int(store, "SELECT id FROM case_list WHERE hash = ?1", hash);

    if (id != 0)
        return (guint32)id;

    g_autoptr(GBytes) zstd = fl_pack_text(cases, strlen(cases));

    fl_exec(store, "INSERT INTO case_list (hash, zstd) VALUES (?1, ?2)", hash, FL_BYTES(zstd));
    return (guint32)fl_store_get_new_id(store);
}

char *
fl_store_dup_cases(FlStore *store, guint32 id)
{
    g_autoptr(FlQuery) q = fl_query(store, "SELECT zstd FROM case_list WHERE id = ?1", FL_INT(id));

    return fl_query_next(q) ? g_bytes_unref_to_data(fl_query_unpack_text(q, 0), &(gsize){0}) : NULL;
}

guint32
fl_store_add_digest(FlStore *store, const FlDigest *digest)
{
    FlValue hash = FL_BLOB(digest->hash, sizeof digest->hash);
    gint64 id =
        fl_select_int(store, "SELECT id FROM digest WHERE hash = ?1 AND lines NOT NULL", hash);

    if (id != 0)
        return (guint32)id;

    g_autoptr(GBytes) lines = fl_pack_text(digest->lines->str, digest->lines->len);

    return (guint32)fl_select_int(store,
                                  "INSERT INTO digest (hash, cases, lines) VALUES (?1, ?2, ?3) "
                                  "ON CONFLICT DO UPDATE SET lines = ?3 RETURNING id",
                                  hash, FL_INT(fl_store_add_cases(store, digest->cases)),
                                  FL_BYTES(lines));
}

guint32
fl_store_get_digest_cases(FlStore *store, guint32 digest)
{
    return (guint32)fl_select_int(store, "SELECT cases FROM digest WHERE id = ?1", FL_INT(digest));
}

GBytes *
fl_store_dup_digest_lines(FlStore *store, guint32 digest)
{
    g_autoptr(FlQuery) q = fl_query(
        store, "SELECT lines FROM digest WHERE id = ?1 AND lines NOT NULL", FL_INT(digest));

    return fl_query_next(q) ? fl_query_unpack_text(q, 0) : NULL;
}

GArray *
fl_store_list_digests_with_lines(FlStore *store, gint64 after, guint limit)
{
    return fl_select_ints(
        store, "SELECT id FROM digest WHERE id > ?1 AND length(lines) > 0 ORDER BY id LIMIT ?2",
        FL_INT(after), FL_INT(limit));
}

/* SQLite gathers rows into fewer pages only when one is deleted, not when one gets shorter. */
void
fl_store_drop_digest_lines(FlStore *store, guint32 digest)
{
    g_autoptr(FlQuery) q = fl_query(
        store, "DELETE FROM digest WHERE id = ?1 RETURNING hash, cases, marks", FL_INT(digest));
    gsize size = 0;

    if (!fl_query_next(q))
        return;

    const void *hash = fl_query_blob(q, 0, &size);

    fl_exec(store, "INSERT INTO digest (id, hash, cases, marks) VALUES (?1, ?2, ?3, ?4)",
            FL_INT(digest), FL_BLOB(hash, size), FL_INT(fl_query_int(q, 1)),
            FL_INT(fl_query_int(q, 2)));
}

gint64
fl_store_get_digest_marks(FlStore *store, guint32 digest)
{
    return fl_select_int(store, "SELECT marks FROM digest WHERE id = ?1", FL_INT(digest));
}

void
fl_store_set_digest_marks(FlStore *store, guint32 digest, gint64 marks)
{
    fl_exec(store, "UPDATE digest SET marks = ?2 WHERE id = ?1", FL_INT(digest), FL_INT(marks));
}
