#include "classifiers/slowdowns/timing.h"

#define END 9

/* Adds a trial of rig 0 at POINT for each of the three times that is not negative. */
static void
add_runs(GArray *timings, guint point, gint64 a, gint64 b, gint64 c)
{
    const gint64 times[] = {a, b, c};

    for (gsize i = 0; i < G_N_ELEMENTS(times) && times[i] >= 0; i++)
        g_array_append_vals(timings, &(FlTiming){point, .millis = times[i]}, 1);
}

static GArray *
time_ends(gint64 good, gint64 bad)
{
    GArray *timings = g_array_new(FALSE, FALSE, sizeof(FlTiming));

    add_runs(timings, END, bad, bad, bad);
    add_runs(timings, FL_POINT_START, good, good, good);
    return timings;
}

static FlAnswer
judge_last(const GArray *timings)
{
    return fl_timing_judge(timings, timings->len - 1, END, NULL);
}

static void
test_a_point_is_judged_by_its_median_beside_the_ends(void)
{
    static const struct {
        gint64 times[3];
        FlAnswer answer;
    } cases[] = {
        {{1000, 1100, 5000}, FL_ANSWER_GOOD},  {{2100, 1900, 1000}, FL_ANSWER_BAD},
        {{1400, 1420, 1410}, FL_ANSWER_SKIP},  {{2000, 2000, 0}, FL_ANSWER_SKIP},
        {{2000, 2000, -1}, FL_ANSWER_AWAITED},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) timings = time_ends(1000, 2000);

        add_runs(timings, 4, cases[i].times[0], cases[i].times[1], cases[i].times[2]);
        g_assert_cmpint(judge_last(timings), ==, cases[i].answer);
    }
}

static void
test_ends_that_are_alike_show_nothing(void)
{
    g_autoptr(GArray) alike = time_ends(1000, 1100);
    g_autoptr(GArray) untimed = time_ends(0, 2000);

    g_assert_cmpint(fl_timing_judge(alike, 0, END, NULL), ==, FL_ANSWER_GOOD);
    g_assert_cmpint(fl_timing_judge(untimed, 0, END, NULL), ==, FL_ANSWER_SKIP);
}

static void
test_each_rig_times_both_ends_for_itself(void)
{
    g_autoptr(GArray) timings = time_ends(1000, 2000);
    gboolean wait = FALSE;

    for (guint run = 0; run < 6; run++) {
        guint point = run == 0 ? END : fl_timing_choose(timings, 1, END, &wait);

        g_assert_cmpuint(point, ==, run < 3 ? END : FL_POINT_START);
        g_array_append_vals(timings, &(FlTiming){point, 1, .millis = run < 3 ? 6000 : 3000}, 1);
    }
    g_assert_cmpint(judge_last(timings), ==, FL_ANSWER_GOOD);
    g_assert_cmpuint(fl_timing_choose(timings, 1, END, &wait), ==, FL_NO_POINT);
    g_assert_false(wait);
}

static void
test_a_trigger_is_timed_again_after_its_parent(void)
{
    g_autoptr(GArray) timings = time_ends(1000, 2000);

    add_runs(timings, END - 1, 1000, 1000, 1000);
    g_assert_false(fl_timing_is_confirmed(timings, END, END - 1));
    add_runs(timings, END, 1000, 1000, 1000);
    g_assert_true(fl_timing_is_confirmed(timings, END, END - 1));
    g_assert_cmpint(fl_timing_judge(timings, 0, END, NULL), ==, FL_ANSWER_GOOD);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/timing/a-point-is-judged-by-its-median-beside-the-ends",
                    test_a_point_is_judged_by_its_median_beside_the_ends);
    g_test_add_func("/timing/ends-that-are-alike-show-nothing",
                    test_ends_that_are_alike_show_nothing);
    g_test_add_func("/timing/each-rig-times-both-ends-for-itself",
                    test_each_rig_times_both_ends_for_itself);
    g_test_add_func("/timing/a-trigger-is-timed-again-after-its-parent",
                    test_a_trigger_is_timed_again_after_its_parent);
    return g_test_run();
}
