/* The trials of an inquiry into a slowdown, which are judged together by their times. */
#pragma once
#include "classifiers/slowdowns/timing.h"
#include "schema/db/store.h"

/* As fl_read_shown_failures(). Where a whole configuration got slower, some of its tests stand for
 * it. */
json_t *fl_list_timed_failures(FlStore *store, const char *cause, gint64 build);

/* The time of ATTEMPT, one of fl_read_attempts(), as in FlTiming. */
gint64 fl_get_trial_millis(FlStore *store, const json_t *attempt);
