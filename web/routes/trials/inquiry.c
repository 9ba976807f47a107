#include "web/routes/trials/inquiry.h"

#include "schema/decisions/investigations.h"
#include "schema/read/investigations.h"
#include "schema/read/ranges.h"
#include "web/routes/trials/timings.h"

GStrv
fl_inquiry_dup_tests(const FlInquiry *self, const json_t *task)
{
    g_auto(GStrv) asked = fl_json_dup_strv(json_object_get(task, "tests"), NULL);
    g_autoptr(GStrvBuilder) tests = g_strv_builder_new();

    for (char **test = asked; *test != NULL; test++)
        if (fl_json_find(self->failures, "test", *test) != NULL)
            g_strv_builder_add(tests, *test);
    return g_strv_builder_end(tests);
}

/* A trial is about every cause that what it asked for would show, whichever it was made for. */
static gboolean
is_about_cause(const FlInquiry *self, const json_t *task)
{
    g_autoptr(json_t) own = fl_dup_task(self->failures);
    const json_t *targets = json_object_get(task, "targets");
    const char *target = json_string_value(json_array_get(json_object_get(own, "targets"), 0));

    if (json_array_size(self->failures) == 0 ||
        !json_equal(json_object_get(own, "step"), json_object_get(task, "step")))
        return FALSE;
    /* A warning shows only if its file is compiled again, or the output of a pass is printed. */
    if (self->question->warns &&
        !json_equal(json_object_get(own, "warning"), json_object_get(task, "warning")))
        return FALSE;
    /* Times can be compared only if they are of the same tests. */
    if (self->question->timed)
        return json_equal(json_object_get(own, "tests"), json_object_get(task, "tests"));
    if (json_array_size(json_object_get(own, "tests")) == 0)
        return json_array_size(targets) == 0 || (target != NULL && fl_json_holds(targets, target));

    g_auto(GStrv) tests = fl_inquiry_dup_tests(self, task);

    return tests[0] != NULL;
}

static guint
get_rig(const FlInquiry *self, const char *name)
{
    const json_t *number = json_object_get(self->rigs, name);

    return (guint)(number != NULL ? json_integer_value(number)
                                  : (gint64)json_object_size(self->rigs));
}

static void
observe(FlInquiry *self, json_t *attempt)
{
    const char *rig = fl_json_get_string(attempt, "rig");
    FlObservation seen = {
        fl_course_find_key(self->course, fl_json_get_string(attempt, "point")), get_rig(self, rig),
        fl_json_get(attempt, "answer") != NULL ? (FlAnswer)fl_json_get_integer(attempt, "answer")
                                               : FL_ANSWER_AWAITED};

    json_array_append(self->attempts, attempt);
    json_object_set_new(self->rigs, rig, json_integer(seen.rig));
    if (self->question->timed && seen.point != FL_NO_POINT &&
        !fl_json_get_boolean(attempt, "said")) {
        g_array_append_vals(self->timings,
                            &(FlTiming){seen.point, seen.rig,
                                        !fl_json_get_boolean(attempt, "answered"),
                                        fl_get_trial_millis(self->question->store, attempt)},
                            1);
        g_array_append_vals(self->timed, &(gint64){fl_json_get_integer(attempt, "id")}, 1);
        return;
    }
    /* What was in the way may have been another cause's test or target. */
    if (seen.answer == FL_ANSWER_SKIP &&
        fl_json_get_boolean(json_object_get(attempt, "task"), "shared"))
        self->alone = TRUE;
    else if (seen.point != FL_NO_POINT)
        g_array_append_val(self->observations, seen);
}

static guint
get_end(const FlInquiry *self)
{
    return fl_course_get_points(self->course)->len - 1;
}

FlAnswer
fl_inquiry_judge_timing(const FlInquiry *self, guint index, char **reason)
{
    return fl_timing_judge(self->timings, index, get_end(self), reason);
}

static void
observe_timings(FlInquiry *self)
{
    for (guint i = 0; i < self->timings->len; i++) {
        const FlTiming *timing = &g_array_index(self->timings, FlTiming, i);
        FlObservation seen = {timing->point, timing->rig, fl_inquiry_judge_timing(self, i, NULL)};

        if (timing->out || seen.answer != FL_ANSWER_AWAITED)
            g_array_append_val(self->observations, seen);
    }
}

/* Takes back a proof by times that has yet to be confirmed. */
static void
doubt_timings(FlInquiry *self)
{
    FlConclusion *found = &self->conclusion;
    const GArray *parents =
        found->point != FL_NO_POINT ? FL_POINT(self->search.points, found->point)->parents : NULL;

    self->recheck = FL_NO_POINT;
    if (self->timings->len == 0 || parents == NULL || parents->len == 0 ||
        fl_timing_is_confirmed(self->timings, found->point, g_array_index(parents, guint, 0)))
        return;
    self->recheck = found->point;
    g_array_append_val(found->left, self->recheck);
    *found = (FlConclusion){FL_SEARCH_OPEN, .point = FL_NO_POINT, .left = found->left};
}

/* By how long the trials took that needed a build, and those that did not. A second is added to
 * each, since no trial is quicker than handing it out. */
static double
measure_build_cost(const json_t *attempts)
{
    double seconds[2] = {0}, count[2] = {0};
    json_t *attempt = NULL;
    gsize i = 0;

    json_array_foreach (attempts, i, attempt) {
        gboolean rebuilt = fl_json_get_boolean(attempt, "rebuilt");

        if (fl_json_get_boolean(attempt, "answered")) {
            seconds[rebuilt] += (double)fl_json_get_integer(attempt, "seconds") + 1;
            count[rebuilt]++;
        }
    }
    if (count[FALSE] == 0 || count[TRUE] == 0)
        return FL_BUILD_COST;
    return MAX(seconds[TRUE] / count[TRUE] / (seconds[FALSE] / count[FALSE]) - 1, 1);
}

FlInquiry *
fl_inquiry_new(const FlQuestion *question, gint64 investigation)
{
    FlStore *store = question->store;
    FlInvestigation *found = fl_store_dup_investigation(store, investigation);

    if (found == NULL)
        return NULL;

    FlInquiry *self = g_new0(FlInquiry, 1);
    g_autoptr(json_t) attempts = fl_read_attempts(store, investigation, question->cause);
    json_t *attempt = NULL;
    gsize i = 0;

    *self = (FlInquiry){
        question, found, fl_course_new(found->plan),
        fl_question_list_failures(question, found->build), json_array(), json_object(),
        g_array_new(FALSE, FALSE, sizeof(FlObservation)),
        g_array_new(FALSE, FALSE, sizeof(FlTiming)), g_array_new(FALSE, FALSE, sizeof(gint64)),
        /* Other tests in the same run would disturb its times. A warning has a task of its own. */
        .alone = question->timed || question->warns};
    json_array_foreach (attempts, i, attempt)
        if (found->cause != NULL || is_about_cause(self, json_object_get(attempt, "task")))
            observe(self, attempt);
    observe_timings(self);
    fl_course_weigh(self->course, question->range, question->suspects);
    self->search = (FlSearch){.points = fl_course_get_points(self->course),
                              .observations = self->observations,
                              .flaky = question->flaky,
                              .rate = question->rate,
                              .passes = found->passes,
                              .build_cost = measure_build_cost(self->attempts)};
    self->conclusion = fl_search_conclude(&self->search);
    doubt_timings(self);
    return self;
}

void
fl_inquiry_free(FlInquiry *self)
{
    fl_conclusion_clear(&self->conclusion);
    g_array_unref(self->observations);
    g_array_unref(self->timings);
    g_array_unref(self->timed);
    json_decref(self->rigs);
    json_decref(self->attempts);
    json_decref(self->failures);
    fl_course_free(self->course);
    fl_investigation_free(self->investigation);
    g_free(self);
}

/* A search goes on when the range narrows, and its culprit stands while the range holds it. One
 * that has not begun for this cause must have its very ends, or its good end might show the cause
 * for another reason. A person knows what to search. */
static gboolean
is_relevant(const FlInquiry *self)
{
    const FlQuestion *question = self->question;

    if (self->investigation->cause != NULL)
        return TRUE;
    if (self->conclusion.outcome == FL_SEARCH_CULPRIT) {
        g_autoptr(json_t) culprit = fl_course_dup_change(self->course, self->conclusion.point);

        return g_hash_table_contains(question->range, fl_json_get_string(culprit, "commit"));
    }
    if (json_array_size(self->attempts) > 0)
        return fl_course_covers(self->course, question->range);
    return fl_question_fits(question, self->investigation->build, self->investigation->plan);
}

GPtrArray *
fl_inquiries_list(const FlQuestion *question)
{
    g_autoptr(GArray) ids =
        fl_read_investigation_ids(question->store, question->cause, question->ordinal);
    GPtrArray *inquiries = g_ptr_array_new_with_free_func((GDestroyNotify)fl_inquiry_free);

    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(FlInquiry) inquiry = fl_inquiry_new(question, g_array_index(ids, gint64, i));

        if (inquiry != NULL && is_relevant(inquiry))
            g_ptr_array_add(inquiries, g_steal_pointer(&inquiry));
    }
    return inquiries;
}

/* The id of the newest, and their number. */
static gint64
find_last_trial(const FlInquiry *self, guint *count)
{
    gint64 last = 0;
    json_t *attempt = NULL;
    gsize i = 0;

    *count = 0;
    json_array_foreach (self->attempts, i, attempt) {
        if (fl_json_get(attempt, "answer") != NULL) {
            last = fl_json_get_integer(attempt, "id");
            ++*count;
        }
    }
    return last;
}

const FlInquiry *
fl_inquiries_find_best(const GPtrArray *inquiries)
{
    const FlInquiry *best = NULL;
    gboolean proven = FALSE;
    gint64 newest = 0;

    for (guint i = 0; i < inquiries->len; i++) {
        const FlInquiry *inquiry = inquiries->pdata[i];
        gboolean proves = inquiry->conclusion.point != FL_NO_POINT;
        gint64 last = find_last_trial(inquiry, &(guint){0});

        if (proves != proven ? proves : last > newest) {
            best = inquiry;
            proven = proves;
            newest = last;
        }
    }
    return best;
}

guint
fl_inquiry_choose(const FlInquiry *self, const char *rig, guint at, gboolean *wait)
{
    guint due = fl_timing_choose(self->timings, get_rig(self, rig), get_end(self), wait);

    if (*wait)
        return due;
    *wait = self->recheck != FL_NO_POINT;
    return *wait ? self->recheck : fl_search_choose(&self->search, get_rig(self, rig), at, wait);
}

gboolean
fl_inquiry_has_tried(const FlInquiry *self, guint point)
{
    for (guint i = 0; i < self->observations->len; i++)
        if (g_array_index(self->observations, FlObservation, i).point == point)
            return TRUE;
    return FALSE;
}

static json_t *
describe_commit(const FlInquiry *self, guint point)
{
    g_autoptr(json_t) change = fl_course_dup_change(self->course, point);

    return fl_read_commit(self->question->store, fl_json_get_string(change, "repo"),
                          fl_json_get_string(change, "commit"));
}

json_t *
fl_inquiry_describe(const FlInquiry *self)
{
    const FlConclusion *found = &self->conclusion;
    const json_t *plan = self->investigation->plan;
    FlSearchOutcome outcome = found->outcome;
    const char *reason = found->reason;
    json_t *commits = json_array();
    guint left = 0, trials = 0;

    if (outcome == FL_SEARCH_ENVIRONMENT && fl_json_get_boolean(plan, "compared")) {
        outcome = FL_SEARCH_INCONCLUSIVE;
        reason = "It also shows with the options of the configuration that passes.";
    }
    for (guint i = 0; i < found->left->len; i++) {
        guint point = g_array_index(found->left, guint, i);

        if (FL_POINT(self->search.points, point)->kind != FL_POINT_OPTION &&
            left++ < FL_LISTED_COMMITS)
            json_array_append_new(commits, describe_commit(self, point));
    }
    find_last_trial(self, &trials);
    return json_pack(
        "{s:s?, s:s?, s:O, s:O, s:o?, s:o?, s:i, s:o, s:i, s:i}", "outcome",
        fl_search_outcome_to_string(outcome), "reason", reason, "site",
        json_object_get(plan, "site"), "configuration", json_object_get(plan, "configuration"),
        "culprit", outcome == FL_SEARCH_CULPRIT ? describe_commit(self, found->point) : NULL,
        "setting",
        outcome == FL_SEARCH_SETTING ? fl_course_dup_change(self->course, found->point) : NULL,
        "left", (int)left, "commits", commits, "trial_count", (int)trials, "passes",
        (int)(self->investigation->passes ?: found->passes));
}
