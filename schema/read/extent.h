/* How far a cause reaches this time, as against all the times that it came and went. */
#pragma once
#include "schema/read/call.h"

/* Gives ROW, which has the state and the counts of CAUSE, its member `current`. BRANCH is the one
 * that those are of, as it is stored, or NULL for all. */
void fl_add_current_extent(FlStore *store, json_t *row, const char *cause, const char *branch);

/* {failures, test_count, configuration_count} of a row or an incident. */
json_t *fl_dup_extent(const json_t *counted);
