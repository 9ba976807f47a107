/* Ties weak evidence to the cause that its history points to. */
#pragma once
#include "schema/records/json.h"
#include "schema/records/timeline.h"

/* What joins depend on in one fingerprint's history: PAIRS (of FlPair) are its own, before any
 * join, and ANALYSIS is what fl_history_analyse made of them. A further night of the same failures
 * gives an equal summary, so fl_join need run only when some summary differs from the stored one.
 */
json_t *fl_join_summarize(GPtrArray *pairs, const json_t *analysis);

typedef struct {
    /* Lent by the caller. */
    const char *fingerprint;
    const char *weakness; /* the kind of weak evidence; NULL if it is strong */
    const json_t *summary;
    /* Set by fl_join. Both stay NULL for one that is strong, stands alone, or leads. */
    const char *leader; /* the `fingerprint` of another candidate, which itself has no leader */
    char *reason;       /* a sentence; the caller frees it */
} FlJoinCandidate;

/* Decides the joins among all COUNT fingerprints of a project. Their order changes nothing. */
void fl_join(FlJoinCandidate *candidates, guint count);
