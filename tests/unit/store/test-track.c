#include "schema/records/track.h"

#define BUILDS 40

/* A build's value is its outcome, or from FIRST_SIGNATURE on a failure with that signature. */
#define FIRST_SIGNATURE 6

static void
append(FlTrack *track, guint32 value)
{
    g_autoptr(GArray) signatures = g_array_new(FALSE, FALSE, sizeof(guint32));

    g_array_append_val(signatures, value);
    if (value >= FIRST_SIGNATURE)
        fl_track_append(track, FL_OUTCOME_FAIL, signatures);
    else
        fl_track_append(track, (FlOutcome)value, NULL);
}

static void
assert_holds(const FlTrack *track, const guint32 *values, guint count)
{
    FlTrackIter iter = {0};

    while (fl_track_next(track, &iter)) {
        guint32 value = iter.n_signatures > 0 ? iter.signatures[0] : iter.outcome;

        g_assert_true(iter.first == 0 || values[iter.first - 1] != value);
        for (guint i = iter.first; i < iter.first + iter.count; i++)
            g_assert_cmpuint(values[i], ==, value);
    }
    g_assert_cmpuint(iter.first + iter.count, ==, count);
}

static void
test_any_edits_give_the_longest_streaks(void)
{
    static const guint32 choices[] = {FL_OUTCOME_PASS, FL_OUTCOME_PASS, FL_OUTCOME_ABSENT, 6, 7};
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

static void
test_recovery_needs_a_pass_after_the_last_failure(void)
{
    g_autoptr(FlTrack) track = fl_track_new(1, NULL, 0);

    append(track, FL_OUTCOME_PASS);
    append(track, 6);
    append(track, FL_OUTCOME_ABSENT);
    g_assert_false(fl_track_has_recovered(track, 6, 5));
    append(track, FL_OUTCOME_PASS);
    append(track, 7);
    g_assert_true(fl_track_has_recovered(track, 6, 5));
    g_assert_false(fl_track_has_recovered(track, 7, 5));
    g_assert_false(fl_track_has_recovered(track, 6, 3));
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/track/any-edits-give-the-longest-streaks",
                    test_any_edits_give_the_longest_streaks);
    g_test_add_func("/track/recovery-needs-a-pass-after-the-last-failure",
                    test_recovery_needs_a_pass_after_the_last_failure);
    return g_test_run();
}
