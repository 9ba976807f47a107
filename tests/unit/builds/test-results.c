#include "tests/unit/builds/parts.h"

static void
test_the_worst_attempt_of_a_part_counts(void)
{
    g_autoptr(FlResults) results = results_new("test P1 T1 F1 S2 P2");

    g_assert_cmpint(fl_results_get(results, 1)->attempt.status, ==, FL_STATUS_TIMEOUT);
    g_assert_cmpuint(fl_results_get(results, 1)->attempts, ==, 3);
    g_assert_false(fl_results_get(results, 1)->retried);
    g_assert_cmpint(fl_results_get(results, 2)->attempt.status, ==, FL_STATUS_PASSED);
    g_assert_cmpuint(fl_results_get(results, 2)->attempt.digest, ==, 102);
    g_assert_null(fl_results_get(results, 3));
}

static void
test_a_later_part_takes_over_the_tests_that_it_has(void)
{
    g_autoptr(FlResults) results = results_new("test @1 F1 P2 F3 S4, test @2 P1 F2 P4");

    g_assert_cmpint(fl_results_get(results, 1)->attempt.status, ==, FL_STATUS_PASSED);
    g_assert_true(fl_results_get(results, 1)->retried);
    g_assert_cmpint(fl_results_get(results, 2)->attempt.status, ==, FL_STATUS_FAILED);
    g_assert_false(fl_results_get(results, 4)->retried);
    g_assert_false(fl_results_count_part(results, 1, 1));
    g_assert_true(fl_results_count_part(results, 2, 2));
    g_assert_true(fl_results_count_part(results, 3, 1));
    g_assert_false(fl_results_count_part(results, 5, 1));
    g_assert_cmpuint(results->passed, ==, 2);
    g_assert_cmpuint(results->failed, ==, 2);
    g_assert_cmpuint(results->not_run, ==, 0);
}

static void
test_a_memory_check_adds_to_no_count(void)
{
    g_autoptr(FlResults) results = results_new("test P1 F2 T3 N4 S5 D6, memcheck F7");

    g_assert_cmpuint(results->passed, ==, 1);
    g_assert_cmpuint(results->failed, ==, 2);
    g_assert_cmpuint(results->not_run, ==, 3);
    g_assert_nonnull(fl_results_get(results, 7));
}

static void
test_errors_count_in_live_steps_only(void)
{
    g_autoptr(FlResults) results = results_new("build @1 failed, configure @2, build @3 failed");

    g_assert_false(fl_results_count_part(results, 0, 1));
    g_assert_true(fl_results_count_part(results, 0, 3));
    g_assert_false(fl_results_count_part(results, 0, 4));
}

static gint64
get_oldest(const char *text)
{
    g_autoptr(FlResults) results = results_new(text);

    return results->oldest;
}

static void
test_oldest_is_of_the_results_that_count(void)
{
    g_assert_cmpint(get_oldest("update @5, test @10 F1 P2, test @20 P1"), ==, 10);
    g_assert_cmpint(get_oldest("test @10 F1, test @20 P1"), ==, 20);
    g_assert_cmpint(get_oldest("test @10 P1, test @20 pulled P2"), ==, 10);
    g_assert_cmpint(get_oldest("test @10 P1, test P2"), ==, 10);
    g_assert_cmpint(get_oldest("test P1"), ==, 0);
}

static const char *
list_vanished(const char *before_text, const char *now_text)
{
    g_autoptr(FlResults) before = results_new(before_text);
    g_autoptr(FlResults) now = results_new(now_text);

    return ids_take_text(fl_results_list_vanished(now, before));
}

static void
test_vanished_tests_are_missed_among_others_that_ran(void)
{
    g_assert_cmpstr(list_vanished("test P1 F2 P3 P4, memcheck F5", "test D3 P4"), ==, "1 2");
    g_assert_cmpstr(list_vanished("test P1", "build failed"), ==, "");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/results/the-worst-attempt-of-a-part-counts",
                    test_the_worst_attempt_of_a_part_counts);
    g_test_add_func("/results/a-later-part-takes-over-the-tests-that-it-has",
                    test_a_later_part_takes_over_the_tests_that_it_has);
    g_test_add_func("/results/a-memory-check-adds-to-no-count",
                    test_a_memory_check_adds_to_no_count);
    g_test_add_func("/results/errors-count-in-live-steps-only",
                    test_errors_count_in_live_steps_only);
    g_test_add_func("/results/oldest-is-of-the-results-that-count",
                    test_oldest_is_of_the_results_that_count);
    g_test_add_func("/results/vanished-tests-are-missed-among-others-that-ran",
                    test_vanished_tests_are_missed_among_others_that_ran);
    return g_test_run();
}
