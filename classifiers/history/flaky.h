/* The incidents of a cause that fails by chance, from the runs of all its pairs together. */
#pragma once
#include "classifiers/history/draft.h"

/* Gathers SPELLS (of FlSpell, as fl_spells_find orders them) into incidents (of FlDraft), oldest
 * first. *RATE is the share of runs that fail in the newest. */
GPtrArray *fl_flaky_find_incidents(GArray *spells, const FlProjectView *project, double *rate);
