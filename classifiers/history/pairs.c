#include "classifiers/history/pairs.h"

#include "classifiers/builds/outcomes.h"
#include "classifiers/builds/parts.h"
#include "classifiers/history/absence.h"

/* A package that so many finished builds in a row have left out was turned off. Fewer may have run
 * out of time. */
#define LEFT_OUT_BUILDS 3

static gint64
build_at(const FlPairSource *source, guint position)
{
    return ((const FlBuild *)source->configuration->builds->pdata[position])->id;
}

static gint64
find_member(const FlPairSource *source, const FlTrackIter *streak)
{
    return fl_run_find(&streak->run, (const gint64 *)source->signatures->data,
                       source->signatures->len);
}

static gboolean
is_newest(const FlPairSource *source, const FlTrackIter *streak)
{
    return streak->first + streak->count == source->configuration->builds->len;
}

/* Some configurations test only what has changed, so an earlier gap raises the bar. */
gboolean
fl_pairs_is_turned_off(const FlTrack *track, const FlTrackIter *streak, guint finished)
{
    guint longest_gap = 0;

    for (FlTrackIter gap = {0};
         finished >= LEFT_OUT_BUILDS && fl_track_next(track, &gap) && gap.first < streak->first;) {
        if (gap.run.outcome == FL_OUTCOME_LEFT_OUT && gap.first > 0)
            longest_gap = MAX(longest_gap, gap.count);
    }
    return finished >= LEFT_OUT_BUILDS * (1 + longest_gap);
}

/* A test that fails in another case may still show that this cause's case passes, and one that
 * passes may do so only because the case is off. NAME may be NULL. */
static FlOutcome
judge_by_case(const FlPairSource *source, const FlRun *run, const char *name, FlOutcome otherwise)
{
    FlCaseStatus status = name != NULL && run->cases != 0
                              ? source->get_case_status(run->cases, name, source->data)
                              : FL_CASE_UNKNOWN;

    if (status == FL_CASE_PASSED)
        return FL_OUTCOME_PASS;
    return status == FL_CASE_OFF ? FL_OUTCOME_OFF : otherwise;
}

/* SHOWN: the pair has shown the cause before STREAK. A case that was not there until then is new,
 * and the commit that added it belongs in the range. */
static FlOutcome
judge_streak(const FlPairSource *source, const FlTrack *track, const FlTrackIter *streak,
             const char *name, gboolean shown)
{
    guint finished = streak->count - is_newest(source, streak);

    /* One report hides no other, unless the output is cut: then its track has FL_OUTCOME_OTHER. */
    if (track->lane == FL_FINDING_REPORT && streak->run.n_signatures > 0) {
        if (find_member(source, streak) != 0)
            return FL_OUTCOME_FAIL;
        return streak->run.outcome == FL_OUTCOME_FAIL ? FL_OUTCOME_PASS : FL_OUTCOME_UNTESTED;
    }
    switch (streak->run.outcome) {
    case FL_OUTCOME_FAIL:
        return find_member(source, streak) != 0
                   ? FL_OUTCOME_FAIL
                   : judge_by_case(source, &streak->run, name, FL_OUTCOME_OTHER);
    case FL_OUTCOME_RETRIED:
        return find_member(source, streak) != 0 ? FL_OUTCOME_FAIL : FL_OUTCOME_UNTESTED;
    case FL_OUTCOME_PASS:
        return judge_by_case(source, &streak->run, shown ? name : NULL, FL_OUTCOME_PASS);
    case FL_OUTCOME_LEFT_OUT:
        return fl_pairs_is_turned_off(track, streak, finished) ? FL_OUTCOME_OFF
                                                               : FL_OUTCOME_UNTESTED;
    default:
        return streak->run.outcome;
    }
}

static void
add_test_streaks(const FlPairSource *source, FlPair *pair, const FlTrack *track,
                 const FlTrackIter *last_failure, gboolean has_cases)
{
    g_autofree char *name =
        has_cases ? source->dup_case(build_at(source, last_failure->first), track->test,
                                     find_member(source, last_failure), source->data)
                  : NULL;
    gboolean shown = FALSE;

    for (FlTrackIter streak = {0}; fl_track_next(track, &streak);) {
        FlOutcome outcome = judge_streak(source, track, &streak, name, shown);

        shown |= outcome == FL_OUTCOME_FAIL;
        pair->retried |= outcome == FL_OUTCOME_FAIL && streak.run.outcome == FL_OUTCOME_RETRIED;
        fl_pair_append(pair, outcome, streak.count);
    }
    fl_absence_weigh(pair);
}

/* An error's history is that of its own step in its own subproject, whatever the others did. */
static void
add_step_streaks(const FlPairSource *source, FlPair *pair, const FlTrack *track,
                 const FlTrackIter *last_failure)
{
    gint64 failed = build_at(source, last_failure->first + last_failure->count - 1);
    g_autofree char *subproject = NULL;
    gint64 part =
        source->find_step(failed, find_member(source, last_failure), &subproject, source->data);
    g_autoptr(GPtrArray) failed_parts = source->list_parts(failed, source->data);
    FlStep step = fl_outcome_describe_step(failed_parts, part, subproject);
    guint newest = source->configuration->builds->len - 1;

    for (FlTrackIter streak = {0}; fl_track_next(track, &streak);) {
        if (find_member(source, &streak) != 0) {
            fl_pair_append(pair, FL_OUTCOME_FAIL, streak.count);
            continue;
        }
        for (guint i = streak.first; i < streak.first + streak.count; i++) {
            g_autoptr(GPtrArray) parts = source->list_parts(build_at(source, i), source->data);

            fl_pair_append(pair, fl_outcome_judge_step(parts, &step, i == newest), 1);
        }
    }
}

/* Whether the build at POSITION has the code of the one at EARLIER, which may be -1 for none. */
static gboolean
has_code(const GPtrArray *builds, int position, int earlier)
{
    while (position > earlier && ((const FlBuild *)builds->pdata[position])->side)
        position = ((const FlBuild *)builds->pdata[position])->base;
    return position >= earlier;
}

/* A merged topic's builds stand where it was merged, but lack what the branch did since it began.
 * If the test has turned since then, they cannot turn it back, and their passes end no failure of
 * code that they lack. */
void
fl_pairs_discount_topics(FlPair *pair)
{
    const GPtrArray *builds = pair->configuration->builds;
    g_autoptr(GArray) streaks = g_steal_pointer(&pair->streaks);
    g_autofree guint *seen = g_new0(guint, builds->len); /* how many turns each one's code has */
    FlOutcome standing = FL_OUTCOME_UNTESTED;
    gboolean has_failed = FALSE;
    int line_failure = -1; /* the last that is not a topic's */
    guint turns = 0;
    guint position = 0;

    pair->streaks = g_array_new(FALSE, FALSE, sizeof(FlStreak));
    for (guint i = 0; i < streaks->len; i++) {
        const FlStreak *streak = &g_array_index(streaks, FlStreak, i);

        for (guint j = 0; j < streak->count; j++, position++) {
            const FlBuild *build = builds->pdata[position];
            FlOutcome outcome = streak->outcome;

            seen[position] = !build->side ? turns : build->base >= 0 ? seen[build->base] : 0;
            if (seen[position] < turns && outcome != standing &&
                (has_failed || outcome != FL_OUTCOME_FAIL))
                outcome = FL_OUTCOME_UNTESTED;
            if (outcome == FL_OUTCOME_PASS && standing == FL_OUTCOME_FAIL &&
                !has_code(builds, (int)position, line_failure))
                outcome = FL_OUTCOME_UNTESTED;
            if (outcome == FL_OUTCOME_FAIL && !build->side)
                line_failure = (int)position;
            if (outcome != standing && outcome != FL_OUTCOME_UNTESTED) {
                standing = outcome;
                seen[position] = ++turns;
            }
            has_failed |= outcome == FL_OUTCOME_FAIL;
            fl_pair_append(pair, outcome, 1);
        }
    }
}

FlPair *
fl_pairs_read(const FlPairSource *source, const char *test, const FlTrack *track)
{
    FlTrackIter last_failure = {0};
    FlTrackIter streak = {0};
    gboolean has_cases = FALSE;

    while (fl_track_next(track, &streak)) {
        if (find_member(source, &streak) != 0)
            last_failure = streak;
        else
            has_cases |= streak.run.cases != 0;
    }
    if (last_failure.count == 0 || !is_newest(source, &streak))
        return NULL;

    FlPair *pair = fl_pair_new(source->configuration, test);

    pair->test_id = track->test;
    pair->notice = track->lane != FL_LANE_OF_FAILURES;
    if (test != NULL || pair->notice)
        add_test_streaks(source, pair, track, &last_failure, has_cases);
    else
        add_step_streaks(source, pair, track, &last_failure);
    if (source->configuration->has_sides)
        fl_pairs_discount_topics(pair);
    return pair;
}
