#include "daemon/pipeline/slowdowns/laps.h"

#include "classifiers/slowdowns/rises.h"
#include "classifiers/slowdowns/times.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/laps.h"
#include "schema/facts/limits.h"
#include "web/routes/results.h"

void
fl_replay_clear(FlReplay *self)
{
    g_array_unref(self->laps);
    g_array_unref(self->rises);
    g_array_unref(self->builds);
}

/* Of FlBuildEntry. */
static GArray *
list_lap_builds(FlStore *store, gint64 configuration)
{
    g_autoptr(GArray) all = fl_list_builds(store, configuration, TRUE);
    GArray *builds = g_array_new(FALSE, FALSE, sizeof(FlBuildEntry));

    for (guint i = 0; i < all->len; i++) {
        if (fl_times_is_lap(&g_array_index(all, FlBuildEntry, i)))
            g_array_append_val(builds, g_array_index(all, FlBuildEntry, i));
    }
    return builds;
}

static void
recall(FlStore *store, FlTimesheet *sheet, const FlLap *lap)
{
    g_autoptr(FlResults) results = fl_dup_results(lap->build, NULL, store);
    g_autoptr(GArray) passes = fl_times_list(results, FL_STATUS_PASSED);

    fl_timesheet_recall(sheet, lap, passes);
}

static FlLap
run_lap(FlEdition *edition, FlTimesheet *sheet, const FlLap *before, const FlBuildEntry *build,
        GArray *retired)
{
    FlStore *store = edition->store;
    FlLap lap = {before != NULL ? before->number + 1 : 1, build->id, build->start, build->rank.line,
                 fl_store_get_build_settings(store, build->id)};
    g_autoptr(FlResults) results = fl_dup_results(build->id, NULL, store);
    g_autoptr(GArray) passes = fl_times_list(results, FL_STATUS_PASSED);
    g_autoptr(GArray) cut_off = fl_times_list(results, FL_STATUS_TIMEOUT);
    g_autoptr(GArray) stated = fl_store_list_stated_limits(store, edition->project, build->id);
    FlLapTimes times = {passes, cut_off, stated};

    if (lap.settings != 0)
        times.setting = fl_limits_read_setting(fl_cache_get_settings(edition->cache, lap.settings));
    fl_times_sort(passes);
    fl_times_sort(cut_off);
    fl_times_sort(stated);
    fl_rises_follow(sheet, before, &lap, &times, retired);
    return lap;
}

/* The first KEPT of BUILDS (of FlBuildEntry) have their laps. */
static void
run_laps(FlEdition *edition, gint64 configuration, const GArray *builds, guint kept,
         FlReplay *replay)
{
    g_autoptr(FlTimesheet) sheet = fl_timesheet_new();
    g_autoptr(GArray) earlier =
        fl_store_list_laps(edition->store, configuration, replay->first - FL_TIMESHEET_LAPS, kept);
    const FlLap *newest = NULL;

    for (guint i = 0; i < earlier->len; i++) {
        newest = &g_array_index(earlier, FlLap, i);
        recall(edition->store, sheet, newest);
    }
    for (guint i = kept; i < builds->len && !g_cancellable_is_cancelled(edition->cancellable);
         i++) {
        FlLap lap =
            run_lap(edition, sheet, newest, &g_array_index(builds, FlBuildEntry, i), replay->rises);

        g_array_append_val(replay->laps, lap);
        g_array_append_val(replay->builds, lap.build);
        newest = &g_array_index(replay->laps, FlLap, replay->laps->len - 1);
    }
    if (newest != NULL)
        g_array_append_vals(replay->rises, newest->rises->data, newest->rises->len);
}

FlReplay
fl_laps_replay(FlEdition *edition, gint64 configuration, GHashTable *changed)
{
    g_autoptr(GArray) builds = list_lap_builds(edition->store, configuration);
    GArray *before = fl_store_list_lap_builds(edition->store, configuration);
    guint kept = 0;

    while (kept < MIN(before->len, builds->len) &&
           g_array_index(before, gint64, kept) == g_array_index(builds, FlBuildEntry, kept).id &&
           !g_hash_table_contains(changed, GSIZE_TO_POINTER(g_array_index(before, gint64, kept))))
        kept++;

    FlReplay replay = {kept + 1, fl_laps_new(), g_array_new(FALSE, FALSE, sizeof(FlRise)),
                       g_array_remove_range(before, 0, kept)};

    if (replay.builds->len > 0 || kept < builds->len)
        run_laps(edition, configuration, builds, kept, &replay);
    return replay;
}
