#include "schema/conclusions/occurrences.h"

#include "schema/conclusions/findings.h"
#include "schema/db/query.h"
#include "schema/records/cause.h"
#include "schema/records/track.h"

G_STATIC_ASSERT(FL_ROLE_OWN == 0 && FL_ROLE_RETRIED == 4);

gboolean
fl_store_has_occurrences(FlStore *store, gint64 build, FlFindingKind lane,
                         const GArray *occurrences)
{
    if (fl_select_int(store, "SELECT count(*) FROM occurrence WHERE (build, lane) = (?1, ?2)",
                      FL_INT(build), FL_INT(lane)) != occurrences->len)
        return FALSE;
    for (guint i = 0; i < occurrences->len; i++) {
        const FlOccurrence *o = &g_array_index(occurrences, FlOccurrence, i);

        if (!fl_select_int(store,
                           "SELECT (signature, role) = (?4, ?5) FROM occurrence "
                           "WHERE (build, failure, ordinal) = (?1, ?2, ?3)",
                           FL_INT(build), FL_INT(o->failure), FL_INT(o->ordinal),
                           FL_INT(o->signature), FL_INT(o->role)))
            return FALSE;
    }
    return TRUE;
}

/* The statements that keep one tally: of the build ?1's occurrences in lane ?2, by the columns KEY,
 * which come from SOURCE. The first adds them ?3 times, and the second drops the rows that came to
 * 0. */
#define TALLY(table, key, source, condition, more, more_set)                                       \
    {                                                                                              \
        "INSERT INTO " table " SELECT edition(), " source ", ?3 * count(*)" more                   \
        " FROM occurrence WHERE (build, lane) = (?1, ?2) AND " condition " GROUP BY " source       \
        " ON CONFLICT DO UPDATE SET failures = failures + excluded.failures" more_set,             \
            "DELETE FROM " table " WHERE failures = 0 AND (edition, " key ") IN "                  \
            "(SELECT edition(), " source " FROM occurrence WHERE (build, lane) = (?1, ?2))"        \
    }
#define BRANCH_TALLY(table, key, source) TALLY(table, key, source, "NOT off_branch", "", "")

/* Warnings have spells instead. */
G_STATIC_ASSERT(FL_FINDING_WARNING == 5);
#define HAS_TRACKS "lane != 5"

static const struct {
    const char *add;
    const char *sweep;
} tallies[] = {
    TALLY("edition_signature_pair", "signature, configuration, test",
          "signature, configuration, test", "NOT off_branch AND " HAS_TRACKS,
          ", ?3 * sum(role IN (0, 4))", ", own = own + excluded.own"),
    TALLY("edition_signature_build", "signature, off_branch, start, build, configuration",
          "signature, off_branch, start, build, configuration", "true", "", ""),
    TALLY("edition_signature_test", "signature, test", "signature, test",
          "NOT off_branch AND " HAS_TRACKS, "", ""),
    BRANCH_TALLY("edition_signature_configuration", "signature, configuration",
                 "signature, configuration"),
    BRANCH_TALLY("edition_signature_day", "signature, day", "signature, start / 86400"),
};

void
fl_store_drop_occurrences(FlStore *store, gint64 build, FlFindingKind lane)
{
    if (fl_exec(store,
                "UPDATE edition_signature SET need = ?3 WHERE id IN "
                "(SELECT signature FROM occurrence WHERE (build, lane) = (?1, ?2))",
                FL_INT(build), FL_INT(lane), FL_INT(FL_NEED_ANALYSIS)) == 0)
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(tallies); i++) {
        fl_exec(store, tallies[i].add, FL_INT(build), FL_INT(lane), FL_INT(-1));
        fl_exec(store, tallies[i].sweep, FL_INT(build), FL_INT(lane));
    }
    fl_exec(store,
            "DELETE FROM edition_finding WHERE (edition, failure, ordinal) IN "
            "(SELECT edition, failure, ordinal FROM occurrence WHERE (build, lane, ordinal) = (?1, "
            "?2, ?3))",
            FL_INT(build), FL_INT(lane), FL_INT(FL_OUTAGE_ORDINAL));
    fl_exec(store,
            "DELETE FROM edition_occurrence WHERE (edition, build, lane) = (edition(), ?1, ?2)",
            FL_INT(build), FL_INT(lane));
}

void
fl_store_drop_all_occurrences(FlStore *store, gint64 build)
{
    g_autoptr(GArray) lanes = fl_select_ints(
        store, "SELECT DISTINCT lane FROM occurrence WHERE build = ?1", FL_INT(build));

    for (guint i = 0; i < lanes->len; i++)
        fl_store_drop_occurrences(store, build, (FlFindingKind)g_array_index(lanes, gint64, i));
}

void
fl_store_add_occurrences(FlStore *store, gint64 build, FlFindingKind lane,
                         const GArray *occurrences)
{
    for (guint i = 0; i < occurrences->len; i++) {
        const FlOccurrence *o = &g_array_index(occurrences, FlOccurrence, i);

        fl_exec(store,
                "INSERT OR IGNORE INTO edition_occurrence SELECT edition, id, ?2, ?3, ?4, ?5, ?6, "
                "configuration, start, NOT on_branch, ?7 FROM build WHERE id = ?1",
                FL_INT(build), FL_INT(o->failure), FL_INT(o->ordinal), FL_INT(o->signature),
                FL_INT(o->role), FL_INT(o->test), FL_INT(lane));
    }
    for (gsize i = 0; occurrences->len > 0 && i < G_N_ELEMENTS(tallies); i++)
        fl_exec(store, tallies[i].add, FL_INT(build), FL_INT(lane), FL_INT(1));
}

static void
recount_blockers(FlStore *store, gint64 configuration, const char *request)
{
    fl_exec(store,
            "UPDATE edition_signature SET need = ?3 WHERE need < ?3 AND id IN ("
            "  SELECT signature FROM signature_request WHERE (configuration, request) = (?1, ?2))",
            FL_INT(configuration), FL_TEXT(request), FL_INT(FL_NEED_COUNTS));
}

void
fl_store_tally_request(FlStore *store, gint64 configuration, const char *request)
{
    if (request == NULL)
        return;
    recount_blockers(store, configuration, request);
    fl_exec(store,
            "DELETE FROM edition_signature_request "
            "WHERE (edition, configuration, request) = (edition(), ?1, ?2)",
            FL_INT(configuration), FL_TEXT(request));
    fl_exec(store,
            "WITH run AS NOT MATERIALIZED (SELECT id, start FROM build "
            "  WHERE (configuration, pull_request) = (?1, ?2) AND NOT voided) "
            "INSERT OR IGNORE INTO edition_signature_request "
            "SELECT edition(), ?2, ?1, signature, run.start FROM run "
            "CROSS JOIN occurrence ON build = run.id AND role != 4 AND NOT lane "
            "WHERE run.start = (SELECT max(start) FROM run)",
            FL_INT(configuration), FL_TEXT(request));
    recount_blockers(store, configuration, request);
}

static void
free_shown(gpointer data)
{
    g_array_unref(((FlShown *)data)->signatures);
    g_free(data);
}

GHashTable *
fl_store_dup_shown(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT o.test, o.signature, f.cases, min(f.ordinal), o.lane FROM occurrence o "
        "CROSS JOIN signature s ON s.id = o.signature CROSS JOIN failure f ON f.id = o.failure "
        "WHERE o.build = ?1 AND o.role IN (0, 4) AND " HAS_TRACKS
        " AND s.kind != ?2 GROUP BY o.signature, o.test "
        "ORDER BY o.signature",
        FL_INT(build), FL_INT(FL_FINDING_LAUNCHER));
    GHashTable *tests = g_hash_table_new_full(NULL, NULL, NULL, free_shown);

    while (fl_query_next(q)) {
        gpointer test = fl_track_key(fl_query_int(q, 0), (FlFindingKind)fl_query_int(q, 4));
        guint32 signature = (guint32)fl_query_int(q, 1);
        FlShown *shown = g_hash_table_lookup(tests, test);

        if (shown == NULL) {
            shown = g_new(FlShown, 1);
            *shown =
                (FlShown){(guint32)fl_query_int(q, 2), g_array_new(FALSE, FALSE, sizeof(guint32))};
            g_hash_table_insert(tests, test, shown);
        }
        /* Repeats of a test that list different cases prove nothing of any. */
        if (shown->cases != fl_query_int(q, 2))
            shown->cases = 0;
        g_array_append_val(shown->signatures, signature);
    }
    return tests;
}

GHashTable *
fl_store_dup_failing(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT DISTINCT failure, signature FROM occurrence "
                                    "WHERE build = ?1 AND role != 4 AND " HAS_TRACKS,
                                    FL_INT(build));
    GHashTable *failing = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);

    while (fl_query_next(q)) {
        gint64 failure = fl_query_int(q, 0);
        gpointer signature = GSIZE_TO_POINTER(fl_query_int(q, 1));

        if (!g_hash_table_contains(failing, signature))
            g_hash_table_insert(failing, signature, g_array_new(FALSE, FALSE, sizeof failure));
        g_array_append_val(g_hash_table_lookup(failing, signature), failure);
    }
    return failing;
}

/* The occurrences o of signature ?2 in build ?1, which is on the branch. */
#define IN_BUILD                                                                                   \
    "FROM build b CROSS JOIN occurrence o ON (o.signature, o.off_branch, o.start, o.build) "       \
    "= (?2, 0, b.start, b.id) "

char *
fl_store_dup_case(FlStore *store, gint64 build, gint64 test, gint64 signature)
{
    return fl_select_text(store,
                          "SELECT g.test_case " IN_BUILD
                          "CROSS JOIN finding g USING (failure, ordinal) "
                          "WHERE b.id = ?1 AND o.test = ?3",
                          FL_INT(build), FL_INT(signature), FL_INT(test));
}

gint64
fl_store_find_step(FlStore *store, gint64 build, gint64 signature, char **subproject)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT p.id, f.subproject " IN_BUILD "CROSS JOIN failure f ON f.id = o.failure "
                 "CROSS JOIN part p ON p.id = f.part WHERE b.id = ?1 AND o.test = 0 "
                 "ORDER BY p.start, p.hash, f.ordinal LIMIT 1",
                 FL_INT(build), FL_INT(signature));

    if (!fl_query_next(q))
        return 0;
    *subproject = fl_query_dup_text(q, 1);
    return fl_query_int(q, 0);
}

/* Ties are broken by name, so that the order of arrival changes nothing. */
#define SIGHTING(condition, order)                                                                 \
    "SELECT o.build, o.failure, o.ordinal, o.test FROM occurrence o "                              \
    "CROSS JOIN build b ON b.id = o.build WHERE (o.signature, o.off_branch) = (?1, ?2) "           \
    "AND " condition " ORDER BY o.start " order ", b.name, b.site, b.stamp, "                      \
    "(SELECT name FROM test WHERE id = o.test), o.ordinal LIMIT 1"

static FlSighting
read_sighting(FlQuery *q)
{
    if (!fl_query_next(q))
        return (FlSighting){0};
    return (FlSighting){fl_query_int(q, 0), fl_query_int(q, 1), (guint)fl_query_int(q, 2),
                        fl_query_int(q, 3)};
}

FlSighting
fl_store_find_first_sighting(FlStore *store, gint64 signature, gboolean off_branch, gboolean own,
                             gint64 since)
{
    g_autoptr(FlQuery) q =
        fl_query(store, SIGHTING("o.start >= ?4 AND (NOT ?3 OR o.role IN (0, 4))", "ASC"),
                 FL_INT(signature), FL_INT(off_branch), FL_INT(own), FL_INT(since));

    return read_sighting(q);
}

FlSighting
fl_store_find_last_sighting(FlStore *store, gint64 signature, gboolean off_branch)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 SIGHTING("(o.role = 0 OR ?1 = (SELECT signature FROM finding f "
                          "  WHERE (f.failure, f.ordinal) = (o.failure, o.ordinal)))",
                          "DESC"),
                 FL_INT(signature), FL_INT(off_branch));

    return read_sighting(q);
}
