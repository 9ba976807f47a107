/* An investigation of one cause that a person starts, and whose trials only that person runs. */
#include "schema/conclusions/tasks.h"
#include "schema/decisions/investigations.h"
#include "schema/read/causes.h"
#include "schema/read/failures.h"
#include "schema/read/investigations.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"
#include "web/routes/trials/orders.h"

/* All the trials of a bisection are one rig's. */
#define RIG ""
/* As many commits as an incident's range lists, and more than any search needs. */
#define COMMITS_LIMIT 20000

static gboolean
is_commit(const json_t *commit)
{
    for (gsize i = 0; i < json_array_size(commit); i++)
        if (!fl_is_whole_hash(json_string_value(json_array_get(commit, i))))
            return FALSE;
    return json_array_size(commit) > 0;
}

static gboolean
check_ranges(const json_t *ranges, GError **error)
{
    gsize count = 0;

    for (gsize i = 0; i < json_array_size(ranges); i++) {
        const json_t *range = json_array_get(ranges, i);
        const json_t *commits = json_object_get(range, "commits");
        gboolean sound = fl_json_get_string(range, "repo") != NULL && json_is_array(commits) &&
                         fl_is_whole_hash(fl_json_get_string(range, "good")) &&
                         fl_is_whole_hash(fl_json_get_string(range, "bad"));

        for (gsize j = 0; sound && j < json_array_size(commits); j++)
            sound = is_commit(json_array_get(commits, j));
        if (!sound)
            return fl_fail(
                error, FL_ERROR_INVALID,
                "each of \"ranges\" needs a repo, and whole hashes in good, bad and commits");
        count += json_array_size(commits);
    }
    return count <= COMMITS_LIMIT ||
           fl_fail(error, FL_ERROR_LIMIT, "the range has more than %d commits", COMMITS_LIMIT);
}

/* The one with the call's terms that is to be taken up again, or NULL. One that runs a command
 * starts afresh once it has ended, since whatever was wrong with that may have been mended. */
static const FlInquiry *
find_begun(const FlCall *call, const GPtrArray *inquiries)
{
    for (guint i = inquiries->len; i-- > 0;) {
        const FlInquiry *inquiry = inquiries->pdata[i];

        if (g_strcmp0(inquiry->investigation->terms, fl_json_get_string(call->body, "terms")) != 0)
            continue;
        return inquiry->conclusion.outcome == FL_SEARCH_OPEN ||
                       fl_json_get_boolean(call->body, "by_hand")
                   ? inquiry
                   : NULL;
    }
    return NULL;
}

/* The builds to start from, best first: that of the configuration that the cause's page tells how
 * to reproduce, if it is of the incident. */
static json_t *
list_builds(const FlCall *call)
{
    g_autoptr(json_t) builds = fl_read_first_failing_builds(call->store, call->cause, 0);
    g_autoptr(json_t) row = fl_read_cause_row(call->store, call->cause, NULL, 0);
    g_autoptr(json_t) newest =
        fl_read_failure_row(call->store, fl_json_get_integer(row, "failure"));
    json_t *ordered = json_array();
    json_t *build = NULL;
    gsize i = 0;

    json_array_foreach (builds, i, build) {
        gboolean is_shown = json_equal(json_object_get(build, "configuration"),
                                       json_object_get(newest, "configuration"));

        json_array_insert(ordered, is_shown ? 0 : i, build);
    }
    return ordered;
}

static gboolean
check_plan(const FlQuestion *question, const json_t *plan, const char *only, GError **error)
{
    const json_t *ranges = json_object_get(question->incident, "ranges");
    const json_t *range =
        only != NULL ? fl_json_find(ranges, "repo", only) : json_array_get(ranges, 0);
    g_autoptr(FlCourse) course = plan != NULL ? fl_course_new(plan) : NULL;

    if (course != NULL && fl_course_get_points(course)->len > 1)
        return TRUE;
    return fl_fail(error, FL_ERROR_INVALID,
                   plan == NULL || fl_json_get_string(range, "good") == NULL
                       ? "the cause has no good revision in this repository; give --range GOOD..BAD"
                       : "this repository did not change when the cause appeared; "
                         "to search anyway, give --range GOOD..BAD");
}

/* Returns its id, or 0. */
static gint64
begin(const FlCall *call, const FlQuestion *question, GError **error)
{
    const json_t *ranges = json_object_get(call->body, "ranges");
    const char *only = fl_json_get_string(call->body, "repo");
    gboolean is_patient = question->flaky || !fl_json_get_boolean(call->body, "by_hand");
    const FlBisection asked = {call->cause, call->author, fl_json_get_string(call->body, "terms"),
                               (guint)fl_json_get_integer(call->body, "passes") ?: !is_patient,
                               fl_json_get_boolean(call->body, "reset")};
    g_autoptr(json_t) builds = list_builds(call);
    g_autoptr(json_t) plan = NULL;
    const json_t *build = NULL;

    if (!check_ranges(ranges, error))
        return 0;
    /* A build that reports no revision gives no plan, though another configuration's may. */
    for (gsize i = 0; plan == NULL && i < json_array_size(builds); i++) {
        build = json_array_get(builds, i);
        plan = fl_question_dup_plan(question, build, ranges, only);
    }
    if (!check_plan(question, plan, only, error))
        return 0;
    fl_store_add_task(call->store, FL_TASK_TRIALS, call->project, fl_json_get_integer(build, "id"));
    return fl_store_add_investigation(call->store, fl_json_get_integer(build, "id"), plan, &asked);
}

static gint64
take_up(const FlCall *call, const FlInvestigation *begun)
{
    guint passes = (guint)fl_json_get_integer(call->body, "passes");

    if (passes != 0 && passes != begun->passes) {
        fl_store_set_passes(call->store, begun->id, passes);
        fl_store_add_task(call->store, FL_TASK_TRIALS, call->project, begun->build);
    }
    return begun->id;
}

static FlQuestion *
dup_question(FlStore *store, const char *cause, GError **error)
{
    FlQuestion *question = fl_question_new(store, cause, 0);

    if (question == NULL)
        fl_fail(error, FL_ERROR_INVALID, "no followed branch shows this cause, so it has no range");
    return question;
}

json_t *
fl_answer_bisection(const FlCall *call, GError **error)
{
    g_autoptr(FlQuestion) question = dup_question(call->store, call->cause, error);

    if (question == NULL)
        return NULL;

    g_autoptr(GPtrArray) inquiries = fl_inquiries_list(question);
    const FlInquiry *begun =
        fl_json_get_boolean(call->body, "reset") ? NULL : find_begun(call, inquiries);

    if (begun == NULL && fl_json_get_boolean(call->body, "begun")) {
        fl_fail(error, FL_ERROR_INVALID, "no answer is awaited; run without one to begin");
        return NULL;
    }

    gint64 id = begun != NULL ? take_up(call, begun->investigation) : begin(call, question, error);

    return id != 0 ? json_pack("{s:I}", "id", (json_int_t)id) : NULL;
}

/* The point that a person has tested: that of the call's commit, or else the one named last. */
static guint
find_named_point(const FlCall *call, const FlInquiry *inquiry, GError **error)
{
    const char *commit = fl_json_get_string(call->body, "commit");
    g_autofree char *last = fl_store_dup_leased_point(call->store, call->id, 0);
    guint point = *commit != '\0' ? fl_course_find_commit(inquiry->course, commit)
                                  : fl_course_find_key(inquiry->course, last);

    if (point == FL_NO_POINT)
        fl_fail(error, FL_ERROR_INVALID,
                "no answer for %s is awaited; run without one to see which is",
                *commit != '\0' ? commit : "any commit");
    return point;
}

json_t *
fl_answer_bisection_trial(const FlCall *call, GError **error)
{
    g_autoptr(FlInvestigation) bisection = fl_store_dup_investigation(call->store, call->id);
    g_autofree char *cause = bisection ? fl_read_todays_id(call->store, bisection->cause) : NULL;
    g_autoptr(FlQuestion) question = dup_question(call->store, cause, error);
    g_autoptr(FlInquiry) inquiry = question != NULL ? fl_inquiry_new(question, call->id) : NULL;
    gboolean wait = TRUE;
    guint point = FL_NO_POINT;

    if (inquiry == NULL)
        return NULL;
    if (fl_json_get_string(call->body, "commit") != NULL) {
        point = find_named_point(call, inquiry, error);
        if (point == FL_NO_POINT)
            return NULL;
    } else if (!fl_order_must_wait(call)) {
        point = fl_inquiry_choose(inquiry, RIG, fl_order_find_built(call, inquiry), &wait);
    }

    g_autoptr(json_t) task = fl_dup_task(inquiry->failures);
    json_t *investigation = fl_inquiry_describe(inquiry);

    fl_json_set(investigation, "trials", fl_read_trials(call->store, call->id, cause));
    return json_pack("{s:o?, s:b, s:o}", "trial",
                     point != FL_NO_POINT ? fl_order_give(call, inquiry, point, RIG, task) : NULL,
                     "wait", wait, "investigation", investigation);
}
