#include "classifiers/log/cases.h"

#include <string.h>

#define RUN(name) "[ RUN      ] " name "\n"
#define OK(name) "[       OK ] " name " (1 ms)\n"
#define SKIPPED(name) "[  SKIPPED ] " name " (1 ms)\n"
#define FAILED(name) "[  FAILED  ] " name " (1 ms)\n"
#define SUMMARY "[==========] 3 tests from 1 test suite ran. (3 ms total)\n"
#define CUT                                                                                        \
    "The rest of the test output was removed since it exceeds the threshold of 1024 bytes.\n"

static const char *
list(const char *text)
{
    g_autoptr(GBytes) log = g_bytes_new_static(text, strlen(text));
    g_autofree char *cases = fl_cases_dup_list(log);

    return g_intern_string(cases);
}

static void
test_cases_are_listed_by_name(void)
{
    g_assert_cmpstr(list(RUN("A.ok") OK("A.ok") RUN("A.skip") SKIPPED("A.skip") RUN("A.bad") FAILED(
                        "A.bad") SUMMARY "[  FAILED  ] 1 test, listed below:\n[  FAILED  ] A.bad"),
                    ==, "FA.bad\nPA.ok\nSA.skip\n*");
    g_assert_cmpstr(list(RUN("A.ok") OK("A.ok") RUN("A.crash") "Aborted\n"), ==,
                    "BA.crash\nPA.ok\n");
    g_assert_null(list("[rank 0] all is well\n"));
    g_assert_null(list(""));
}

static void
test_a_teuchos_pass_belongs_to_the_open_case(void)
{
    g_assert_cmpstr(
        list("0. A_a_UnitTest ... [Passed] (0.1 sec)\n"
             "1. A_b_UnitTest ... \nnoise\n [Passed] (1 sec)\n"
             "2. A_c_UnitTest ... \n [FAILED]  (0.2 sec) A_c_UnitTest\n [Passed] (1 sec)\n"
             "Summary: total = 3, run = 3, passed = 2, failed = 1\n"),
        ==, "PA_a_UnitTest\nPA_b_UnitTest\nFA_c_UnitTest\n*");
}

static void
test_colours_and_line_ends_change_nothing(void)
{
    g_assert_cmpstr(
        list("\033[0;32m[ RUN      ] \033[mA.ok\r\n\033[0;32m[       OK ] \033[mA.ok (1 ms)\r\n"
             "\033[0;32m[==========] \033[m1 test from 1 test suite ran.\r\n"),
        ==, "PA.ok\n*");
}

static void
test_a_failure_on_one_rank_stands(void)
{
    g_assert_cmpstr(list(RUN("A.a") FAILED("A.a") RUN("A.a") OK("A.a")), ==, "FA.a\n");
    g_assert_cmpstr(list(RUN("A.a") OK("A.a") RUN("A.a") SKIPPED("A.a")), ==, "PA.a\n");
}

static void
test_a_list_is_complete_only_if_the_log_is(void)
{
    g_assert_cmpstr(list(RUN("A.a") OK("A.a") CUT SUMMARY), ==, "PA.a\n");
    g_assert_null(list(CUT SUMMARY));
    g_assert_cmpstr(list("[==========] 0 tests from 0 test suites ran.\n"), ==, "*");
    /* The second program of the test crashed before it came to its other cases. */
    g_assert_cmpstr(list(RUN("A.a") OK("A.a") SUMMARY RUN("B.a")), ==, "PA.a\nBB.a\n");
    g_assert_cmpstr(list(OK("A.a") SUMMARY RUN("B.a") OK("B.a") SUMMARY), ==, "PA.a\nPB.a\n*");
}

static void
test_a_case_is_off_only_if_skipped_or_missing_from_a_complete_list(void)
{
    const char *complete = "FA.bad\nBA.begun\nPA.ok\nSA.skip\n*";

    g_assert_cmpint(fl_cases_get_status(complete, "A.ok"), ==, FL_CASE_PASSED);
    g_assert_cmpint(fl_cases_get_status(complete, "A.bad"), ==, FL_CASE_FAILED);
    g_assert_cmpint(fl_cases_get_status(complete, "A.begun"), ==, FL_CASE_UNKNOWN);
    g_assert_cmpint(fl_cases_get_status(complete, "A.skip"), ==, FL_CASE_OFF);
    g_assert_cmpint(fl_cases_get_status(complete, "A.o"), ==, FL_CASE_OFF);
    g_assert_cmpint(fl_cases_get_status("PA.ok\n", "A.okay"), ==, FL_CASE_UNKNOWN);
    g_assert_cmpint(fl_cases_get_status(NULL, "A.ok"), ==, FL_CASE_UNKNOWN);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cases/cases-are-listed-by-name", test_cases_are_listed_by_name);
    g_test_add_func("/cases/a-teuchos-pass-belongs-to-the-open-case",
                    test_a_teuchos_pass_belongs_to_the_open_case);
    g_test_add_func("/cases/colours-and-line-ends-change-nothing",
                    test_colours_and_line_ends_change_nothing);
    g_test_add_func("/cases/a-failure-on-one-rank-stands", test_a_failure_on_one_rank_stands);
    g_test_add_func("/cases/a-list-is-complete-only-if-the-log-is",
                    test_a_list_is_complete_only_if_the_log_is);
    g_test_add_func("/cases/a-case-is-off-only-if-skipped-or-missing-from-a-complete-list",
                    test_a_case_is_off_only_if_skipped_or_missing_from_a_complete_list);
    return g_test_run();
}
