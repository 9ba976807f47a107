/* The times that a build's results give. */
#pragma once
#include "classifiers/builds/results.h"
#include "schema/records/rise.h"

/* Whether the build is a lap. A merged topic's is not: it stands later than its code. */
gboolean fl_times_is_lap(const FlBuildEntry *build);

/* FALSE for a time that is missing, or that no test takes. */
gboolean fl_time_is_usable(gint64 millis);

/* The time of WINNER, one of RESULTS, if it ended with STATUS and can be believed; else 0. */
gint64 fl_times_get(const FlResults *results, const FlWinner *winner, FlStatus status);

/* Of FlTime, in no order: all such times. */
GArray *fl_times_list(const FlResults *results, FlStatus status);
