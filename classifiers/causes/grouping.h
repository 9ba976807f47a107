/* Which signatures are one cause, and which cause an old id or a verdict is about today. */
#pragma once
#include "schema/records/cause.h"

/* The id that a fingerprint gives to a cause that it leads. */
char *fl_cause_dup_id(const char *project, const char *fingerprint);

typedef struct {
    const FlSignature *leader; /* itself, unless it was joined or merged */
    char *reason;              /* a sentence if it was, or NULL */
} FlMembership;

/* Of FlMembership, one for each of SIGNATURES (of FlSignature): first by history, from OUTLINES (a
 * signature's id to its FlIncidentOutline array), then by MERGES (of FlMerge, oldest first). */
GArray *fl_grouping_decide(GPtrArray *signatures, GHashTable *outlines, const GArray *merges);

/* The signature that inherits ANCHOR, from HEIRS (of FlHeir, in the order of the findings): that of
 * the same fingerprint, else of the nearest line. 0 if it does not count. */
gint64 fl_grouping_follow(const FlAnchor *anchor, const GArray *heirs);
