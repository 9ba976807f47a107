/* One cause from what each followed branch says of it. */
#pragma once
#include "schema/records/incident.h"

/* Says that ANALYSIS is of the builds of one BRANCH, and puts the incident first that its state is
 * owed to. */
void fl_combine_label(FlAnalysis *analysis, const char *branch);

/* Makes one of ANALYSES (of FlAnalysis, each labelled), and empties that array. The branch that
 * says most leads: its incidents come first, and its state and flakiness are the cause's. */
FlAnalysis *fl_combine(GPtrArray *analyses);
