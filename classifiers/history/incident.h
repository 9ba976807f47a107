/* When it broke and what set it off: a cause's incidents, from the streaks of its pairs. */
#pragma once
#include "classifiers/history/view.h"

/* PAIRS (of FlPair, in any order, which changes nothing) each have an FL_OUTCOME_FAIL. The result
 * has no suspects and no links yet. */
FlAnalysis *fl_history_analyse(GPtrArray *pairs, const FlProjectView *project);
