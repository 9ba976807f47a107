#include "classifiers/builds/rhythm.h"

#include <string.h>

#define HOUR ((gint64)3600)
#define DAY (24 * HOUR)

/* Each word is the day of a build, followed by "-" if it has sent nothing but its update, "+" if it
 * only compiled, or "!" if it failed to. Ids count from 1. */
static FlRhythm
measure(const char *days)
{
    g_auto(GStrv) words = g_strsplit(days, " ", -1);
    g_autoptr(GArray) builds = g_array_new(FALSE, FALSE, sizeof(FlBuildEntry));
    FlRhythm rhythm = {0};

    for (char **word = words; *word != NULL; word++) {
        FlBuildEntry build = {builds->len + 1, g_ascii_strtoll(*word, NULL, 10) * DAY,
                              .has_results = strpbrk(*word, "-+") == NULL,
                              .tested = strpbrk(*word, "-+!") == NULL,
                              .built = strchr(*word, '-') == NULL};

        g_array_append_val(builds, build);
    }
    fl_rhythm_measure(&rhythm, builds);
    return rhythm;
}

static void
test_interval_is_the_median_of_recent_gaps(void)
{
    g_assert_cmpint(measure("").interval, <, 0);
    g_assert_cmpint(measure("1 2").interval, <, 0);
    g_assert_cmpint(measure("1 2 3").interval, ==, DAY);
    g_assert_cmpint(measure("1 2 3 4 5 8 9 10").interval, ==, DAY);
    g_assert_cmpint(measure("1 2 3 4 5 6 7 8 9 10 17 24 31 38").interval, ==, DAY);
    g_assert_cmpint(measure("1 2 3 4 5 6 7 8 9 10 17 24 31 38 45").interval, ==, 7 * DAY);
}

static void
test_last_build_is_the_newest_with_results(void)
{
    g_assert_cmpint(measure("").last_build, ==, 0);
    g_assert_cmpint(measure("1 2 3- 4-").last_build, ==, 2);
    g_assert_cmpint(measure("1 2 3- 4-").last_start, ==, 2 * DAY);
    g_assert_cmpint(measure("1 2! 3+").last_build, ==, 2);
    g_assert_cmpint(measure("1- 2-").last_build, ==, 2);
}

static void
test_where_no_test_runs_compiling_is_a_result(void)
{
    g_assert_cmpint(measure("1+ 2! 3+ 4+ 5-").last_build, ==, 4);
    g_assert_cmpint(measure("1+ 2! 3-").last_build, ==, 2);
    /* One that has stopped testing is taken to mean it after ten builds. */
    g_assert_cmpint(measure("1 2+ 3+ 4+ 5+ 6+ 7+ 8+ 9+ 10+").last_build, ==, 1);
    g_assert_cmpint(measure("1 2+ 3+ 4+ 5+ 6+ 7+ 8+ 9+ 10+ 11+").last_build, ==, 11);
}

static const char *
judge(const char *days, gint64 silence)
{
    FlRhythm rhythm = measure(days);

    fl_rhythm_judge(&rhythm, rhythm.last_start + silence);
    if (rhythm.missing)
        return rhythm.stale ? "missing stale" : "missing";
    return rhythm.stale ? "stale" : "";
}

static void
test_silence_is_measured_by_the_interval(void)
{
    g_assert_cmpstr(judge("1 2 3", 36 * HOUR), ==, "");
    g_assert_cmpstr(judge("1 2 3", 36 * HOUR + 1), ==, "missing");
    g_assert_cmpstr(judge("1 2 3", 4 * DAY), ==, "missing");
    g_assert_cmpstr(judge("1 2 3", 4 * DAY + 1), ==, "missing stale");
    g_assert_cmpstr(judge("1 1 1", 36 * HOUR), ==, "");
    g_assert_cmpstr(judge("7 14 21", 10 * DAY), ==, "");
    g_assert_cmpstr(judge("7 14 21", 11 * DAY), ==, "missing");
    g_assert_cmpstr(judge("7 14 21", 22 * DAY), ==, "missing stale");
    g_assert_cmpstr(judge("1", 7 * DAY), ==, "");
    g_assert_cmpstr(judge("1", 7 * DAY + 1), ==, "stale");
    g_assert_cmpstr(judge("", 100 * DAY), ==, "");
}

static void
test_nothing_is_due_on_the_day_after_a_weekend(void)
{
    g_assert_cmpint(fl_rhythm_get_eve(20 * DAY), ==, 19 * DAY);
    g_assert_cmpint(fl_rhythm_get_due_time(20 * DAY, 18 * DAY), ==, 20 * DAY);
    g_assert_cmpint(fl_rhythm_get_due_time(20 * DAY, 17 * DAY), ==, 17 * DAY);
    g_assert_cmpint(fl_rhythm_get_due_time(20 * DAY, 14 * DAY), ==, 14 * DAY);
    g_assert_cmpint(fl_rhythm_get_due_time(20 * DAY, 13 * DAY), ==, 20 * DAY);
    g_assert_cmpint(fl_rhythm_get_due_time(20 * DAY, 0), ==, 20 * DAY);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rhythm/interval-is-the-median-of-recent-gaps",
                    test_interval_is_the_median_of_recent_gaps);
    g_test_add_func("/rhythm/last-build-is-the-newest-with-results",
                    test_last_build_is_the_newest_with_results);
    g_test_add_func("/rhythm/where-no-test-runs-compiling-is-a-result",
                    test_where_no_test_runs_compiling_is_a_result);
    g_test_add_func("/rhythm/silence-is-measured-by-the-interval",
                    test_silence_is_measured_by_the_interval);
    g_test_add_func("/rhythm/nothing-is-due-on-the-day-after-a-weekend",
                    test_nothing_is_due_on_the_day_after_a_weekend);
    return g_test_run();
}
