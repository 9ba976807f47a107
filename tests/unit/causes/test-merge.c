/* The history of a cause into which another was merged. */
#include "classifiers/branches/combine.h"
#include "classifiers/causes/merge.h"

/* One incident, which is fixed unless ENDED is 0. */
static FlAnalysis *
new_history(const char *branch, gint64 onset, gint64 ended, gboolean flaky)
{
    FlAnalysis *analysis = fl_analysis_new();
    FlIncident *incident = fl_incident_new();

    analysis->state = incident->state = ended != 0 ? FL_STATE_FIXED : FL_STATE_ACTIVE;
    analysis->flaky = flaky;
    incident->first_bad = (FlMilestone){onset, onset};
    incident->last_seen = ended != 0 ? ended - 1 : 99;
    incident->ended = ended;
    g_ptr_array_add(analysis->incidents, incident);
    fl_combine_label(analysis, branch);
    return analysis;
}

/* Takes both over, and gives each branch with its state and its incidents, the leading one first.
 */
static void
assert_merge(FlAnalysis *target, FlAnalysis *other, const char *expected)
{
    g_autoptr(FlAnalysis) whole = target;
    g_autoptr(FlAnalysis) part = other;
    g_autoptr(GHashTable) grown = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    guint branch = 0;

    fl_merge_histories(whole, part, grown);
    for (guint i = 0; i < whole->incidents->len; i++) {
        const FlIncident *incident = whole->incidents->pdata[i];
        const FlBranchState *state = &g_array_index(whole->branches, FlBranchState, branch);

        if (branch < whole->branches->len && state->incident == i) {
            g_string_append_printf(text, " %s %s%s:", state->branch,
                                   fl_state_to_string(state->state), state->flaky ? " flaky" : "");
            branch++;
        }
        g_string_append_printf(text, " %s%d-%d", incident->regression ? "again " : "",
                               (int)incident->first_bad.start, (int)incident->ended);
    }
    g_assert_cmpstr(text->str + 1, ==, expected);
    g_assert_cmpint(whole->state, ==, g_array_index(whole->branches, FlBranchState, 0).state);
}

static void
test_overlap_lengthens_the_incident(void)
{
    assert_merge(new_history("a", 5, 8, FALSE), new_history("a", 2, 9, FALSE), "a fixed: 5-9");
    assert_merge(new_history("a", 5, 9, FALSE), new_history("a", 6, 7, FALSE), "a fixed: 5-9");
    assert_merge(new_history("a", 5, 8, FALSE), new_history("a", 6, 0, FALSE), "a active: 5-0");
}

static void
test_other_times_are_other_incidents(void)
{
    assert_merge(new_history("a", 5, 0, FALSE), new_history("a", 1, 3, FALSE), "a active: 5-0 1-3");
    assert_merge(new_history("a", 1, 3, FALSE), new_history("a", 5, 0, FALSE),
                 "a active: again 5-0 1-3");
}

static void
test_branch_leads_only_if_it_is_worse_off(void)
{
    assert_merge(new_history("b", 5, 0, FALSE), new_history("a", 1, 0, FALSE),
                 "b active: 5-0 a active: 1-0");
    assert_merge(new_history("a", 5, 8, FALSE), new_history("b", 6, 0, FALSE),
                 "b active: 6-0 a fixed: 5-8");
}

static void
test_steady_failure_is_not_taken_for_chance(void)
{
    assert_merge(new_history("a", 5, 0, TRUE), new_history("a", 6, 0, FALSE), "a active: 5-0");
    assert_merge(new_history("a", 5, 0, FALSE), new_history("a", 6, 0, TRUE), "a active: 5-0");
    assert_merge(new_history("a", 5, 0, TRUE), new_history("a", 6, 7, FALSE),
                 "a active flaky: 5-0");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/merge/overlap", test_overlap_lengthens_the_incident);
    g_test_add_func("/merge/other-times", test_other_times_are_other_incidents);
    g_test_add_func("/merge/branches", test_branch_leads_only_if_it_is_worse_off);
    g_test_add_func("/merge/steady", test_steady_failure_is_not_taken_for_chance);
    return g_test_run();
}
