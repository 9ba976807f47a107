/* What the history of a warning means. Those that were always there are listed, and are no news. */
#pragma once
#include "schema/records/finding.h"
#include "schema/records/incident.h"

/* If KIND is that of a warning, tells whether ANALYSIS is `standing`, and puts its reasons in words
 * that do not speak of failing tests. */
void fl_warning_complete_analysis(FlFindingKind kind, FlAnalysis *analysis);
