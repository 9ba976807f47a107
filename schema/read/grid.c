/* What builds say of a cause. A cause may have thousands of tests, so a build that does not show
 * it is judged by the few that showed it most. */
#include "schema/read/causes.h"
#include "schema/read/sql.h"
#include "schema/tracks.h"

#define WITNESSES 3
#define PLACE_LIMIT 300

#define SHOWN                                                                                      \
    "FROM signature_build WHERE signature IN " SIGNATURES " AND pull_request = 0 "                 \
    "AND start BETWEEN ?2 AND ?3 "

/* The build step, test 0, comes first. */
static GArray *
list_witnesses(const FlCall *call, gint64 configuration)
{
    return fl_select_ints(call->store,
                          "SELECT test FROM signature_pair WHERE signature IN " SIGNATURES
                          " AND configuration = ?2 ORDER BY test != 0, own DESC, test LIMIT ?3",
                          FL_TEXT(call->cause), FL_INT(configuration), FL_INT(WITNESSES));
}

static const char *
judge_build_step(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT build_errors, passed OR EXISTS (SELECT 1 FROM live_part "
                 "WHERE build = ?1 AND kind = ?2) FROM build WHERE id = ?1",
                 FL_INT(build), FL_INT(FL_PART_BUILD));

    if (!fl_query_next(q))
        return "not-run";
    if (fl_query_int(q, 0) > 0)
        return "other";
    return fl_query_int(q, 1) ? "pass" : "not-run";
}

static const char *
judge(FlStore *store, gint64 build, const GArray *witnesses)
{
    const char *outcome = "not-run";

    for (guint i = 0; i < witnesses->len; i++) {
        gint64 test = g_array_index(witnesses, gint64, i);

        if (test == 0)
            return judge_build_step(store, build);

        FlStatus status = fl_store_find_winner(store, build, test).attempt.status;

        if (status > FL_STATUS_NOT_RUN)
            return "other";
        if (status == FL_STATUS_PASSED)
            outcome = "pass";
    }
    return outcome;
}

/* From a build's id to its failures of the cause. */
static GHashTable *
count_shown(const FlCall *call, gint64 from, gint64 until)
{
    GHashTable *shown = g_hash_table_new(NULL, NULL);
    g_autoptr(FlQuery) q = fl_query(call->store, "SELECT build, failures " SHOWN,
                                    FL_TEXT(call->cause), FL_INT(from), FL_INT(until));

    while (fl_query_next(q)) {
        gpointer build = GINT_TO_POINTER(fl_query_int(q, 0));
        gint64 sum = GPOINTER_TO_INT(g_hash_table_lookup(shown, build)) + fl_query_int(q, 1);

        g_hash_table_insert(shown, build, GINT_TO_POINTER(sum));
    }
    return shown;
}

/* Of a day's builds a cell is of the newest that shows the cause, else of the newest. */
static json_t *
dup_cells(const FlCall *call, gint64 configuration, GHashTable *shown, gint64 from, gint64 days)
{
    g_autoptr(GArray) witnesses = list_witnesses(call, configuration);
    g_autofree gint64 *builds = g_new0(gint64, days);
    g_autoptr(FlQuery) q =
        fl_query(call->store,
                 "SELECT id, (start - ?2) / 86400 FROM build b WHERE configuration = ?1 "
                 "AND start >= ?2 AND start < ?3 AND " ON_BRANCH " AND classified ORDER BY start",
                 FL_INT(configuration), FL_INT(from), FL_INT(from + days * FL_DAY));
    json_t *cells = json_array();

    while (fl_query_next(q)) {
        gint64 *chosen = &builds[fl_query_int(q, 1)];

        if (g_hash_table_contains(shown, GINT_TO_POINTER(fl_query_int(q, 0))) ||
            !g_hash_table_contains(shown, GINT_TO_POINTER(*chosen)))
            *chosen = fl_query_int(q, 0);
    }
    for (gint64 day = 0; day < days; day++) {
        int failures = GPOINTER_TO_INT(g_hash_table_lookup(shown, GINT_TO_POINTER(builds[day])));

        json_array_append_new(
            cells,
            builds[day] == 0
                ? json_null()
                : json_pack("{s:s, s:I, s:i}", "outcome",
                            failures > 0 ? "cause" : judge(call->store, builds[day], witnesses),
                            "build", (json_int_t)builds[day], "failures", failures));
    }
    return cells;
}

json_t *
fl_read_grid(const FlCall *call, GError **error)
{
    gint64 days = fl_call_get_integer(call, "days");
    gint64 until = fl_call_get_integer(call, "until");

    if (until == 0)
        until =
            fl_select_int(call->store, "SELECT min(last_seen + ?2, ?3) FROM cause WHERE id = ?1",
                          FL_TEXT(call->cause), FL_INT(MIN(days / 3, 7) * FL_DAY),
                          FL_INT(fl_store_get_newest_start(call->store, call->project)));

    gint64 from = (until / FL_DAY - days + 1) * FL_DAY;
    g_autoptr(GHashTable) shown = count_shown(call, from, from + days * FL_DAY);
    json_t *page = fl_call_make_page(
        call,
        fl_select_array(
            call->store,
            "SELECT id AS configuration, site, name FROM configuration WHERE id IN ("
            "  SELECT configuration FROM signature_configuration WHERE signature IN " SIGNATURES
            ") ORDER BY name, site LIMIT ?2 + 1 OFFSET ?3",
            FL_TEXT(call->cause), FL_INT(call->limit), FL_INT(call->cursor[0])));
    json_t *starts = json_array();
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(page, "items"), i, item)
        fl_json_set(item, "cells",
                    dup_cells(call, fl_json_get_integer(item, "configuration"), shown, from, days));
    for (gint64 day = 0; day < days; day++)
        json_array_append_new(starts, json_integer(from + day * FL_DAY));
    fl_json_set(page, "days", starts);
    return page;
}

#define PLACES                                                                                     \
    "SELECT b.id, c.site, c.name, b.host, c.id FROM build b "                                      \
    "JOIN configuration c ON c.id = b.configuration WHERE "

static void
add_place(json_t *places, FlQuery *row, gboolean failed)
{
    json_array_append_new(places, json_pack("{ss ss ss? sb}", "site", fl_query_text(row, 1), "name",
                                            fl_query_text(row, 2), "host", fl_query_text(row, 3),
                                            "failed", failed));
}

/* Adds the newest builds that show the cause, and one of every other configuration that does. Sets
 * SHOWN to the ids of them all. */
static void
add_failing_places(const FlCall *call, gint64 from, gint64 until, json_t *places, GHashTable *shown)
{
    g_autoptr(FlQuery) q =
        fl_query(call->store, "SELECT build, configuration " SHOWN "ORDER BY start DESC",
                 FL_TEXT(call->cause), FL_INT(from), FL_INT(until));
    g_autoptr(GHashTable) configurations = g_hash_table_new(NULL, NULL);

    while (fl_query_next(q)) {
        gboolean unseen = g_hash_table_add(configurations, GSIZE_TO_POINTER(fl_query_int(q, 1)));

        if (!g_hash_table_add(shown, GSIZE_TO_POINTER(fl_query_int(q, 0))) ||
            (!unseen && g_hash_table_size(shown) > PLACE_LIMIT))
            continue;

        g_autoptr(FlQuery) build =
            fl_query(call->store, PLACES "b.id = ?1", FL_INT(fl_query_int(q, 0)));

        if (fl_query_next(build))
            add_place(places, build, TRUE);
    }
}

json_t *
fl_read_places(const FlCall *call, const json_t *row)
{
    gint64 from = fl_json_get_integer(row, "onset");
    gint64 until = g_strcmp0(fl_json_get_string(row, "state"), "active") == 0
                       ? G_MAXINT64
                       : fl_json_get_integer(row, "last_seen");
    json_t *places = json_array();
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) passed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) witnesses = fl_select_ints(
        call->store,
        "SELECT test FROM signature_test WHERE signature IN " SIGNATURES " GROUP BY test "
        "ORDER BY test != 0, sum(failures) DESC, (SELECT name FROM test WHERE id = test) LIMIT ?2",
        FL_TEXT(call->cause), FL_INT(WITNESSES));
    g_autoptr(FlQuery) q =
        fl_query(call->store,
                 PLACES "b.project = ?1 AND b.start BETWEEN ?2 AND ?3 AND " ON_BRANCH
                        " AND classified ORDER BY b.start DESC LIMIT ?4",
                 FL_INT(call->project), FL_INT(from), FL_INT(until), FL_INT(PLACE_LIMIT));

    add_failing_places(call, from, until, places, shown);
    while (fl_query_next(q)) {
        g_autofree char *place = g_strjoin(" ", fl_query_text(q, 4), fl_query_text(q, 3), NULL);

        if (g_hash_table_contains(shown, GSIZE_TO_POINTER(fl_query_int(q, 0))) ||
            g_hash_table_contains(passed, place) ||
            !g_str_equal(judge(call->store, fl_query_int(q, 0), witnesses), "pass"))
            continue;
        g_hash_table_add(passed, g_steal_pointer(&place));
        add_place(places, q, FALSE);
    }
    return places;
}
