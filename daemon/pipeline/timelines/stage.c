#include "daemon/pipeline/timelines/stage.h"

#include "classifiers/builds/rhythm.h"
#include "classifiers/causes/news.h"
#include "classifiers/causes/rangeless.h"
#include "classifiers/history/view.h"
#include "daemon/pipeline/timelines/tracks.h"
#include "daemon/pipeline/warnings/stage.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/configurations.h"
#include "schema/conclusions/editions.h"
#include "schema/conclusions/needs.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/events.h"
#include "schema/decisions/issues.h"

/* One transaction's worth. */
#define BATCH_BUILDS 50

static gboolean
is_first_backfill(FlStore *store, const GArray *tasks)
{
    g_autoptr(GArray) rhythms = fl_store_list_rhythms(store);
    gint64 oldest = G_MAXINT64;
    gint64 newest = 0;

    for (guint i = 0; i < rhythms->len; i++) {
        if (g_array_index(rhythms, FlRhythm, i).last_build != 0)
            return FALSE;
    }
    for (guint i = 0; i < tasks->len; i++) {
        gint64 start = fl_store_get_placement(store, g_array_index(tasks, FlTask, i).build).start;

        oldest = MIN(oldest, start);
        newest = MAX(newest, start);
    }
    return fl_news_is_backfill(oldest, newest);
}

/* The start of the task's build if that is news, or else 0. */
static gint64
get_news(const FlEdition *edition, const FlTask *task)
{
    FlPlacement build =
        task->news ? fl_store_get_placement(edition->store, task->build) : (FlPlacement){0};
    FlStore *store = edition->store;
    /* A topic's builds are news when it is merged, and the newest code is whatever the clock says.
     */
    gboolean recent =
        build.start > 0 &&
        (build.side ||
         fl_news_is_recent(build.start, edition->newest,
                           !fl_store_has_later_build(store, build.configuration, build.start)) ||
         fl_store_has_newest_code(store, task->build));

    return recent ? build.start : 0;
}

static void
add_missing(const FlEdition *edition, const FlRhythm *rhythm, json_t *data)
{
    const FlConfiguration *configuration = fl_cache_get_configuration(edition->cache, rhythm->id);

    json_array_append_new(json_object_get(data, "configurations"),
                          json_pack("{ss ss ss*}", "site", configuration->site, "name",
                                    configuration->name, "branch",
                                    *configuration->branch != '\0' ? configuration->branch : NULL));
    if (rhythm->last_start > fl_json_get_integer(data, "last_start"))
        json_object_set_new(data, "last_start", json_integer(rhythm->last_start));
}

static void
judge_rhythms(const FlEdition *edition, gboolean news)
{
    FlStore *store = edition->store;
    g_autoptr(GArray) rhythms = fl_store_list_rhythms(store);
    g_autoptr(json_t) data = json_pack("{s[]}", "configurations");
    gint64 due_time = fl_rhythm_get_due_time(
        edition->newest, fl_store_find_branch_start(store, fl_rhythm_get_eve(edition->newest)));

    for (guint i = 0; i < rhythms->len; i++) {
        const FlRhythm *was = &g_array_index(rhythms, FlRhythm, i);
        FlRhythm rhythm = *was;

        fl_rhythm_judge(&rhythm, due_time);
        if (rhythm.missing != was->missing || rhythm.stale != was->stale)
            fl_store_set_rhythm(store, &rhythm);
        if (rhythm.stale != was->stale) {
            fl_cache_forget_configuration(edition->cache, rhythm.id);
            fl_store_raise_needs_of_configuration(store, rhythm.id);
        }
        if (rhythm.missing && !was->missing)
            add_missing(edition, &rhythm, data);
    }
    if (edition->live && json_array_size(json_object_get(data, "configurations")) > 0)
        fl_store_add_event(
            store, &(FlNewEvent){edition->project, "build.missing", NULL, {TRUE}, !news, data});
}

/* Ages are measured against the newest build, so some things run out as that moves. */
static gboolean
follow_the_date(FlEdition *edition, gboolean news, GError **error)
{
    fl_store_begin(edition->store);

    gint64 was = fl_store_swap_newest(edition->store, edition->newest);
    gint64 from = MIN(was, edition->newest);
    gint64 until = MAX(was, edition->newest);

    if (from != until) {
        fl_store_raise_needs_of_faults(edition->store, from - FL_FAULT_SECONDS,
                                       until - FL_FAULT_SECONDS);
        fl_store_raise_needs_of_blockers(edition->store, from - FL_BLOCKED_SECONDS,
                                         until - FL_BLOCKED_SECONDS);
    }
    judge_rhythms(edition, news);
    return fl_edition_commit(edition, error);
}

static gboolean
hand_over(FlEdition *edition, const GArray *tasks, GHashTable *changed, GError **error)
{
    FlStore *store = edition->store;

    for (guint first = 0; first < tasks->len; first += BATCH_BUILDS) {
        fl_store_begin(store);
        for (guint i = first; i < MIN(first + BATCH_BUILDS, tasks->len); i++) {
            const FlTask *task = &g_array_index(tasks, FlTask, i);
            FlPlacement build = fl_store_get_placement(store, task->build);
            gint64 news = (gint64)GPOINTER_TO_SIZE(
                g_hash_table_lookup(changed, GSIZE_TO_POINTER(task->build)));

            fl_store_raise_needs_of_build(store, task->build, FL_NEED_COUNTS, news);
            if (news != 0)
                fl_store_add_news_build(store, task->build);
            if (build.on_branch)
                fl_store_raise_needs_of_compared(store, build.configuration, build.start,
                                                 FL_COMPARED_SECONDS);
            fl_store_add_own_task(store, FL_TASK_CAUSES, task->build, FALSE);
            fl_store_end_task(store, task);
        }
        if (!fl_edition_commit(edition, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
update_timelines(FlEdition *edition, const GArray *tasks, GHashTable *touched, GError **error)
{
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    g_autoptr(FlSteps) steps = fl_steps_new(edition);
    gboolean backfill = is_first_backfill(edition->store, tasks);
    gboolean any_news = FALSE;
    GHashTableIter iter;
    gpointer configuration = NULL;

    for (guint i = 0; i < tasks->len; i++) {
        const FlTask *task = &g_array_index(tasks, FlTask, i);
        g_autoptr(GArray) configurations =
            fl_store_list_build_configurations(edition->store, task->build);
        gint64 news = backfill ? 0 : get_news(edition, task);

        any_news |= news != 0;
        g_hash_table_insert(changed, GSIZE_TO_POINTER(task->build), GSIZE_TO_POINTER(news));
        for (guint j = 0; j < configurations->len; j++)
            g_hash_table_add(touched, GSIZE_TO_POINTER(g_array_index(configurations, gint64, j)));
    }
    g_hash_table_iter_init(&iter, touched);
    while (g_hash_table_iter_next(&iter, &configuration, NULL)) {
        gint64 id = (gint64)GPOINTER_TO_SIZE(configuration);

        if (!fl_tracks_update(edition, id, changed, error) ||
            !fl_warnings_update(edition, steps, id, changed, error))
            return FALSE;
    }
    return follow_the_date(edition, any_news, error) && hand_over(edition, tasks, changed, error);
}

gboolean
fl_stage_timelines(FlEdition *edition, GHashTable *touched, GError **error)
{
    g_autoptr(GArray) tasks = fl_store_list_tasks(edition->store, FL_TASK_TIMELINE);

    edition->newest = fl_store_get_newest_start(edition->store);
    return tasks->len == 0 || update_timelines(edition, tasks, touched, error);
}
