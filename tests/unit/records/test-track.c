#include "schema/records/track.h"

#define BUILDS 40

/* A build's value is its outcome, or from FIRST_SIGNATURE on a failure with that signature, plus
 * CASES times the id of its list of cases. */
#define FIRST_SIGNATURE 7
#define CASES 100

static void
append(FlTrack *track, guint32 value)
{
    guint32 shown = value % CASES;

    if (shown >= FIRST_SIGNATURE)
        fl_track_append(track, &(FlRun){FL_OUTCOME_FAIL, value / CASES, 1, &shown});
    else
        fl_track_append(track, &(FlRun){(FlOutcome)shown, value / CASES});
}

static guint32
get_value(FlRun run)
{
    return CASES * run.cases + (run.n_signatures > 0 ? run.signatures[0] : run.outcome);
}

static void
assert_holds(const FlTrack *track, const guint32 *values, guint count)
{
    FlTrackIter iter = {0};

    while (fl_track_next(track, &iter)) {
        guint32 value = get_value(iter.run);

        g_assert_true(iter.first == 0 || values[iter.first - 1] != value);
        for (guint i = iter.first; i < iter.first + iter.count; i++) {
            g_assert_cmpuint(values[i], ==, value);
            g_assert_cmpuint(get_value(fl_track_get_run(track, i)), ==, value);
        }
    }
    g_assert_cmpuint(iter.first + iter.count, ==, count);
    g_assert_cmpint(fl_track_get_run(track, count).outcome, ==, FL_OUTCOME_UNTESTED);
}

static void
test_any_edits_give_the_longest_streaks(void)
{
    static const guint32 choices[] = {FL_OUTCOME_PASS, FL_OUTCOME_PASS, FL_OUTCOME_ABSENT, 7, 8,
                                      CASES,           CASES + 7,       2 * CASES + 7};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GBytes) stored = g_bytes_new(NULL, 0);
    guint32 values[BUILDS] = {0};
    guint count = 0;

    for (int round = 0; round < 500; round++) {
        g_autoptr(FlTrack) track =
            fl_track_new(1, g_bytes_get_data(stored, NULL), g_bytes_get_size(stored));

        assert_holds(track, values, count);
        count = g_rand_int_range(random, 0, (gint32)count + 1);
        fl_track_truncate(track, count);
        for (guint end = g_rand_int_range(random, (gint32)count, BUILDS); count < end; count++) {
            values[count] = choices[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))];
            append(track, values[count]);
        }
        g_bytes_unref(stored);
        stored = fl_track_dup_bytes(track);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/track/any-edits-give-the-longest-streaks",
                    test_any_edits_give_the_longest_streaks);
    return g_test_run();
}
