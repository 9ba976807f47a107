#include "schema/read/recovery.h"

#include "schema/conclusions/signatures.h"
#include "schema/conclusions/tracks.h"
#include "schema/read/sql.h"

typedef struct {
    FlStore *store;
    GArray *signatures;
    gint64 onset;
    gint64 configuration;
    GHashTable *starts; /* by position in that; its tests mostly share theirs */
    GHashTable *untils; /* each test to its newest run without the cause */
    gint64 since;
} Walk;

/* A build with a wrong clock goes by the one before it. */
static gint64
read_start(FlStore *store, gint64 configuration, guint position)
{
    return fl_select_int(store,
                         "SELECT start FROM timeline t CROSS JOIN build b ON b.id = t.build "
                         "WHERE t.configuration = ?1 AND t.position <= ?2 AND NOT misdated "
                         "ORDER BY t.position DESC LIMIT 1",
                         FL_INT(configuration), FL_INT(position));
}

static gint64
get_start(Walk *self, guint position)
{
    gpointer key = GUINT_TO_POINTER(position);

    if (!g_hash_table_contains(self->starts, key))
        g_hash_table_insert(
            self->starts, key,
            GSIZE_TO_POINTER(read_start(self->store, self->configuration, position)));
    return (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(self->starts, key));
}

/* RUN does not show the cause. A test of several cases may still fail in another. */
static gboolean
is_clear(const FlRun *run)
{
    return run->outcome == FL_OUTCOME_PASS || run->outcome == FL_OUTCOME_RETRIED || run->cases != 0;
}

static void
add_track(const char *test, const FlTrack *track, gpointer data)
{
    Walk *self = data;
    gpointer key = GSIZE_TO_POINTER(track->test);
    /* Positions, or -1. */
    int shown = -1;
    int first = -1;
    int last = -1;

    for (FlTrackIter streak = {0}; fl_track_next(track, &streak);) {
        if (fl_run_find(&streak.run, (const gint64 *)(gpointer)self->signatures->data,
                        self->signatures->len) != 0) {
            shown = (int)(streak.first + streak.count - 1);
            first = -1;
        } else if (is_clear(&streak.run)) {
            first = first < 0 ? (int)streak.first : first;
            last = (int)(streak.first + streak.count - 1);
        }
    }
    if (shown < 0 || first < 0 || get_start(self, (guint)shown) < self->onset)
        return;

    gsize until = (gsize)get_start(self, (guint)last);

    self->since = MAX(self->since, get_start(self, (guint)first));
    if (until > GPOINTER_TO_SIZE(g_hash_table_lookup(self->untils, key)))
        g_hash_table_insert(self->untils, key, GSIZE_TO_POINTER(until));
}

/* A compiler's warning has spells, and no tracks. */
static FlRecovery
read_spells(FlStore *store, const char *cause, const char *branch)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT k.id, max(w.ended) FROM warning_spell w "
                                    "CROSS JOIN configuration k ON k.id = w.configuration "
                                    "WHERE signature IN " SIGNATURES " AND k.branch = ?2 "
                                    "AND w.ended NOT NULL GROUP BY k.id",
                                    FL_TEXT(cause), FL_TEXT(branch));
    FlRecovery recovery = {0};

    while (fl_query_next(q)) {
        gint64 newest = read_start(store, fl_query_int(q, 0), G_MAXINT);

        recovery.since = MAX(recovery.since, fl_query_int(q, 1));
        recovery.until = MAX(recovery.until, newest);
    }
    return recovery;
}

FlRecovery
fl_read_recovery(FlStore *store, const char *cause, const char *branch, gint64 onset)
{
    FlRecovery recovery = read_spells(store, cause, branch);

    if (recovery.since != 0)
        return recovery;

    g_autoptr(GArray) configurations = fl_select_ints(
        store,
        "SELECT DISTINCT k.id FROM signature_configuration t CROSS JOIN configuration k "
        "ON k.id = t.configuration WHERE signature IN " SIGNATURES " AND k.branch = ?2",
        FL_TEXT(cause), FL_TEXT(branch));
    g_autoptr(GArray) signatures = fl_store_list_members(store, cause);
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) untils = g_hash_table_new(NULL, NULL);
    Walk walk = {store, signatures, onset, .starts = starts, .untils = untils};
    GHashTableIter iter;
    gpointer until = NULL;

    for (guint i = 0; i < configurations->len; i++) {
        walk.configuration = g_array_index(configurations, gint64, i);
        g_hash_table_remove_all(starts);
        fl_store_foreach_track(store, signatures, walk.configuration, add_track, &walk);
    }
    recovery.since = walk.since;
    for (g_hash_table_iter_init(&iter, untils); g_hash_table_iter_next(&iter, NULL, &until);)
        recovery.until = MIN(recovery.until ?: G_MAXINT64, (gint64)GPOINTER_TO_SIZE(until));
    return recovery;
}
