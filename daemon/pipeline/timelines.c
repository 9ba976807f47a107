/* Brings a configuration's tracks up to date from the first build that changed. For tonight's
 * build that is one step; a build that arrives late redoes those after it. */
#include "daemon/pipeline/stages.h"
#include "schema/builds.h"
#include "schema/causes.h"
#include "schema/signatures.h"
#include "schema/tasks.h"
#include "schema/tracks.h"

static FlOutcome
judge(FlStore *store, gint64 build, gint64 test, const FlResults *results)
{
    FlStatus status = FL_STATUS_PASSED;

    if (test == 0)
        return fl_store_has_compiled(store, build) ? FL_OUTCOME_PASS : FL_OUTCOME_UNTESTED;
    if (!fl_results_get(results, test, &status, NULL))
        return fl_store_judge_absence(store, build, test);
    /* A pass on the second try does not show that the revision is good. */
    if (fl_status_is_failure(status) || fl_results_was_retried(results, test))
        return FL_OUTCOME_UNTESTED;
    return status == FL_STATUS_PASSED ? FL_OUTCOME_PASS : FL_OUTCOME_OFF;
}

/* Adds the builds at positions FROM to TO, TO excluded, to each of TRACKS. */
static void
extend(FlStore *store, GPtrArray *tracks, GArray *builds, guint from, guint to)
{
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < tracks->len; i++)
        g_array_append_val(tests, ((FlTrack *)g_ptr_array_index(tracks, i))->test);
    for (guint position = from; position < to && tracks->len > 0; position++) {
        gint64 build = g_array_index(builds, gint64, position);
        g_autoptr(FlResults) results = fl_store_dup_results(store, build, tests);
        g_autoptr(GHashTable) shown = fl_store_dup_shown_signatures(store, build);

        for (guint i = 0; i < tracks->len; i++) {
            FlTrack *track = g_ptr_array_index(tracks, i);
            const GArray *signatures = g_hash_table_lookup(shown, GSIZE_TO_POINTER(track->test));

            fl_track_append(track,
                            signatures != NULL ? FL_OUTCOME_FAIL
                                               : judge(store, build, track->test, results),
                            signatures);
        }
    }
}

static guint
find_first_change(GArray *before, GArray *after, GHashTable *changed)
{
    guint position = 0;

    for (; position < MIN(before->len, after->len); position++) {
        gint64 build = g_array_index(after, gint64, position);

        if (build != g_array_index(before, gint64, position) ||
            g_hash_table_contains(changed, GSIZE_TO_POINTER(build)))
            break;
    }
    return position;
}

static gboolean
is_off(FlOutcome outcome)
{
    return outcome == FL_OUTCOME_OFF || outcome == FL_OUTCOME_ABSENT ||
           outcome == FL_OUTCOME_LEFT_OUT;
}

typedef enum {
    ANY_CHANGE,
    NEWEST_BUILD,   /* just the newest build is new, or has grown */
    NO_RESULTS_YET, /* the same, and it has only sent parts such as its update step */
} Change;

/* Whether the newest build, at position LAST, says nothing new of the cause. Its outcome was WAS
 * before it grew. If it shows the cause, it has marked the signature itself. */
static gboolean
is_settled(const FlWatch *watch, const FlTrack *track, guint last, FlOutcome was, Change change)
{
    FlOutcome now = fl_track_get_outcome(track, last);
    FlOutcome previous = fl_track_get_outcome(track, last - 1);

    /* An absent test may have been on its way, as long as its build was the newest. */
    if (change == NO_RESULTS_YET && track->test != 0 && now == FL_OUTCOME_UNTESTED &&
        !is_off(previous))
        return TRUE;
    if (watch->fixed)
        return fl_track_has_recovered(track, watch->signature, last);
    return watch->disabled && is_off(previous) &&
           fl_track_get_outcome(track, last - 2) == previous &&
           (was == previous || was == FL_OUTCOME_UNTESTED) &&
           (now == previous || now == FL_OUTCOME_UNTESTED);
}

/* Marks the signatures whose causes may be changed by the builds of TRACKS from position FROM on.
 * WERE has each track's outcome at FROM as it was. */
static void
mark_affected(FlStore *store, gint64 configuration, GPtrArray *tracks, const FlOutcome *were,
              guint from, Change change, FlDirt dirt)
{
    g_autoptr(GArray) watches = fl_store_list_watches(store, configuration);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* of tests in TRACKS, from 1 */
    g_autoptr(GHashTable) affected = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < tracks->len; i++)
        g_hash_table_insert(places, GSIZE_TO_POINTER(((FlTrack *)tracks->pdata[i])->test),
                            GUINT_TO_POINTER(i + 1));
    for (guint i = 0; i < watches->len; i++) {
        const FlWatch *watch = &g_array_index(watches, FlWatch, i);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GSIZE_TO_POINTER(watch->test)));

        if (change != ANY_CHANGE && place > 0 &&
            is_settled(watch, tracks->pdata[place - 1], from, were[place - 1], change))
            continue;
        if (g_hash_table_add(affected, GSIZE_TO_POINTER(watch->signature)))
            fl_store_mark_signature(store, watch->signature, dirt);
    }
}

/* CHANGED is the set of the builds that did, and NEWS that of those among them that are news. */
static gboolean
update_configuration(FlProject *project, gint64 configuration, GHashTable *changed,
                     GHashTable *news, GError **error)
{
    FlStore *store = project->store;

    fl_store_begin_read(store);

    g_autoptr(GArray) before = fl_store_list_timeline(store, configuration);
    g_autoptr(GArray) builds = fl_store_list_branch_builds(store, configuration);
    g_autoptr(GPtrArray) tracks = fl_store_list_tracks(store, configuration);
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    g_autofree FlOutcome *were = g_new(FlOutcome, tracks->len);
    guint from = find_first_change(before, builds, changed);
    gint64 last_build = fl_store_get_last_build(store, configuration);
    Change change =
        from + 1 == builds->len && builds->len >= before->len ? NEWEST_BUILD : ANY_CHANGE;
    FlDirt dirt = FL_DIRTY;

    if (from == before->len && from == builds->len)
        return fl_project_commit(project, error);
    for (guint i = 0; i < tracks->len; i++) {
        FlTrack *track = g_ptr_array_index(tracks, i);

        if (track->words->len == 0)
            g_ptr_array_add(fresh, track);
        were[i] = fl_track_get_outcome(track, from);
        fl_track_truncate(track, from);
    }
    extend(store, fresh, builds, 0, from);
    extend(store, tracks, builds, from, builds->len);
    if (!fl_project_commit(project, error))
        return FALSE;
    for (guint i = from; i < builds->len; i++) {
        if (g_hash_table_contains(news, GSIZE_TO_POINTER(g_array_index(builds, gint64, i))))
            dirt = FL_DIRTY_BY_NEWS;
    }
    fl_project_forget_configuration(project, configuration);
    fl_store_begin(store);
    fl_store_set_timeline(store, configuration, builds, from);
    fl_store_set_tracks(store, configuration, tracks);
    if (change == NEWEST_BUILD && last_build != g_array_index(builds, gint64, from) &&
        last_build == fl_store_get_last_build(store, configuration))
        change = NO_RESULTS_YET;
    mark_affected(store, configuration, tracks, were, from, change, dirt);
    return fl_project_commit(project, error);
}

static void
check_configurations(FlProject *project, gboolean quiet)
{
    g_autoptr(json_t) changed =
        fl_store_check_configurations(project->store, project->id, project->newest);
    g_autoptr(json_t) missing = json_array();

    for (gsize i = 0; i < json_array_size(changed); i++) {
        json_t *configuration = json_array_get(changed, i);
        gint64 id = fl_json_get_integer(configuration, "id");

        fl_project_forget_configuration(project, id);
        fl_store_mark_configuration(project->store, id);
        if (fl_json_get_boolean(configuration, "went_missing"))
            json_array_append(missing, configuration);
    }
    if (json_array_size(missing) > 0)
        fl_store_add_missing_event(project->store, project->id, missing, quiet);
}

static gboolean
update_timelines(FlProject *project, GArray *tasks, GError **error)
{
    FlStore *store = project->store;
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) news = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) touched = g_hash_table_new(NULL, NULL);
    gboolean backfill = fl_store_is_first_backfill(store, project->id, FL_NEWS_SECONDS);

    for (guint i = 0; i < tasks->len; i++) {
        gint64 build = g_array_index(tasks, FlTask, i).build;
        g_autoptr(GArray) configurations = fl_store_list_build_configurations(store, build);
        gint64 news_start =
            backfill ? 0 : fl_store_get_news_start(store, build, project->newest - FL_NEWS_SECONDS);

        g_hash_table_add(changed, GSIZE_TO_POINTER(build));
        if (news_start != 0) {
            g_hash_table_add(news, GSIZE_TO_POINTER(build));
            project->oldest_news = MIN(project->oldest_news, news_start);
        }
        for (guint j = 0; j < configurations->len; j++)
            g_hash_table_add(touched, GSIZE_TO_POINTER(g_array_index(configurations, gint64, j)));
    }

    g_autoptr(GList) configurations = g_hash_table_get_keys(touched);

    for (GList *item = configurations; item != NULL; item = item->next) {
        if (!update_configuration(project, (gint64)GPOINTER_TO_SIZE(item->data), changed, news,
                                  error))
            return FALSE;
    }
    fl_store_begin(store);
    for (guint i = 0; i < tasks->len; i++) {
        gint64 build = g_array_index(tasks, FlTask, i).build;
        gboolean is_news = g_hash_table_contains(news, GSIZE_TO_POINTER(build));

        fl_store_mark_build(store, build, is_news ? FL_DIRTY_BY_NEWS : FL_DIRTY);
        fl_store_forget_news(store, build);
    }
    check_configurations(project, g_hash_table_size(news) == 0);
    fl_store_mark_launcher_faults(store, project->id);
    fl_store_add_task(store, FL_TASK_CAUSES, project->id, 0);
    fl_store_end_tasks(store, tasks);
    return fl_project_commit(project, error);
}

gboolean
fl_stage_timelines(FlProject *project, GError **error)
{
    if (!fl_revisions_retry(project, error))
        return FALSE;

    g_autoptr(GArray) tasks = fl_store_list_tasks(project->store, FL_TASK_TIMELINE, project->id);

    project->newest = fl_store_get_newest_start(project->store, project->id);
    project->oldest_news = project->newest;
    return tasks->len == 0 ||
           (fl_revisions_resolve(project, tasks, error) && update_timelines(project, tasks, error));
}
