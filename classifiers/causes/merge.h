/* The history of a cause into which a person merged another. */
#pragma once
#include "schema/records/incident.h"

/* Adds PART, which is of no use afterwards, to WHOLE. An incident of WHOLE keeps its beginning,
 * with its range and origin, and goes on for as long as one of PART's that overlaps it does. Such
 * an incident is added to GROWN, since its counts are out of date. PART's others join the list. */
void fl_merge_histories(FlAnalysis *whole, FlAnalysis *part, GHashTable *grown);
