#include "web/routes/grid.h"

#include "classifiers/builds/outcomes.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/causes.h"
#include "schema/read/grid.h"
#include "schema/read/warnings.h"
#include "web/routes/answers.h"
#include "web/routes/results.h"
#include "web/routes/warnings.h"

/* So many of the newest builds are looked at on each side, which keeps the page quick. */
#define PLACE_LIMIT 300

/* The grid of a cause that is over goes on for a third of its days, and at most for these. */
#define DAYS_AFTER 7

static gboolean
may_hide_report(const FlCall *call, const FlResults *results, const GArray *witnesses)
{
    if (fl_store_get_cause_status(call->store, call->cause).kind != FL_FINDING_REPORT)
        return FALSE;
    for (guint i = 0; i < witnesses->len; i++) {
        const FlWinner *winner = fl_results_get(results, g_array_index(witnesses, gint64, i));

        if (winner != NULL && winner->attempt.status == FL_STATUS_PASSED &&
            !fl_pass_is_whole(call->store, results, winner))
            return TRUE;
    }
    return FALSE;
}

static FlOutcome
judge(const FlCall *call, gint64 build, GArray *witnesses)
{
    /* A warning of the configure or build step has none. */
    if (witnesses->len == 0)
        return fl_read_warning_is_absent(call->store, call->cause, build) ? FL_OUTCOME_PASS
                                                                          : FL_OUTCOME_UNTESTED;

    g_autoptr(FlResults) results = fl_dup_results(build, witnesses, call->store);

    return may_hide_report(call, results, witnesses)
               ? FL_OUTCOME_UNTESTED
               : fl_outcome_judge_witnesses(results, witnesses);
}

/* From a build's id to its failures of the cause. */
static GHashTable *
count_shown(const FlCall *call, gint64 from, gint64 until)
{
    g_autoptr(GArray) builds = fl_read_showing_builds(call->store, call->cause, from, until);
    GHashTable *shown = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < builds->len; i++) {
        const FlShowingBuild *build = &g_array_index(builds, FlShowingBuild, i);
        gpointer id = GSIZE_TO_POINTER(build->build);

        g_hash_table_insert(
            shown, id,
            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(shown, id)) + build->failures));
    }
    return shown;
}

static json_t *
dup_cell(const FlCall *call, gint64 build, GHashTable *shown, GArray *witnesses)
{
    static const char *const names[] = {
        [FL_OUTCOME_PASS] = "pass",
        [FL_OUTCOME_FAIL] = "cause",
        [FL_OUTCOME_OTHER] = "other",
        [FL_OUTCOME_UNTESTED] = "not-run",
    };
    int failures = GPOINTER_TO_INT(g_hash_table_lookup(shown, GSIZE_TO_POINTER(build)));

    return json_pack("{s:s, s:I, s:i}", "outcome",
                     names[failures > 0 ? FL_OUTCOME_FAIL : judge(call, build, witnesses)], "build",
                     (json_int_t)build, "failures", failures);
}

/* Of a day's builds a cell is of the newest that shows the cause, else of the newest. */
static json_t *
dup_cells(const FlCall *call, gint64 configuration, GHashTable *shown, gint64 from, gint64 days)
{
    g_autoptr(GArray) witnesses = fl_read_witnesses(call->store, call->cause, configuration);
    g_autoptr(GArray) builds = fl_read_branch_builds(call->store, configuration, from,
                                                     from + days * FL_DAY - 1, G_MAXINT64);
    g_autofree gint64 *chosen = g_new0(gint64, days);
    json_t *cells = json_array();

    for (guint i = builds->len; i-- > 0;) {
        const FlShowingBuild *build = &g_array_index(builds, FlShowingBuild, i);
        gint64 *cell = &chosen[(build->start - from) / FL_DAY];

        if (g_hash_table_contains(shown, GSIZE_TO_POINTER(build->build)) ||
            !g_hash_table_contains(shown, GSIZE_TO_POINTER(*cell)))
            *cell = build->build;
    }
    for (gint64 day = 0; day < days; day++)
        json_array_append_new(
            cells, chosen[day] != 0 ? dup_cell(call, chosen[day], shown, witnesses) : json_null());
    return cells;
}

json_t *
fl_answer_grid(const FlCall *call, GError **error)
{
    gint64 days = fl_call_get_integer(call, "days");
    gint64 until = fl_call_get_integer(call, "until");
    FlCauseStatus status = fl_store_get_cause_status(call->store, call->cause);
    gint64 newest = fl_store_get_newest_start(call->store);

    if (until == 0 && status.kind == FL_FINDING_WARNING && status.state == FL_STATE_ACTIVE)
        until = newest;
    if (until == 0)
        until = MIN(MAX(status.last_seen,
                        fl_store_get_placement(call->store,
                                               fl_read_last_warning_build(call->store, call->cause))
                            .start) +
                        MIN(days / 3, DAYS_AFTER) * FL_DAY,
                    newest);

    gint64 from = (until / FL_DAY - days + 1) * FL_DAY;
    g_autoptr(GHashTable) shown = count_shown(call, from, from + days * FL_DAY);
    json_t *page = fl_read_shown_configurations(call);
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

/* Takes PLACE over. */
static void
add_place(json_t *places, json_t *place, gboolean failed)
{
    fl_json_set(place, "failed", json_boolean(failed));
    json_array_append_new(places, place);
}

/* Adds the newest builds that show the cause, and one of every other configuration that does. Sets
 * SHOWN to the ids of them all. */
static void
add_failing_places(const FlCall *call, gint64 from, gint64 until, json_t *places, GHashTable *shown)
{
    g_autoptr(GArray) builds = fl_read_showing_builds(call->store, call->cause, from, until);
    g_autoptr(GHashTable) configurations = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < builds->len; i++) {
        const FlShowingBuild *build = &g_array_index(builds, FlShowingBuild, i);
        gboolean unseen = g_hash_table_add(configurations, GSIZE_TO_POINTER(build->configuration));

        if (g_hash_table_add(shown, GSIZE_TO_POINTER(build->build)) &&
            (unseen || g_hash_table_size(shown) <= PLACE_LIMIT))
            add_place(places, fl_read_place(call->store, build->build), TRUE);
    }
}

/* Another branch has other code, so its passes say nothing of where this one fails. */
static void
keep_branch(json_t *places, const char *branch)
{
    for (gsize i = json_array_size(places); i-- > 0;) {
        if (g_strcmp0(fl_json_get_string(json_array_get(places, i), "branch"), branch) != 0)
            json_array_remove(places, i);
    }
}

json_t *
fl_list_places(const FlCall *call, const json_t *row)
{
    gint64 from = fl_json_get_integer(row, "onset");
    gint64 until = g_strcmp0(fl_json_get_string(row, "state"), "active") == 0
                       ? G_MAXINT64
                       : fl_json_get_integer(row, "last_seen");
    json_t *places = json_array();
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) passed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) witnesses = fl_read_witnesses(call->store, call->cause, 0);
    g_autoptr(GArray) builds = fl_read_branch_builds(call->store, 0, from, until, PLACE_LIMIT);

    add_failing_places(call, from, until, places, shown);
    for (guint i = 0; i < builds->len; i++) {
        const FlShowingBuild *build = &g_array_index(builds, FlShowingBuild, i);

        if (g_hash_table_contains(shown, GSIZE_TO_POINTER(build->build)))
            continue;

        g_autoptr(json_t) place = fl_read_place(call->store, build->build);
        g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT " %s", build->configuration,
                                               fl_json_get_string(place, "host") ?: "");

        if (g_hash_table_contains(passed, key) ||
            judge(call, build->build, witnesses) != FL_OUTCOME_PASS)
            continue;
        g_hash_table_add(passed, g_steal_pointer(&key));
        add_place(places, g_steal_pointer(&place), FALSE);
    }
    keep_branch(places, fl_json_get_string(fl_json_get(row, "incident"), "branch"));
    return places;
}
