/* Analyses a cause part by part, so that what was merged into it leaves its beginning alone. */
#pragma once
#include "daemon/pipeline/edition.h"
#include "schema/records/incident.h"

/* NULL if no followed branch has shown it. */
FlAnalysis *fl_analyse_cause(FlEdition *edition, const char *cause);
