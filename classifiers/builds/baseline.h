/* A failure's baseline: the last pass of its test before it, in a build of its configuration that
 * is on the branch. A pass that came without its output cannot be compared, and is passed over. */
#pragma once
#include "classifiers/builds/results.h"

/* The results of BUILD. They may leave out any test that is not in TESTS (of gint64). */
typedef FlResults *(*FlResultsFunc)(gint64 build, GArray *tests, gpointer data);

/* The builds of one configuration. */
typedef struct {
    const GArray *builds; /* of FlBuildEntry, oldest first, of every kind */
    FlResultsFunc dup_results;
    gpointer data;
} FlRuns;

typedef struct {
    gint64 build; /* 0 if there is no baseline */
    gint64 part;
    guint32 digest;
} FlBaseline;

/* For a failure of TEST in the build at POSITION. */
FlBaseline fl_baseline_find(const FlRuns *runs, guint position, gint64 test);

/* Whether a pass of TEST in a build that starts at START would be the baseline of a later failure,
 * if its output were fetched, and no later pass has that role. */
gboolean fl_baseline_would_be(const FlRuns *runs, gint64 start, gint64 test);

/* Whether enough builds have followed the one at POSITION to tell which of its passes matter. */
gboolean fl_baseline_is_decided(const FlRuns *runs, guint position);

/* Of gint64: the tests whose pass in the build at POSITION is a baseline, or is their newest. */
GArray *fl_baseline_list_needed(const FlRuns *runs, guint position);
