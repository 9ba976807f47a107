#include "schema/facts/abandoned.h"

#include "schema/conclusions/search.h"
#include "schema/db/query.h"
#include "schema/facts/parts.h"
#include "schema/facts/results.h"

#define HIDDEN "(SELECT id FROM part WHERE build IS NULL)"

gboolean
fl_store_has_hidden_parts(FlStore *store)
{
    return fl_select_int(store, "SELECT EXISTS " HIDDEN) != 0;
}

static void
drop_logs(FlStore *store)
{
    fl_exec(store,
            "DELETE FROM log AS l WHERE id IN ("
            "  SELECT log FROM failure WHERE part IN " HIDDEN
            "  UNION SELECT log FROM note WHERE part IN " HIDDEN ") "
            "AND NOT EXISTS (SELECT 1 FROM failure WHERE log = l.id AND part NOT IN " HIDDEN
            ") AND NOT EXISTS (SELECT 1 FROM note WHERE log = l.id AND part NOT IN " HIDDEN ")");
}

/* DOUBTFUL is the set of those that the hidden parts had. Most are soon found in a recent part. */
static void
drop_digests(FlStore *store, GHashTable *doubtful)
{
    g_autoptr(FlQuery) parts = fl_query(store, "SELECT id FROM part ORDER BY id DESC");
    GHashTableIter iter;
    gpointer digest = NULL;

    g_hash_table_remove(doubtful, NULL);
    while (g_hash_table_size(doubtful) > 0 && fl_query_next(parts)) {
        g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);

        fl_store_collect_digests(store, fl_query_int(parts, 0), used);
        for (g_hash_table_iter_init(&iter, used); g_hash_table_iter_next(&iter, &digest, NULL);)
            g_hash_table_remove(doubtful, digest);
    }
    for (g_hash_table_iter_init(&iter, doubtful); g_hash_table_iter_next(&iter, &digest, NULL);)
        fl_exec(store, "DELETE FROM digest WHERE id = ?1", FL_INT(GPOINTER_TO_SIZE(digest)));
}

/* Nothing leads from a phrase or a list of cases to those who use it. */
static void
drop_unused_text(FlStore *store)
{
    fl_exec(store, "DELETE FROM phrase WHERE id IN (SELECT id FROM phrase "
                   "EXCEPT SELECT detail FROM failure EXCEPT SELECT command FROM failure "
                   "EXCEPT SELECT directory FROM failure)");
    fl_exec(store, "DELETE FROM case_list WHERE id IN (SELECT id FROM case_list "
                   "EXCEPT SELECT cases FROM failure EXCEPT SELECT cases FROM digest)");
}

void
fl_store_drop_hidden_parts(FlStore *store)
{
    g_autoptr(GArray) parts = fl_select_ints(store, "SELECT * FROM " HIDDEN);
    g_autoptr(GHashTable) digests = g_hash_table_new(NULL, NULL);

    drop_logs(store);
    for (guint i = 0; i < parts->len; i++) {
        fl_store_collect_digests(store, g_array_index(parts, gint64, i), digests);
        fl_store_drop_part(store, g_array_index(parts, gint64, i));
    }
    fl_store_trim_log_queue(store);
    drop_digests(store, digests);
    drop_unused_text(store);
    fl_exec(store, "DELETE FROM test WHERE provisional");
    fl_exec(store, "DELETE FROM project WHERE provisional");
}
