/* The incidents of a cause that fails every time that it is there. */
#pragma once
#include "classifiers/history/draft.h"

/* Gathers SPELLS (of FlSpell) into incidents (of FlDraft), oldest first. */
GPtrArray *fl_steady_find_incidents(GArray *spells, const FlProjectView *project);
