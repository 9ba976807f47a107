#include "web/gate/judgement.h"

#include "schema/facts/tests.h"
#include "schema/records/part.h"
#include "web/routes/results.h"

#define SAMPLE_FAILURES 5
#define TESTS_NAMED 20

const char *const fl_standings[] = {"new",   "unsure",      "branch", "other-requests",
                                    "flaky", "environment", NULL};

static const char *const results[] = {"pass", "fail", "unknown"};

json_t *
fl_judgement_new(void)
{
    json_t *self =
        json_pack("{s:s, s:[], s:{s:i, s:i, s:i, s:i}}", "result", results[FL_GATE_UNKNOWN],
                  "doubts", "tests", "passed", 0, "failed", 0, "not_run", 0, "untested", 0);

    for (const char *const *standing = fl_standings; *standing != NULL; standing++)
        fl_json_set(self, *standing, json_array());
    fl_json_set(self, "dropped", json_array());
    fl_json_set(self, "new_warnings", json_pack("{s:i, s:[]}", "count", 0, "items"));
    fl_json_set(self, "builds", json_array());
    return self;
}

void
fl_judgement_add_doubt(json_t *self, const json_t *build, const char *reason)
{
    g_autofree char *valid = g_utf8_make_valid(reason, -1);

    json_array_append_new(
        json_object_get(self, "doubts"),
        json_pack("{s:s?, s:s}", "build", fl_json_get_string(build, "name"), "reason", valid));
}

static gboolean
share_configuration(const json_t *a, const json_t *b)
{
    return json_equal(fl_json_get(a, "configuration"), fl_json_get(b, "configuration"));
}

static gboolean
has_run_tests(const json_t *builds, const json_t *build)
{
    for (gsize i = 0; i < json_array_size(builds); i++) {
        const json_t *other = json_array_get(builds, i);
        const json_t *tests = fl_json_get(other, "tests");

        if (share_configuration(other, build) &&
            fl_json_get_integer(tests, "passed") + fl_json_get_integer(tests, "failed") > 0)
            return TRUE;
    }
    return FALSE;
}

static const char *
find_doubt(const json_t *builds, const json_t *build)
{
    if (!fl_json_get_boolean(build, "classified") || fl_json_get_boolean(build, "pending"))
        return "It is not classified yet.";
    if (fl_json_get_boolean(build, "voided"))
        return "It was voided.";
    if (fl_json_get_boolean(build, "stopped"))
        return "Its run was stopped before every test had ended.";
    if (fl_json_get_boolean(build, "outage"))
        return "An outage took most of its tests.";
    return has_run_tests(builds, build) ? NULL : "No test ran.";
}

void
fl_judgement_add_builds(json_t *self, const json_t *builds)
{
    json_t *tests = json_object_get(self, "tests");
    json_t *build = NULL;
    gsize i = 0;

    json_array_foreach (builds, i, build) {
        const char *doubt = find_doubt(builds, build);
        const char *key = NULL;
        json_t *count = NULL;

        json_object_foreach (fl_json_get(build, "tests"), key, count)
            fl_json_add(tests, key, json_integer_value(count));
        fl_json_add(tests, "untested", fl_json_get_integer(build, "untested"));
        json_array_append(json_object_get(self, "builds"), build);
        if (doubt != NULL)
            fl_judgement_add_doubt(self, build, doubt);
    }
    if (json_array_size(builds) == 0)
        fl_judgement_add_doubt(self, NULL, "There are no results.");
}

void
fl_judgement_check_causes(json_t *self, const json_t *build, const json_t *items)
{
    if (json_array_size(items) == 0 &&
        (fl_json_get_integer(fl_json_get(build, "tests"), "failed") > 0 ||
         fl_json_get_integer(build, "build_errors") > 0))
        fl_judgement_add_doubt(self, build, "Its failures have no cause.");
}

/* Results that ctest also submitted, without a ChangeId, would vouch for themselves. */
static gboolean
is_own_witness(const json_t *build, const json_t *cause)
{
    const json_t *incident = fl_json_get(cause, "incident");
    const json_t *first = fl_json_get(incident, "first_bad");
    g_autofree char *stamp = g_strconcat(fl_json_get_string(first, "stamp"), FL_GATE_MARK, NULL);

    return stamp != NULL && g_str_has_prefix(fl_json_get_string(build, "stamp") ?: "", stamp) &&
           json_equal(fl_json_get(first, "name"), fl_json_get(build, "name")) &&
           json_equal(fl_json_get(first, "site"), fl_json_get(build, "site")) &&
           json_equal(fl_json_get(first, "start"), fl_json_get(build, "start")) &&
           json_equal(fl_json_get(incident, "last_seen"), fl_json_get(build, "start"));
}

void
fl_judgement_add_item(json_t *self, json_t *entries, const json_t *build, json_t *item)
{
    json_t *cause = fl_json_get(item, "cause");
    const char *said = fl_json_get_string(item, "standing") ?: "";
    /* A newer daemon may know more standings. */
    const char *standing = g_strv_contains(fl_standings, said) ? said : "unsure";
    g_autofree char *key = g_strconcat(
        standing, " ", fl_json_get_string(cause, "id") ?: fl_json_get_string(cause, "fingerprint"),
        NULL);
    json_t *entry = json_object_get(entries, key);

    if (entry == NULL) {
        entry = json_pack("{s:O?, s:O?, s:O?, s:i, s:[]}", "cause", cause, "reason",
                          fl_json_get(item, "reason"), "unexcused", fl_json_get(item, "unexcused"),
                          "failure_count", 0, "failures");
        json_object_set_new(entries, key, entry);
        json_array_append(json_object_get(self, standing), entry);
        if (g_str_equal(standing, "branch") && is_own_witness(build, cause))
            fl_judgement_add_doubt(self, build,
                                   "These very results are also stored as a build of the branch, "
                                   "and no later one shows their failure. Void that build.");
    }

    json_t *samples = json_object_get(entry, "failures");
    const json_t *failures = fl_json_get(item, "failures");

    fl_json_add(entry, "failure_count", fl_json_get_integer(item, "failure_count"));
    for (gsize i = 0; i < json_array_size(failures) && json_array_size(samples) < SAMPLE_FAILURES;
         i++)
        json_array_append(samples, json_array_get(failures, i));
}

gboolean
fl_judgement_can_tell_dropped(const json_t *builds, gsize index)
{
    for (gsize i = 0; i < json_array_size(builds); i++) {
        const json_t *build = json_array_get(builds, i);

        if (share_configuration(build, json_array_get(builds, index)) &&
            (i < index || find_doubt(builds, build) != NULL ||
             fl_json_get_integer(build, "build_errors") > 0))
            return FALSE;
    }
    return TRUE;
}

void
fl_judgement_add_dropped(json_t *self, FlStore *store, gint64 project, const json_t *builds,
                         gsize index, const json_t *expected)
{
    const json_t *build = json_array_get(builds, index);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)fl_results_free);
    g_autoptr(json_t) entry =
        json_pack("{s:O, s:{s:i, s:[]}, s:{s:i, s:[]}}", "build", fl_json_get(build, "name"),
                  "removed", "count", 0, "tests", "disabled", "count", 0, "tests");
    gboolean any = FALSE;
    json_t *each = NULL;
    gsize i = 0;

    json_array_foreach (builds, i, each) {
        if (share_configuration(each, build))
            g_ptr_array_add(runs, fl_dup_results(fl_json_get_integer(each, "id"), NULL, store));
    }
    json_array_foreach (expected, i, each) {
        FlDropped dropped =
            fl_dropped_judge(runs, fl_store_find_test(store, project, json_string_value(each)));
        json_t *list = fl_json_get(entry, dropped == FL_DROPPED_REMOVED ? "removed" : "disabled");

        if (dropped == FL_DROPPED_NOT)
            continue;
        any = TRUE;
        fl_json_add(list, "count", 1);
        if (json_array_size(fl_json_get(list, "tests")) < TESTS_NAMED)
            json_array_append(fl_json_get(list, "tests"), each);
    }
    if (any)
        json_array_append(json_object_get(self, "dropped"), entry);
}

static gboolean
has_any(const json_t *self, const char *list)
{
    return json_array_size(json_object_get(self, list)) > 0;
}

static gboolean
is_all_outage(const json_t *builds)
{
    for (gsize i = 0; i < json_array_size(builds); i++) {
        if (!fl_json_get_boolean(json_array_get(builds, i), "outage"))
            return FALSE;
    }
    return TRUE;
}

/* A new failure is an answer whatever else is missing, unless the machine was down. */
void
fl_judgement_conclude(json_t *self, gboolean has_branch)
{
    const json_t *builds = json_object_get(self, "builds");

    if (has_any(self, "unsure"))
        fl_judgement_add_doubt(self, NULL, "Some failures may or may not be this request's.");
    if (has_any(self, "environment"))
        fl_judgement_add_doubt(self, NULL,
                               "Some failures look like the environment's. Run the job again.");
    if (has_any(self, "new") && !has_branch)
        fl_judgement_add_doubt(self, NULL, "There is no build of the branch to compare with.");

    FlGateResult result = has_any(self, "doubts") ? FL_GATE_UNKNOWN : FL_GATE_PASS;

    if (has_any(self, "new") && has_branch && !is_all_outage(builds))
        result = FL_GATE_FAIL;
    fl_json_set(self, "result", json_string(results[result]));
}

FlGateResult
fl_judgement_get_result(const json_t *self)
{
    for (FlGateResult result = FL_GATE_PASS; result < FL_GATE_UNKNOWN; result++) {
        if (g_strcmp0(fl_json_get_string(self, "result"), results[result]) == 0)
            return result;
    }
    return FL_GATE_UNKNOWN;
}
