#include "web/gate/verdict.h"

#include "schema/read/builds.h"
#include "schema/read/incidents.h"
#include "schema/read/standings.h"
#include "schema/records/error.h"
#include "web/gate/judgement.h"
#include "web/gate/pushes.h"
#include "web/gate/standings.h"
#include "web/gate/warnings.h"
#include "web/routes/answers.h"

static json_t *
list_expected(FlStore *store, FlRequestBuild *request)
{
    g_autoptr(GArray) tests = fl_request_build_list_expected(request);

    return fl_read_all_test_names(store, tests);
}

/* Adds the new warnings and the dropped tests. SEEN is as in warnings.h. */
static void
compare_with_base(const FlCall *call, json_t *judgement, json_t *seen, const json_t *builds,
                  gsize index)
{
    const json_t *build = json_array_get(builds, index);
    g_autoptr(json_t) facts = fl_read_request_build(call->store, fl_json_get_integer(build, "id"));
    g_autoptr(FlRequestBuild) request = fl_request_build_new(call, facts);
    g_autoptr(json_t) warnings =
        fl_list_request_warnings(call->store, fl_json_get_integer(build, "id"), request);

    fl_judgement_add_warnings(judgement, seen, build, warnings);
    if (!fl_judgement_can_tell_dropped(builds, index))
        return;

    g_autoptr(json_t) expected = list_expected(call->store, request);

    fl_judgement_add_dropped(judgement, call->store, call->project, builds, index, expected);
}

/* As much of a cause as the result depends on. */
static void
sketch_standing(FlStore *store, json_t *item)
{
    const char *cause = fl_json_get_string(item, "cause");

    fl_json_set(item, "cause",
                json_pack("{s:s, s:o?}", "id", cause, "incident",
                          fl_read_incident(store, cause, 0, FALSE)));
}

static void
judge(const FlCall *call, json_t *judgement, const json_t *builds, gboolean in_full)
{
    g_autoptr(json_t) entries = json_object();
    g_autoptr(json_t) warned = json_object();

    fl_judgement_add_builds(judgement, builds);
    for (gsize i = 0; i < json_array_size(builds); i++) {
        const json_t *build = json_array_get(builds, i);
        gint64 id = fl_json_get_integer(build, "id");
        g_autoptr(json_t) items = fl_list_standings(call, id);

        fl_judgement_check_causes(judgement, build, items);
        for (gsize j = 0; j < json_array_size(items); j++) {
            json_t *item = json_array_get(items, j);

            if (in_full)
                fl_describe_standing(call->store, id, item);
            else
                sketch_standing(call->store, item);
            fl_judgement_add_item(judgement, entries, build, item);
        }
        compare_with_base(call, judgement, warned, builds, i);
    }
    fl_judgement_conclude(judgement, fl_read_has_branch_builds(call->store));
}

static void
count_standings(const FlCall *call, json_t *counts)
{
    g_autoptr(json_t) standings = fl_list_standings(call, call->id);

    for (gsize i = 0; i < json_array_size(standings); i++)
        fl_json_add(counts, fl_json_get_string(json_array_get(standings, i), "standing"), 1);
}

static json_t *
dup_verdict(const FlCall *call, json_t *build, json_t *counts)
{
    g_autoptr(json_t) judgement = fl_judgement_new();
    g_autoptr(json_t) builds = json_pack("[O]", build);

    judge(call, judgement, builds, FALSE);
    for (const char *const *standing = fl_standings; *standing != NULL; standing++) {
        gsize count = json_array_size(fl_json_get(judgement, *standing));

        if (count > 0)
            fl_json_add(counts, *standing, (gint64)count);
    }
    return json_pack("{s:O, s:O, s:O, s:O}", "result", fl_json_get(judgement, "result"), "doubts",
                     fl_json_get(judgement, "doubts"), "dropped", fl_json_get(judgement, "dropped"),
                     "new_warnings", fl_json_get(judgement, "new_warnings"));
}

void
fl_add_verdict(const FlCall *call, json_t *build)
{
    gboolean is_request = fl_json_get(build, "pull_request") != NULL;
    json_t *counts = json_object();

    if (!is_request)
        count_standings(call, counts);
    fl_json_set(build, "gate", is_request ? dup_verdict(call, build, counts) : NULL);
    fl_json_set(build, "standings", counts);
}

/* Its newest build in each configuration. One that has not tested its last push is a doubt. */
static json_t *
list_request_builds(const FlCall *call, json_t *judgement)
{
    const char *number = fl_call_get_string(call, "pull_request");
    const char *revision = fl_call_get_string(call, "revision");
    g_autoptr(GArray) ids = fl_read_request_build_ids(call->store, number + strspn(number, " #!"));
    g_autoptr(json_t) builds = json_array();
    json_t *current = json_array();
    json_t *build = NULL;
    gsize i = 0;

    for (guint j = 0; j < ids->len; j++) {
        g_autoptr(json_t) row = fl_read_build_row(call, g_array_index(ids, gint64, j));

        if (revision == NULL || fl_pushes_is_of_revision(row, revision))
            json_array_append(builds, row);
    }

    g_autoptr(json_t) latest = fl_pushes_dup_latest(builds);
    const char *pushed = fl_pushes_get_revision(json_array_get(latest, 0));

    json_array_foreach (latest, i, build) {
        if (pushed == NULL || fl_pushes_is_of_revision(build, pushed) ||
            fl_pushes_get_revision(build) == NULL)
            json_array_append(current, build);
        else
            fl_judgement_add_doubt(judgement, build,
                                   "It has not tested the request's newest revision.");
    }
    return current;
}

static json_t *
list_named_builds(const FlCall *call, GError **error)
{
    g_auto(GStrv) words = g_strsplit(fl_call_get_string(call, "builds"), ",", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(json_t) builds = json_array();

    for (char **word = words; *word != NULL; word++) {
        gint64 id = 0;

        if (!g_ascii_string_to_signed(*word, 10, 1, G_MAXINT64, &id, NULL)) {
            fl_fail(error, FL_ERROR_INVALID, "\"%s\" is not a build's number", *word);
            return NULL;
        }
        if (g_hash_table_add(seen, GSIZE_TO_POINTER(id)) &&
            json_array_append_new(builds, fl_read_build_row(call, id)) != 0) {
            fl_fail(error, FL_ERROR_NOT_FOUND, "the project has no build %s", *word);
            return NULL;
        }
    }
    return fl_call_get_boolean(call, "latest") ? fl_pushes_dup_latest(builds)
                                               : g_steal_pointer(&builds);
}

json_t *
fl_answer_gate(const FlCall *call, GError **error)
{
    gboolean by_number = fl_call_get_string(call, "pull_request") != NULL;
    g_autoptr(json_t) judgement = fl_judgement_new();

    if (by_number == (fl_call_get_string(call, "builds") != NULL)) {
        fl_fail(error, FL_ERROR_INVALID, "give either \"pull_request\" or \"builds\"");
        return NULL;
    }

    g_autoptr(json_t) builds =
        by_number ? list_request_builds(call, judgement) : list_named_builds(call, error);

    if (builds == NULL)
        return NULL;
    judge(call, judgement, builds, TRUE);
    return g_steal_pointer(&judgement);
}

json_t *
fl_answer_expected_tests(const FlCall *call, GError **error)
{
    g_autoptr(FlRequestBuild) request = fl_request_build_new_unstored(call);

    return json_pack("{s:b, s:o}", "has_branch", fl_read_has_branch_builds(call->store), "tests",
                     list_expected(call->store, request));
}
