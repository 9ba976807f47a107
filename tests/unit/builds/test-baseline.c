#include "classifiers/builds/baseline.h"
#include "tests/unit/builds/parts.h"

#include <string.h>

typedef struct {
    FlRuns runs;
    GArray *builds;
    GStrv texts;
} History;

static FlResults *
dup_results(gint64 build, GArray *tests, gpointer data)
{
    const char *text = ((History *)data)->texts[build - 1];

    return results_new(text + strspn(text, "?!"));
}

/* TEXT has the parts of a build between each two bars, after "?" for a pull request's and "!" for a
 * voided one. A build's id and its start are its position plus 1. */
static History *
history_new(const char *text)
{
    History *self = g_new0(History, 1);

    self->texts = g_strsplit(text, " | ", -1);
    self->builds = g_array_new(FALSE, FALSE, sizeof(FlBuildEntry));
    self->runs = (FlRuns){self->builds, dup_results, self};
    for (gint64 id = 1; self->texts[id - 1] != NULL; id++) {
        const char *one = self->texts[id - 1];
        FlBuildEntry build = {id, id, .on_branch = g_ascii_isalpha(*one), .is_request = *one == '?',
                              .has_results = strstr(one, "test") != NULL};

        g_array_append_val(self->builds, build);
    }
    return self;
}

static void
history_free(History *self)
{
    g_strfreev(self->texts);
    g_array_unref(self->builds);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* For test 1 in the last build. */
static FlBaseline
find(const char *text)
{
    g_autoptr(History) history = history_new(text);

    return fl_baseline_find(&history->runs, history->builds->len - 1, 1);
}

static void
test_it_is_the_last_pass_that_counts(void)
{
    FlBaseline baseline = find("test P1 | build, test P1 | test F1 | test F1");

    g_assert_cmpint(baseline.build, ==, 2);
    g_assert_cmpint(baseline.part, ==, 2);
    g_assert_cmpuint(baseline.digest, ==, 101);
    g_assert_cmpint(find("test P1 | ?test P1 | !test P1 | test F1").build, ==, 1);
    g_assert_cmpint(find("test P1 | test S1 | test p1 | test P2 | test F1").build, ==, 1);
    g_assert_cmpint(find("test P1 | test @1 P1, test @2 F1 | ?test F1").build, ==, 1);
    g_assert_cmpint(find("test F1 | test F1").build, ==, 0);
    g_assert_cmpint(find("test @1 F1, test @2 P1").build, ==, 0);
}

static void
test_a_later_pass_is_none(void)
{
    g_autoptr(History) history = history_new("test P1 | test F1 | test P1");

    g_assert_cmpint(fl_baseline_find(&history->runs, 1, 1).build, ==, 1);
    g_assert_cmpint(fl_baseline_find(&history->runs, 1, 0).build, ==, 0);
}

/* For test 1 in the second build. */
static gboolean
would_be(const char *text)
{
    g_autoptr(History) history = history_new(text);

    return fl_baseline_would_be(&history->runs, 2, 1);
}

static void
test_output_is_worth_fetching_before_a_failure(void)
{
    g_assert_true(would_be("test P1 | test p1 | test F1"));
    g_assert_true(would_be("test P1 | test p1 | ?test P1 | test S1 | test T1"));
    g_assert_false(would_be("test F1 | test p1"));
    g_assert_false(would_be("test F1 | test p1 | test P1 | test F1"));
}

static gboolean
is_first_decided(const char *text)
{
    g_autoptr(History) history = history_new(text);

    return fl_baseline_is_decided(&history->runs, 0);
}

static void
test_two_later_builds_decide(void)
{
    g_assert_true(is_first_decided("test P1 | test P1 | test F1"));
    g_assert_false(is_first_decided("test P1 | test P1 | update | ?test P1 | !test P1"));
    g_assert_true(is_first_decided("?test P1"));
}

static const char *
list_needed_of_first(const char *text)
{
    g_autoptr(History) history = history_new(text);

    return ids_take_text(fl_baseline_list_needed(&history->runs, 0));
}

static void
test_baselines_and_newest_passes_are_needed(void)
{
    g_assert_cmpstr(list_needed_of_first("test P1 P2 P3 F4 p5 | test P1 F2 | test F1 P2"), ==,
                    "2 3");
    g_assert_cmpstr(list_needed_of_first("test P1 P2 | ?test F1 P2 | test P1 P2"), ==, "1");
    g_assert_cmpstr(list_needed_of_first("test P1 P2 | !test P1 | test p2 | test F1 F2"), ==,
                    "1 2");
    g_assert_cmpstr(list_needed_of_first("test P1 | test @1 F1, test @2 P1"), ==, "1");
    g_assert_cmpstr(list_needed_of_first("?test P1 | test F1"), ==, "");
}

/* Thinning must never take the text that a failure is compared with. */
static void
test_every_baseline_of_random_runs_is_needed(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint found = 0;

    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) text = g_string_new("test P1");

        for (int i = 0; i < 12; i++)
            g_string_append_printf(text, " | %.*stest %c1", g_rand_int_range(random, 0, 4) == 0,
                                   g_rand_boolean(random) ? "?" : "!",
                                   "PPpFSN"[g_rand_int_range(random, 0, 6)]);

        g_autoptr(History) history = history_new(text->str);

        for (guint i = 0; i < history->builds->len; i++) {
            if (strpbrk(history->texts[i], "FN") == NULL)
                continue;

            guint position = fl_baseline_find(&history->runs, i, 1).build - 1;

            g_assert_cmpstr(ids_take_text(fl_baseline_list_needed(&history->runs, position)), ==,
                            "1");
            found++;
        }
    }
    g_assert_cmpuint(found, >, 300);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/baseline/it-is-the-last-pass-that-counts",
                    test_it_is_the_last_pass_that_counts);
    g_test_add_func("/baseline/a-later-pass-is-none", test_a_later_pass_is_none);
    g_test_add_func("/baseline/output-is-worth-fetching-before-a-failure",
                    test_output_is_worth_fetching_before_a_failure);
    g_test_add_func("/baseline/two-later-builds-decide", test_two_later_builds_decide);
    g_test_add_func("/baseline/baselines-and-newest-passes-are-needed",
                    test_baselines_and_newest_passes_are_needed);
    g_test_add_func("/baseline/every-baseline-of-random-runs-is-needed",
                    test_every_baseline_of_random_runs_is_needed);
    return g_test_run();
}
