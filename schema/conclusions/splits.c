#include "schema/conclusions/splits.h"

#include "schema/conclusions/tasks.h"
#include "schema/db/query.h"
#include "schema/records/occurrence.h"

/* The renamings r of the signature ?2 in project ?1, each with its successor s and its build b. */
#define RENAMINGS                                                                                  \
    "FROM signature p CROSS JOIN renaming r "                                                      \
    "ON p.id = ?2 AND (r.project, r.predecessor) = (?1, p.fingerprint) "                           \
    "CROSS JOIN signature s ON s.fingerprint = r.successor CROSS JOIN build b ON b.id = r.build "

gint64
fl_store_find_heir(FlStore *store, gint64 project, gint64 predecessor)
{
    return fl_select_int(
        store,
        "WITH anchor AS MATERIALIZED (SELECT f.test, b.configuration FROM signature p "
        "  CROSS JOIN cause_id i ON (i.project, i.fingerprint) = (?1, p.fingerprint) "
        "  CROSS JOIN failure f ON f.id = i.anchor CROSS JOIN part x ON x.id = f.part "
        "  CROSS JOIN build b ON b.id = x.build WHERE p.id = ?2 ORDER BY i.id LIMIT 1) "
        "SELECT s.id " RENAMINGS "LEFT JOIN anchor a ON a.test = r.test "
        "ORDER BY a.test IS NULL, a.configuration IS NOT b.configuration, b.start, r.successor "
        "LIMIT 1",
        FL_INT(project), FL_INT(predecessor));
}

/* What the test of OCCURRENCE showed next after BUILD, by preference in the same configuration. */
static gint64
find_part(FlStore *store, gint64 project, gint64 build, const FlOccurrence *occurrence)
{
    return fl_select_int(
        store,
        "SELECT s.id " RENAMINGS "CROSS JOIN build own ON own.id = ?3 "
        "WHERE r.test = ?4 AND b.start >= own.start "
        "ORDER BY b.configuration != own.configuration, b.start, r.successor LIMIT 1",
        FL_INT(project), FL_INT(occurrence->signature), FL_INT(build), FL_INT(occurrence->test));
}

void
fl_store_follow_splits(FlStore *store, gint64 project, gint64 build, GArray *occurrences)
{
    g_autoptr(GHashTable) pruned = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) heirs = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) failures =
        fl_select_ints(store,
                       "SELECT f.id FROM part p CROSS JOIN failure f ON f.part = p.id "
                       "CROSS JOIN log l ON l.id = f.log WHERE p.build = ?2 AND l.pruned "
                       "AND EXISTS (SELECT 1 FROM renaming WHERE project = ?1)",
                       FL_INT(project), FL_INT(build));

    for (guint i = 0; i < failures->len; i++)
        g_hash_table_add(pruned, GSIZE_TO_POINTER(g_array_index(failures, gint64, i)));
    for (guint i = 0; i < occurrences->len; i++) {
        FlOccurrence *o = &g_array_index(occurrences, FlOccurrence, i);
        gpointer key = GSIZE_TO_POINTER(o->signature);
        gint64 part = g_hash_table_contains(pruned, GSIZE_TO_POINTER(o->failure))
                          ? find_part(store, project, build, o)
                          : 0;

        if (part == 0)
            continue;
        if (!g_hash_table_contains(heirs, key))
            g_hash_table_insert(heirs, key,
                                GSIZE_TO_POINTER(fl_store_find_heir(store, project, o->signature)));
        if (g_hash_table_lookup(heirs, key) != GSIZE_TO_POINTER(part))
            o->signature = part;
    }
}

gboolean
fl_store_reopen_split(FlStore *store, gint64 project, gint64 predecessor)
{
    g_autoptr(GArray) builds =
        fl_select_ints(store,
                       "WITH parts AS MATERIALIZED (SELECT DISTINCT s.id " RENAMINGS ") "
                       "SELECT DISTINCT o.build FROM (SELECT id FROM parts UNION SELECT ?2) x "
                       "CROSS JOIN occurrence o ON o.signature = x.id "
                       "CROSS JOIN finding n ON (n.failure, n.ordinal) = (o.failure, o.ordinal) "
                       "CROSS JOIN failure f ON f.id = o.failure CROSS JOIN log l ON l.id = f.log "
                       "WHERE (SELECT count(*) FROM parts) > 1 AND +n.signature = ?2 AND l.pruned",
                       FL_INT(project), FL_INT(predecessor));

    for (guint i = 0; i < builds->len; i++)
        fl_store_add_own_task(store, FL_TASK_RESULTS, g_array_index(builds, gint64, i), FALSE);
    return builds->len > 0;
}
