/* A track tells only that a run was slow or that it passed. A rise tells which passes were quick.
 */
#pragma once
#include "schema/records/rise.h"
#include "schema/records/timeline.h"

/* Makes PAIR, as it was read from its track, pass only outside its RISES (of FlRiseEdges). A run
 * within one that is not slow is in doubt, or has no time, and says nothing. */
void fl_edges_apply(FlPair *pair, const GArray *rises);
