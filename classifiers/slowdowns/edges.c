#include "classifiers/slowdowns/edges.h"

/* -1 if the configuration has no such build. */
static int
find_position(const FlPair *pair, gint64 build)
{
    int position = (int)pair->configuration->builds->len - 1;

    while (position >= 0 &&
           ((const FlBuild *)pair->configuration->builds->pdata[position])->id != build)
        position--;
    return position;
}

/* EDGES has the two positions of each rise. */
static FlOutcome
judge_run(FlOutcome outcome, int position, const GArray *edges)
{
    gboolean within = FALSE;
    gboolean quick = FALSE;

    for (guint i = 0; i < edges->len; i += 2) {
        int good = g_array_index(edges, int, i);
        int back = g_array_index(edges, int, i + 1);

        within |= position > good && (back < 0 || position < back);
        quick |= position == good || position == back;
    }
    if (outcome == FL_OUTCOME_FAIL)
        return outcome;
    if (quick)
        return FL_OUTCOME_PASS;
    /* Another slowdown of the test hides nothing. */
    if (outcome == FL_OUTCOME_PASS || outcome == FL_OUTCOME_OTHER)
        return within ? FL_OUTCOME_UNTESTED : FL_OUTCOME_PASS;
    return outcome;
}

void
fl_edges_apply(FlPair *pair, const GArray *rises)
{
    g_autoptr(GArray) streaks = g_steal_pointer(&pair->streaks);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(int));
    int position = 0;

    for (guint i = 0; i < rises->len; i++) {
        const FlRiseEdges *rise = &g_array_index(rises, FlRiseEdges, i);
        int positions[] = {find_position(pair, rise->good), find_position(pair, rise->back)};

        g_array_append_vals(edges, positions, G_N_ELEMENTS(positions));
    }
    pair->streaks = g_array_new(FALSE, FALSE, sizeof(FlStreak));
    for (guint i = 0; i < streaks->len; i++) {
        const FlStreak *streak = &g_array_index(streaks, FlStreak, i);

        for (guint j = 0; j < streak->count; j++)
            fl_pair_append(pair, judge_run(streak->outcome, position++, edges), 1);
    }
}
