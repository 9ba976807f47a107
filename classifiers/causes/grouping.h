/* Which signatures are one cause. */
#pragma once
#include "schema/records/cause.h"

/* Of FlMembership, one for each of SIGNATURES (of FlSignature). First come kin: SUCCESSIONS (of
 * FlSuccession), checkouts and floods, each led by its oldest. Then history joins them, from
 * OUTLINES (a signature's id to its FlIncidentOutline array), and then MERGES (of FlMerge, oldest
 * first). A split among those undoes whichever of the three brought its signature in. */
GArray *fl_grouping_decide(GPtrArray *signatures, GHashTable *outlines, const GArray *successions,
                           const GArray *merges);
