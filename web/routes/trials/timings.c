#include "web/routes/trials/timings.h"

#include "classifiers/slowdowns/times.h"
#include "schema/facts/tests.h"
#include "schema/facts/trials.h"
#include "schema/read/investigations.h"
#include "web/routes/results.h"

/* They are those of middling length, which are neither all start-up nor slow to repeat. */
#define STANDING_TESTS 3

static int
compare_times(gconstpointer left, gconstpointer right)
{
    const FlTime *a = left;
    const FlTime *b = right;
    gint64 order = a->millis - b->millis ?: a->test - b->test;

    return (order > 0) - (order < 0);
}

json_t *
fl_list_timed_failures(FlStore *store, const char *cause, gint64 build)
{
    json_t *failures = fl_read_shown_failures(store, cause, build);

    if (json_array_size(failures) == 0 || fl_json_get(json_array_get(failures, 0), "test") != NULL)
        return failures;

    g_autoptr(FlResults) results = fl_dup_results(build, NULL, store);
    g_autoptr(GArray) times = fl_times_list(results, FL_STATUS_PASSED);

    json_array_clear(failures);
    g_array_sort(times, compare_times);
    for (guint i = times->len / 2; i < MIN(times->len, times->len / 2 + STANDING_TESTS); i++) {
        g_autofree char *name = NULL;
        g_autofree char *package = NULL;

        fl_store_describe_test(store, g_array_index(times, FlTime, i).test, &name, &package);
        json_array_append_new(failures, json_pack("{s:s?}", "test", name));
    }
    return failures;
}

gint64
fl_get_trial_millis(FlStore *store, const json_t *attempt)
{
    const json_t *tests = json_object_get(json_object_get(attempt, "task"), "tests");
    FlTimedRun run = fl_store_get_timed_run(store, fl_json_get_integer(attempt, "id"), tests);

    return fl_timing_read(&run, (guint)json_array_size(tests));
}
