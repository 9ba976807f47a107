/* Runs that did not fail, and have a row among the failures so that notices, and with them ids and
 * verdicts, can refer to them. Such a row only repeats what its part says. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/finding.h"

/* The row, new or old, that stands for the pass of TEST in PART for the notices of LANE. Its log is
 * empty. With TEST 0 it stands for the whole part. */
gint64 fl_store_add_run(FlStore *store, gint64 part, gint64 test, FlFindingKind lane);

/* The row of a pass that has its output as its log, for reports to be found in. One is made of
 * OUTPUT; the other is 0 if there is none. */
gint64 fl_store_add_reporting_run(FlStore *store, gint64 part, gint64 test, GBytes *output);
gint64 fl_store_find_reporting_run(FlStore *store, gint64 part, gint64 test);

/* The row, new or old, whose log is the TEXT of some warnings of PART. */
gint64 fl_store_add_warning_run(FlStore *store, gint64 part, GBytes *text);

/* The lane that the row FAILURE was made for; FL_FINDING_PLAIN if it is a failure's. */
FlFindingKind fl_store_get_run_lane(FlStore *store, gint64 failure);
