/* The order of one configuration's builds: by ancestry, and by the clock only where that is
 * silent. */
#pragma once
#include "classifiers/history/graph.h"
#include "schema/records/build.h"
#include "schema/records/timeline.h"

/* Sorts BUILDS (of FlBuildEntry), which come in the order of their starts. Returns them. */
GArray *fl_lineage_sort(GArray *builds);

/* Makes the starts of CONFIGURATION's builds agree with their order, and finds each one's `base`
 * and `descends`. GRAPH is that of the base repository REPO; both may be NULL. */
void fl_lineage_complete(FlConfiguration *configuration, const char *repo, FlGraph *graph);

/* Whether BUILDS, as sorted above, simply follow the one before from position FROM on: each is on
 * the first-parent line, and started after all before it. */
gboolean fl_lineage_goes_on(const GArray *builds, guint from);
