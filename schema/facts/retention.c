#include "schema/facts/retention.h"

#include "schema/conclusions/search.h"
#include "schema/db/pack.h"
#include "schema/facts/digests.h"
#include "schema/records/part.h"

/* An excerpt of a shorter log saves nothing. */
#define SMALLEST_PRUNED 2048

GArray *
fl_store_list_unpruned_builds(FlStore *store, gint64 before)
{
    return fl_select_ints(store,
                          "SELECT id FROM build b WHERE start < ?1 AND classified "
                          "AND id NOT IN (SELECT build FROM pruned_build) "
                          "AND id NOT IN (SELECT build FROM edition e "
                          "  CROSS JOIN edition_task ON edition = e.id WHERE role != 'retired') "
                          "ORDER BY start",
                          FL_INT(before));
}

void
fl_store_prune_build(FlStore *store, gint64 build, const GArray *baselines)
{
    g_autoptr(GBytes) digests = fl_pack_numbers(baselines);
    g_autoptr(GArray) logs =
        fl_select_ints(store,
                       "DELETE FROM note WHERE part IN (SELECT id FROM part WHERE build = ?1) "
                       "AND name NOT IN (?2, ?3) AND name NOT LIKE '%Updates.txt' RETURNING log",
                       FL_INT(build), FL_TEXT(FL_NOTE_UPDATES), FL_TEXT(FL_NOTE_LIMITS));

    for (guint i = 0; i < logs->len; i++)
        fl_exec(store,
                "DELETE FROM log WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM note WHERE log = ?1) "
                "AND NOT EXISTS (SELECT 1 FROM failure WHERE log = ?1)",
                FL_INT(g_array_index(logs, gint64, i)));
    fl_exec(store,
            "INSERT OR IGNORE INTO pruned_build SELECT id, reported, settings, ?2 "
            "FROM build WHERE id = ?1",
            FL_INT(build), FL_BYTES(digests));
}

void
fl_store_remove_baseline_digests(FlStore *store, GHashTable *digests)
{
    g_autoptr(FlQuery) q = fl_query(store, "SELECT baselines FROM pruned_build");
    /* A pull request's baseline may be in another configuration than its build. */
    g_autoptr(FlQuery) compared = fl_query(store, "SELECT DISTINCT digest FROM edition_comparison");

    while (fl_query_next(compared))
        g_hash_table_remove(digests, GSIZE_TO_POINTER(fl_query_int(compared, 0)));
    while (fl_query_next(q)) {
        g_autoptr(GArray) baselines = fl_query_unpack_numbers(q, 0);

        for (guint i = 0; i < baselines->len; i++)
            g_hash_table_remove(digests, GSIZE_TO_POINTER(g_array_index(baselines, gint64, i)));
    }
}

GArray *
fl_store_list_unpruned_parts(FlStore *store, gint64 first)
{
    return fl_select_ints(store,
                          "SELECT id FROM part p WHERE id >= ?1 "
                          "AND NOT EXISTS (SELECT 1 FROM pruned_build WHERE build = p.build)",
                          FL_INT(first));
}

gint64
fl_store_get_first_open_part(FlStore *store)
{
    return fl_select_int(store, "SELECT coalesce((SELECT min(id) FROM part WHERE build IS NULL), "
                                "(SELECT max(id) + 1 FROM part))");
}

gint64
fl_store_get_last_failure(FlStore *store)
{
    return fl_select_int(store, "SELECT max(id) FROM failure");
}

GArray *
fl_store_list_prunable_logs(FlStore *store, gint64 build, gint64 before)
{
    return fl_select_ints(
        store,
        "SELECT id FROM log l WHERE id IN ("
        "  SELECT f.log FROM part p JOIN failure f ON f.part = p.id WHERE p.build = ?1) "
        "AND NOT pruned AND size >= ?3 AND NOT EXISTS (SELECT 1 FROM failure WHERE log = l.id AND "
        "status = ?4) "
        "AND NOT EXISTS (SELECT 1 FROM note n JOIN part p ON p.id = n.part "
        "  WHERE n.log = l.id AND p.build IS NOT ?1) "
        "AND NOT EXISTS (SELECT 1 FROM failure f JOIN part p ON p.id = f.part "
        "  LEFT JOIN received_build r ON r.id = p.build "
        "  LEFT JOIN edition e ON (e.project, e.role) = (r.project, 'live') "
        "  LEFT JOIN edition_build b ON (b.edition, b.id) = (e.id, r.id) "
        "  WHERE f.log = l.id AND coalesce(b.start, ?2) >= ?2)",
        FL_INT(build), FL_INT(before), FL_INT(SMALLEST_PRUNED), FL_INT(FL_STATUS_WARNING));
}

void
fl_store_foreach_log_use(FlStore *store, gint64 log, FlLogUseFunc func, gpointer data)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT (SELECT name FROM test WHERE id = u.test), status, "
        "(SELECT text FROM phrase WHERE id = u.detail), digest, borrowed, lead FROM ("
        "  SELECT DISTINCT f.test, status, detail, c.digest, borrowed, lead FROM failure f "
        "  LEFT JOIN edition_comparison c ON c.failure = f.id AND c.edition = ("
        "    SELECT e.id FROM test t JOIN edition e ON (e.project, e.role) = (t.project, 'live') "
        "    WHERE t.id = f.test) WHERE log = ?1) u",
        FL_INT(log));

    while (fl_query_next(q))
        func(fl_query_text(q, 0), (FlStatus)fl_query_int(q, 1), fl_query_text(q, 2),
             &(FlComparison){.digest = (guint32)fl_query_int(q, 3),
                             .borrowed = (guint32)fl_query_int(q, 4),
                             .lead = fl_query_text(q, 5)},
             data);
}

/* SQLite gathers rows into fewer pages only when one is deleted, not when one gets shorter. */
gboolean
fl_store_prune_log(FlStore *store, const FlCutLog *cut, gint64 last_failure)
{
    FlValue log = FL_INT(cut->log);
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "DELETE FROM log WHERE id = ?1 AND NOT pruned "
                 "AND NOT EXISTS (SELECT 1 FROM failure WHERE log = ?1 AND id > ?2) RETURNING hash",
                 log, FL_INT(last_failure));
    gsize size = 0;

    if (!fl_query_next(q))
        return FALSE;

    const void *hash = fl_query_blob(q, 0, &size);

    fl_exec(store,
            "INSERT INTO log (id, hash, size, pruned, zstd, pruned_by) "
            "VALUES (?1, ?2, ?3, 1, ?4, (SELECT rules FROM edition WHERE id = edition()))",
            log, FL_BLOB(hash, size), FL_INT(cut->excerpt->size), FL_BYTES(cut->excerpt->zstd));
    if (fl_select_int(store, "SELECT 1 FROM failure WHERE log = ?1 AND cases IS NULL", log))
        fl_exec(store, "UPDATE failure SET cases = ?2 WHERE log = ?1 AND cases IS NULL", log,
                FL_INT(fl_store_add_cases(store, cut->cases)));
    fl_store_requeue_log(store, cut->log, cut->whole);
    return TRUE;
}

gboolean
fl_store_shrink(FlStore *store)
{
    gint64 free_pages = fl_select_int(store, "PRAGMA freelist_count");

    fl_exec(store, "PRAGMA incremental_vacuum(2000)");
    return fl_select_int(store, "PRAGMA freelist_count") < free_pages;
}

gint64
fl_store_get_size(FlStore *store)
{
    return fl_select_int(store,
                         "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
}
