#include "classifiers/slowdowns/votes.h"

/* Among so many witnesses one is often wrong, so it takes two of them to clear a commit. */
#define MANY_WITNESSES 6

gboolean
fl_votes_has_commits(const FlRise *rise)
{
    return rise->good_line > 0 && rise->first_line > rise->good_line && !rise->reconfigured;
}

/* How many of BALLOTS (of FlLines) allow that the commit at LINE did it. */
static guint
count_votes(const GArray *ballots, gint64 line)
{
    guint votes = 0;

    for (guint i = 0; i < ballots->len; i++) {
        const FlLines *ballot = &g_array_index(ballots, FlLines, i);

        votes += ballot->good < line && line <= ballot->bad;
    }
    return votes;
}

/* The first commit of a ballot, or with an odd INDEX the last. */
static gint64
get_bound(const GArray *ballots, guint index)
{
    const FlLines *ballot = &g_array_index(ballots, FlLines, index / 2);

    return index % 2 == 0 ? ballot->good + 1 : ballot->bad;
}

/* With CAUTIOUS, a commit that has one vote less than the best may be among the winners. */
static FlLines
find_winners(const GArray *ballots, gboolean cautious)
{
    g_autofree guint *votes = g_new(guint, 2 * ballots->len);
    FlLines winners = {ballots->len > 0 ? G_MAXINT64 : 0};
    guint most = 0;

    for (guint i = 0; i < 2 * ballots->len; i++) {
        votes[i] = count_votes(ballots, get_bound(ballots, i));
        most = MAX(most, votes[i]);
    }
    for (guint i = 0; i < 2 * ballots->len; i++) {
        if (votes[i] + (cautious && most >= MANY_WITNESSES) < most)
            continue;
        winners.good = MIN(winners.good, get_bound(ballots, i) - 1);
        winners.bad = MAX(winners.bad, get_bound(ballots, i));
    }
    return winners;
}

FlLines
fl_votes_find_possible(const GArray *rises)
{
    g_autoptr(GArray) ballots = g_array_new(FALSE, FALSE, sizeof(FlLines));

    for (guint i = 0; i < rises->len; i++) {
        const FlRise *rise = &g_array_index(rises, FlRise, i);
        FlLines ballot = {rise->good_line, rise->first_line};

        if (fl_votes_has_commits(rise))
            g_array_append_val(ballots, ballot);
    }
    return find_winners(ballots, TRUE);
}

FlLines
fl_votes_find_likeliest(const GArray *rises)
{
    g_autoptr(GArray) ballots = g_array_new(FALSE, FALSE, sizeof(FlLines));

    for (guint i = 0; i < rises->len; i++) {
        const FlRise *rise = &g_array_index(rises, FlRise, i);

        if (fl_votes_has_commits(rise) && rise->likeliest.good > 0 &&
            rise->likeliest.bad > rise->likeliest.good)
            g_array_append_val(ballots, rise->likeliest);
    }
    return find_winners(ballots, FALSE);
}
