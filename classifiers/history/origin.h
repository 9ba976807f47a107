/* What set an incident off: a setting, a commit, or something unknown. */
#pragma once
#include "classifiers/history/draft.h"

/* Whether a setting differs across EDGE. */
gboolean fl_origin_has_changes(const FlProjectView *project, const FlEdge *edge);

/* Whether one setting took the same new value across both edges. */
gboolean fl_origin_is_shared(const FlProjectView *project, const FlEdge *a, const FlEdge *b);

/* Sets origin, origin_reason, changes, fix_changes and compared_with in INCIDENT. */
void fl_origin_describe(const FlProjectView *project, const FlDraft *draft, FlIncident *incident);
