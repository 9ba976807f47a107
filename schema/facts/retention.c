#include "schema/facts/retention.h"

#include "schema/db/pack.h"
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
fl_store_prune_build(FlStore *store, gint64 build)
{
    g_autoptr(GArray) logs =
        fl_select_ints(store,
                       "DELETE FROM note WHERE part IN (SELECT id FROM part WHERE build = ?1) "
                       "AND name != ?2 AND name NOT LIKE '%Updates.txt' RETURNING log",
                       FL_INT(build), FL_TEXT(FL_NOTE_UPDATES));

    for (guint i = 0; i < logs->len; i++)
        fl_exec(store,
                "DELETE FROM log WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM note WHERE log = ?1) "
                "AND NOT EXISTS (SELECT 1 FROM failure WHERE log = ?1)",
                FL_INT(g_array_index(logs, gint64, i)));
    fl_exec(
        store,
        "INSERT OR IGNORE INTO pruned_build SELECT id, reported, settings FROM build WHERE id = ?1",
        FL_INT(build));
}

GArray *
fl_store_list_prunable_logs(FlStore *store, gint64 build, gint64 before)
{
    return fl_select_ints(
        store,
        "SELECT id FROM log l WHERE id IN ("
        "  SELECT f.log FROM part p JOIN failure f ON f.part = p.id WHERE p.build = ?1) "
        "AND NOT pruned AND size >= ?3 "
        "AND NOT EXISTS (SELECT 1 FROM note n JOIN part p ON p.id = n.part "
        "  WHERE n.log = l.id AND p.build IS NOT ?1) "
        "AND NOT EXISTS (SELECT 1 FROM failure f JOIN part p ON p.id = f.part "
        "  LEFT JOIN received_build r ON r.id = p.build "
        "  LEFT JOIN edition e ON (e.project, e.role) = (r.project, 'live') "
        "  LEFT JOIN edition_build b ON (b.edition, b.id) = (e.id, r.id) "
        "  WHERE f.log = l.id AND coalesce(b.start, ?2) >= ?2)",
        FL_INT(build), FL_INT(before), FL_INT(SMALLEST_PRUNED));
}

void
fl_store_foreach_log_use(FlStore *store, gint64 log, FlLogUseFunc func, gpointer data)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT (SELECT name FROM test WHERE id = u.test), status FROM "
                                    "(SELECT DISTINCT test, status FROM failure WHERE log = ?1) u",
                                    FL_INT(log));

    while (fl_query_next(q))
        func(fl_query_text(q, 0), (FlStatus)fl_query_int(q, 1), data);
}

void
fl_store_prune_log(FlStore *store, gint64 log, GBytes *whole, GBytes *excerpt)
{
    g_autoptr(FlPackedLog) packed = fl_packed_log_new(excerpt);

    if (fl_exec(store,
                "UPDATE log SET pruned = 1, size = ?2, zstd = ?3 WHERE id = ?1 AND NOT pruned",
                FL_INT(log), FL_INT(packed->size), FL_BYTES(packed->zstd)) == 0)
        return;
    fl_store_set_log_indexed(store, log, whole, FALSE);
    fl_store_set_log_indexed(store, log, excerpt, TRUE);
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
