/* Which builds may have lost tests without saying so. */
#pragma once
#include "schema/records/health.h"

/* Leaves in COUNTS (of FlTestCounts) the few that ran the most tests fewer than their previous
 * builds for no known reason, those first. Equals keep their order. */
void fl_shrinkage_choose(GArray *counts);
