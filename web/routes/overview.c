/* A project at a glance. */
#include "classifiers/causes/urgency.h"
#include "classifiers/health/shrinkage.h"
#include "schema/conclusions/builds.h"
#include "schema/read/branches.h"
#include "schema/read/builds.h"
#include "schema/read/causes.h"
#include "schema/read/investigations.h"
#include "schema/read/packages.h"
#include "schema/read/projects.h"
#include "schema/read/summaries.h"
#include "web/routes/answers.h"
#include "web/routes/health.h"
#include "web/routes/owners.h"
#include "web/routes/results.h"
#include "web/routes/rows.h"

static void
add_cause_counts(FlStore *store, json_t *overview, const char *branch, gint64 newest)
{
    g_autoptr(GPtrArray) active =
        fl_list_triages(fl_read_summaries(store, &(FlCauseFilter){FL_STATE_ACTIVE, branch}));
    g_auto(GStrv) tried = fl_read_tried_causes(store);
    gint64 tried_count = 0;
    gint64 failures = 0;
    gint64 new = 0;
    gint64 folded = 0;

    for (guint i = 0; i < active->len; i++) {
        const FlTriage *triage = active->pdata[i];

        failures += triage->cause->failing;
        new += fl_urgency_is_new(triage->cause, newest);
        tried_count += g_strv_contains((const char *const *)tried, triage->cause->id);
        folded += fl_urgency_explain_fold(triage) != NULL;
    }
    fl_json_add(overview, "causes", active->len);
    fl_json_add(overview, "failures", failures);
    fl_json_add(overview, "new_causes", new);
    fl_json_add(overview, "tried_causes", tried_count);
    fl_json_add(overview, "folded_causes", folded);
    fl_json_set(overview, "since", fl_json_id(newest != 0 ? fl_urgency_get_eve(newest) + 1 : 0));
    fl_json_add(overview, "fixed_causes",
                fl_read_fixed_count(store, branch, fl_urgency_get_eve(newest)));
}

static json_t *
count_notices(FlStore *store, FlCauseKind kind, const char *branch, gint64 newest)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) active = fl_read_glimpses(
        store, &(FlCauseFilter){FL_STATE_ACTIVE, branch, .kind = kind, .not_standing = TRUE},
        strings);

    return json_pack("{s:I, s:i}", "causes", (json_int_t)fl_read_active_count(store, kind, branch),
                     "new_causes", (int)fl_urgency_count_new(active, newest));
}

static json_t *
list_owners(FlStore *store)
{
    g_autoptr(GPtrArray) assigned = fl_list_triages(fl_read_assigned_summaries(store));

    return fl_list_owners(store, assigned);
}

static json_t *
list_vanished_tests(FlStore *store)
{
    g_autoptr(GArray) shrunken = fl_read_test_counts(store);
    json_t *items = json_array();

    fl_shrinkage_choose(shrunken);
    for (guint i = 0; i < shrunken->len; i++) {
        const FlTestCounts *counts = &g_array_index(shrunken, FlTestCounts, i);
        g_autoptr(json_t) build = fl_read_build_name(store, counts->build);
        g_autoptr(json_t) item = fl_dup_vanished_tests(store, counts->build, counts->previous);

        json_object_set(item, "build", json_object_get(build, "id"));
        json_object_set(item, "site", json_object_get(build, "site"));
        json_object_set(item, "name", json_object_get(build, "name"));
        if (fl_json_get_integer(item, "count") > 0)
            json_array_append(items, item);
    }
    return items;
}

json_t *
fl_answer_overview(const FlCall *call, GError **error)
{
    g_autofree char *branch = NULL;

    if (!fl_read_chosen_branch(call, &branch, error))
        return NULL;

    gint64 newest = fl_store_get_newest_start(call->store);
    json_t *overview = fl_read_overview(call, branch, newest);

    add_cause_counts(call->store, overview, branch, newest);
    fl_json_set(overview, "kinds",
                json_pack("{s:o, s:o}", "slowdown",
                          count_notices(call->store, FL_CAUSE_SLOWDOWN, branch, newest), "warning",
                          count_notices(call->store, FL_CAUSE_WARNING, branch, newest)));
    fl_json_set(overview, "branches", fl_read_branches_in_brief(call->store));
    fl_json_set(overview, "packages", fl_read_project_packages(call->store));
    fl_json_set(overview, "sources", fl_list_sources(call));
    fl_json_set(overview, "repos", fl_read_repos(call->store, call->project));
    fl_json_set(overview, "owners", list_owners(call->store));
    fl_json_set(overview, "missing_builds", fl_list_missing_builds(call->store));
    fl_json_set(overview, "empty_builds",
                fl_read_empty_builds(call->store, fl_urgency_get_eve(newest)));
    fl_json_set(overview, "vanished_tests", list_vanished_tests(call->store));
    return overview;
}
