/* Ties weak evidence to the cause that its history points to. */
#pragma once
#include "schema/records/outline.h"

typedef struct {
    /* Lent by the caller. */
    const char *fingerprint;
    const char *weakness;   /* the kind of weak evidence; NULL if it is strong */
    const GArray *outlines; /* of FlIncidentOutline */
    /* Set by fl_join. Both stay NULL for one that is strong, stands alone, or leads. */
    const char *leader; /* the `fingerprint` of another candidate, which itself has no leader */
    char *reason;       /* a sentence; the caller frees it */
} FlJoinCandidate;

/* Decides the joins among all COUNT fingerprints of a project. Their order changes nothing. */
void fl_join(FlJoinCandidate *candidates, guint count);
