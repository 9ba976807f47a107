/* When it broke and what set it off: a cause's incidents, from the streaks of its pairs. */
#pragma once
#include "classifiers/history/graph.h"
#include "schema/records/json.h"
#include "schema/records/timeline.h"

/* What the analysis may ask of the rest of the project. Everything it is given is lent. */
typedef struct {
    /* NULL if the repository is not configured. */
    FlGraph *(*get_graph)(const char *repo, gpointer data);
    /* Of FlSetting, sorted by kind and name. BUILD's `settings` is not 0. */
    const GPtrArray *(*get_settings)(const FlBuild *build, gpointer data);
    /* Of FlBuild: from each configuration that has none of the pairs, its build nearest to TIME,
     * within a week, if the cause's tests passed there. Costly. The caller frees the array. */
    GPtrArray *(*list_passing_builds)(gint64 time, gpointer data);
    gpointer data;
} FlProjectView;

/* A range lists at most this many commits; commit_count is still the true number. */
#define FL_RANGE_LIMIT 5000
/* One with no usable good revision has no true number: it lists and counts this many at most. */
#define FL_OPEN_RANGE_LIMIT 250

/* PAIRS (of FlPair, in any order, which changes nothing) each have an FL_OUTCOME_FAIL. Returns
 *
 *   {state: "active"|"fixed"|"disabled"|"stale", flaky, rate: share of runs that fail or null,
 *    incidents: [incident, newest first]}
 *
 *   incident {state, onset: start of its first bad build, last_seen, ended: time or null,
 *             regression: an earlier incident was fixed,
 *             origin: "commit"|"configuration"|"environment"|"unknown", origin_reason: a sentence,
 *             first_bad: build, last_good: build or null, first_fixed: build or null,
 *             failures, test_count, configuration_count,
 *             ranges: [range], fix_ranges: [range], changes: [change],
 *             compared_with: the passing build that changes are against if not last_good, or null,
 *             state_reason: a sentence, disabled_tests: [names], fix_changes: [change],
 *             flaky_tests: [names of the flaky tests in a cause that is otherwise steady],
 *             one_off: it failed in a single build, which may have been chance}
 *   build    {id, site, name, stamp, start}
 *   range    {repo, good: hash or null, bad, commits: [hashes, newest first], commit_count,
 *             merges: {hash: the merge that brought it in}, open: no good revision is known,
 *             problem: why commits is empty or partial, or null}
 *   change   {kind, name, before, after}
 *
 * In a fix range `bad` is the last revision that failed and `good` the first that passed.
 * The pipeline adds to each incident `suspects` [{repo, commit, subject, author, url, pull_request,
 * score, reasons}], `clear_suspect`, and to each range `url` (a comparison, or null). */
json_t *fl_history_analyse(GPtrArray *pairs, const FlProjectView *project);
