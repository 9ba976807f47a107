/* A test's run times in each configuration, with its steps and its limit: what a plot needs. */
#include "classifiers/slowdowns/times.h"
#include "classifiers/slowdowns/limits.h"
#include "schema/conclusions/laps.h"
#include "schema/facts/limits.h"
#include "schema/facts/results.h"
#include "schema/facts/settings.h"
#include "schema/facts/tests.h"
#include "schema/read/times.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"
#include "web/routes/results.h"

/* Two months of nights. */
#define SHOWN_LAPS 60
/* A cause's own step is shown, however old, with so many laps before it and this many in all. */
#define LAPS_BEFORE_STEP 20
#define MOST_LAPS 240

typedef struct {
    const FlCall *call;
    gint64 test;
    gint64 configuration;
} Plot;

static double
to_seconds(gint64 millis)
{
    return (double)millis / 1000;
}

/* NULL if LAP has no time of the test. */
static json_t *
describe_run(const Plot *plot, const FlLap *lap)
{
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(gint64));
    FlStatus status = FL_STATUS_PASSED;
    gint64 millis = lap->total;

    if (plot->test != FL_WHOLE_SUITE) {
        g_autoptr(FlResults) results = fl_dup_results(
            lap->build, g_array_append_vals(tests, &plot->test, 1), plot->call->store);
        const FlWinner *winner = fl_results_get(results, plot->test);

        status = winner != NULL ? winner->attempt.status : status;
        millis = winner != NULL && status >= FL_STATUS_PASSED && status != FL_STATUS_NOT_RUN
                     ? fl_times_get(results, winner, status)
                     : 0;
    }
    return millis == 0 ? NULL
                       : json_pack("{s:I, s:I, s:f, s:s}", "build_id", (json_int_t)lap->build,
                                   "start", (json_int_t)lap->start, "seconds", to_seconds(millis),
                                   "status", fl_status_to_string(status));
}

/* RUNS are those up to NEWEST. */
static json_t *
describe_limit(const Plot *plot, const FlLap *newest, const json_t *runs)
{
    FlStore *store = plot->call->store;
    g_autoptr(GArray) stated =
        fl_store_list_stated_limits(store, plot->call->project, newest->build);
    g_autoptr(GPtrArray) settings = fl_store_list_settings(store, newest->settings);
    double longest = 0;

    for (gsize age = 1; age <= MIN(json_array_size(runs), FL_TIMESHEET_LAPS); age++) {
        const json_t *run = json_array_get(runs, json_array_size(runs) - age);

        if (g_str_equal(fl_json_get_string(run, "status"), "passed"))
            longest = MAX(longest, json_real_value(json_object_get(run, "seconds")));
    }
    fl_times_sort(stated);

    FlLimits limits = fl_limits_gather(stated, newest->timeouts, fl_limits_read_setting(settings));
    FlLimit limit = fl_limits_find(&limits, plot->test, longest);

    return limit.source == FL_LIMIT_NONE || plot->test == FL_WHOLE_SUITE
               ? NULL
               : json_pack("{s:f, s:s}", "seconds", to_seconds(limit.millis), "source",
                           fl_limit_source_to_string(limit.source));
}

/* Moves *FIRST back to a lap before the step of the call's cause. */
static json_t *
list_steps(const Plot *plot, gint64 *first)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(64);
    g_autoptr(GArray) steps =
        fl_read_steps(plot->call->store, plot->configuration, plot->test, strings);
    json_t *list = json_array();

    for (guint i = 0; i < steps->len; i++) {
        const FlShownStep *step = &g_array_index(steps, FlShownStep, i);

        if (g_strcmp0(step->cause, fl_call_get_string(plot->call, "cause")) == 0)
            *first = MIN(*first, step->rise.first - LAPS_BEFORE_STEP);
        json_array_append_new(list,
                              json_pack("{s:s, s:I, s:o, s:f, s:f}", "cause", step->cause,
                                        "first_build", (json_int_t)step->first_build, "back_build",
                                        fl_json_id(step->back_build), "usual_seconds",
                                        to_seconds(step->rise.usual), "factor",
                                        (double)step->rise.factor / FL_FACTOR_UNIT));
    }
    return list;
}

/* ROW is one of fl_read_timed_configurations(). */
static void
complete_row(const FlCall *call, gint64 test, json_t *row)
{
    const Plot plot = {call, test, fl_json_get_integer(row, "configuration")};
    gint64 newest = fl_json_get_integer(row, "laps");
    gint64 first = newest + 1 - SHOWN_LAPS;
    json_t *runs = json_array();

    json_object_del(row, "laps");
    fl_json_set(row, "steps", list_steps(&plot, &first));

    g_autoptr(GArray) laps = fl_store_list_laps(call->store, plot.configuration, first,
                                                MIN(newest, first + MOST_LAPS - 1));

    for (guint i = 0; i < laps->len; i++)
        json_array_append_new(runs, describe_run(&plot, &g_array_index(laps, FlLap, i)));
    fl_json_set(row, "limit",
                describe_limit(&plot, &g_array_index(laps, FlLap, laps->len - 1), runs));
    fl_json_set(row, "runs", runs);
}

static gboolean
has_run(FlStore *store, gint64 configuration, gint64 test)
{
    g_autoptr(GArray) builds = fl_store_list_lap_builds(store, configuration);

    for (guint age = 1; age <= MIN(builds->len, SHOWN_LAPS); age++) {
        if (fl_store_has_result(store, g_array_index(builds, gint64, builds->len - age), test))
            return TRUE;
    }
    return FALSE;
}

json_t *
fl_answer_times(const FlCall *call, GError **error)
{
    const char *name = fl_call_get_string(call, "test");
    gint64 test = name != NULL ? fl_store_find_test(call->store, call->project, name) : 0;

    if (name != NULL && test == 0) {
        fl_fail(error, FL_ERROR_NOT_FOUND, "there is no test \"%s\"", name);
        return NULL;
    }

    g_autoptr(json_t) all = fl_read_timed_configurations(call, test);
    json_t *row = NULL;
    gsize i = 0;

    for (i = json_array_size(all); i-- > 0;) {
        if (!has_run(call->store, fl_json_get_integer(json_array_get(all, i), "configuration"),
                     test))
            json_array_remove(all, i);
    }

    json_t *page = fl_call_cut_page(call, all);

    json_array_foreach (json_object_get(page, "items"), i, row)
        complete_row(call, test, row);
    return page;
}
