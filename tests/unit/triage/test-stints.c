#include "classifiers/scorecard/stints.h"

/* Merges A and B in both orders, which must agree. */
static FlStint
merge(FlStint a, FlStint b)
{
    g_autoptr(GArray) one = g_array_new(FALSE, FALSE, sizeof(FlStint));
    g_autoptr(GArray) other = g_array_new(FALSE, FALSE, sizeof(FlStint));

    g_array_append_vals(one, (FlStint[]){a, b}, 2);
    g_array_append_vals(other, (FlStint[]){b, a}, 2);
    fl_stints_merge(one);
    fl_stints_merge(other);
    g_assert_cmpuint(one->len, ==, 1);
    g_assert_cmpuint(other->len, ==, 1);
    g_assert_cmpint(g_array_index(one, FlStint, 0).state, ==,
                    g_array_index(other, FlStint, 0).state);
    return g_array_index(one, FlStint, 0);
}

static void
test_a_branch_that_stopped_does_not_hide_a_fix(void)
{
    FlStint merged = merge((FlStint){1, 5, FL_STATE_FIXED, .on_default = TRUE, .dated = TRUE},
                           (FlStint){3, 4, FL_STATE_STALE});

    g_assert_cmpint(merged.state, ==, FL_STATE_FIXED);
    g_assert_true(merged.dated);
    g_assert_cmpint(merged.end - merged.onset, ==, 4);
}

static void
test_a_fix_on_one_branch_is_none_for_the_project(void)
{
    FlStint fixed = {1, 5, FL_STATE_FIXED};

    g_assert_cmpint(merge(fixed, (FlStint){2, 3, FL_STATE_STALE, .on_default = TRUE}).state, ==,
                    FL_STATE_STALE);
    g_assert_cmpint(merge(fixed, (FlStint){2, 3, FL_STATE_DISABLED}).state, ==, FL_STATE_DISABLED);
    g_assert_true(merge(fixed, (FlStint){2, 3, FL_STATE_FIXED, .doubtful = TRUE}).doubtful);
}

static void
test_an_active_stint_takes_in_all_that_follow(void)
{
    FlStint merged = merge((FlStint){1, 2, FL_STATE_ACTIVE}, (FlStint){7, 9, FL_STATE_FIXED});

    g_assert_cmpint(merged.state, ==, FL_STATE_ACTIVE);
    g_assert_cmpint(merged.onset, ==, 1);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stints/stopped-branch", test_a_branch_that_stopped_does_not_hide_a_fix);
    g_test_add_func("/stints/one-branch", test_a_fix_on_one_branch_is_none_for_the_project);
    g_test_add_func("/stints/active", test_an_active_stint_takes_in_all_that_follow);
    return g_test_run();
}
