#include "web/routes/health.h"

#include <time.h>

#include "classifiers/builds/rhythm.h"
#include "classifiers/health/gaps.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/editions.h"
#include "schema/conclusions/tasks.h"
#include "schema/notify/status.h"
#include "schema/read/projects.h"
#include "schema/read/reporters.h"
#include "web/routes/answers.h"
#include "web/routes/issues.h"

/* A gap is mostly in a script that many configurations share, so a few tell where to look. */
#define NAMED_CONFIGURATIONS 20

json_t *
fl_list_sources(const FlCall *call)
{
    json_t *sources = fl_read_sources(call);
    json_t *source = NULL;
    gsize i = 0;

    json_array_foreach (sources, i, source) {
        const char *state = fl_channel_judge_source(
            fl_json_get_integer(source, "last_attempt"), fl_json_get_integer(source, "interval"),
            fl_json_get_boolean(source, "failed"), time(NULL));

        fl_json_set(source, "state", json_string(state));
        json_object_del(source, "interval");
        json_object_del(source, "failed");
    }
    return sources;
}

json_t *
fl_list_notifiers(FlStore *store, FlNotifierChoice choice)
{
    gint64 now = time(NULL);
    g_auto(GStrv) names = fl_read_notifier_names(store);
    json_t *notifiers = json_array();

    for (char **name = names; *name != NULL; name++) {
        FlNotifierRecord record = {0};
        g_autoptr(json_t) notifier =
            fl_read_notifier(store, *name, now - FL_LOSS_SHOWN_FOR, &record);

        fl_json_set(notifier, "state", json_string(fl_channel_judge_notifier(&record, now)));
        if (fl_channel_is_chosen(&record, choice, now))
            json_array_append(notifiers, notifier);
    }
    return notifiers;
}

/* A notifier may serve any project, and its errors name people and hosts. */
static json_t *
list_visible_notifiers(const FlCall *call, FlNotifierChoice choice)
{
    return call->admin ? fl_list_notifiers(call->store, choice) : json_array();
}

json_t *
fl_answer_status(const FlCall *call, GError **error)
{
    return json_pack("{s:I, s:s, s:o, s:o}", "pending",
                     (json_int_t)fl_store_count_tasks(call->store, 0), "version", FL_VERSION,
                     "sources", fl_list_sources(call), "notifiers",
                     list_visible_notifiers(call, FL_NOTIFIERS_BEHIND));
}

/* NULL if none of REPORTERS has it. */
static json_t *
describe_gap(FlGap gap, const GArray *reporters, gboolean has_repo)
{
    const FlGapAdvice *advice = fl_gap_get_advice(gap);
    g_autoptr(json_t) named = json_array();
    int count = 0;

    for (guint i = 0; i < reporters->len; i++) {
        const FlReporter *reporter = &g_array_index(reporters, FlReporter, i);

        if (fl_gap_applies(gap, reporter, has_repo) && ++count <= NAMED_CONFIGURATIONS)
            json_array_append_new(named, json_pack("{s:o, s:s, s:s}", "id",
                                                   fl_json_id(reporter->rhythm.id), "site",
                                                   reporter->site, "name", reporter->name));
    }
    if (count == 0)
        return NULL;
    return json_pack("{s:s, s:s, s:s, s:s?, s:i, s:O}", "kind", advice->kind, "summary",
                     advice->summary, "remedy", advice->remedy, "line", advice->line,
                     "configuration_count", count, "configurations", named);
}

json_t *
fl_answer_sources(const FlCall *call, GError **error)
{
    g_autoptr(GArray) reporters = fl_read_reporters(call->store);
    json_t *repos = fl_read_repos(call->store, call->project);
    json_t *gaps = json_array();

    for (FlGap gap = 0; gap < FL_GAP_COUNT; gap++) {
        json_t *item = describe_gap(gap, reporters, json_array_size(repos) > 0);

        if (item != NULL)
            json_array_append_new(gaps, item);
    }
    return json_pack("{s:o, s:o, s:o?, s:o, s:o}", "sources", fl_list_sources(call), "notifiers",
                     list_visible_notifiers(call, FL_NOTIFIERS_ALL), "tracker",
                     fl_describe_tracker(call->store), "repos", repos, "gaps", gaps);
}

/* `missing` and `stale` go by the project's newest build, so they miss that all have stopped. */
json_t *
fl_answer_configurations(const FlCall *call, GError **error)
{
    json_t *page = fl_read_configurations(call);
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(page, "items"), i, item) {
        FlRhythm rhythm = {
            .last_build = fl_json_get_integer(item, "last_build"),
            .last_start = fl_json_get_integer(item, "last_start"),
            .interval =
                fl_json_get(item, "interval") != NULL ? fl_json_get_integer(item, "interval") : -1,
        };

        fl_rhythm_judge(&rhythm, time(NULL));
        fl_json_set(item, "overdue", json_boolean(rhythm.missing || rhythm.stale));
    }
    return page;
}

static json_t *
describe_missing(const FlReporter *reporter)
{
    const FlRhythm *rhythm = &reporter->rhythm;

    return json_pack("{s:o, s:s, s:s, s:s?, s:s?, s:o, s:o}", "configuration",
                     fl_json_id(rhythm->id), "site", reporter->site, "name", reporter->name,
                     "branch", reporter->branch, "group", reporter->group, "last_build",
                     fl_json_id(rhythm->last_build), "last_start",
                     fl_json_id(rhythm->last_build != 0 ? rhythm->last_start : 0));
}

json_t *
fl_list_missing_builds(FlStore *store)
{
    gint64 newest = fl_store_get_newest_start(store);
    g_autoptr(GArray) reporters = fl_read_reporters(store);
    json_t *missing = json_array();

    for (guint i = 0; i < reporters->len; i++) {
        const FlReporter *reporter = &g_array_index(reporters, FlReporter, i);

        if (fl_rhythm_is_missed(&reporter->rhythm, reporter->expected, newest))
            json_array_append_new(missing, describe_missing(reporter));
    }
    return missing;
}

static gint64
count_failing_sources(FlStore *store, gint64 project)
{
    g_autoptr(json_t) sources = fl_list_sources(&(FlCall){store, project});
    gint64 count = 0;

    for (gsize i = 0; i < json_array_size(sources); i++)
        count += g_str_equal(fl_json_get_string(json_array_get(sources, i), "state"), "failing");
    return count;
}

json_t *
fl_list_figures(FlStore *store)
{
    json_t *projects = fl_read_build_counts(store);
    json_t *project = NULL;
    gsize i = 0;

    json_array_foreach (projects, i, project) {
        gint64 id = fl_json_get_integer(project, "id");

        fl_store_use_live_edition(store, id);

        g_autoptr(json_t) missing = fl_list_missing_builds(store);

        json_object_update_new(project, fl_read_cause_counts(store));
        fl_json_add(project, "newest_build", fl_store_get_newest_start(store));
        fl_json_add(project, "missing_builds", (gint64)json_array_size(missing));
        fl_json_add(project, "failing_sources", count_failing_sources(store, id));
    }
    return projects;
}
