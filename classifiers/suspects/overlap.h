/* How much of a failure's text one field of each candidate shares, by BM25. */
#pragma once
#include "classifiers/suspects/profile.h"

#define FL_OVERLAP_WORDS 4 /* as many as a reason quotes */

typedef struct {
    double share;                         /* of the best candidate's score */
    const FlTerm *best[FL_OVERLAP_WORDS]; /* the terms that count most, then NULLs */
    const FlTerm *symbol;                 /* the rarest of the profile's symbols in it, or NULL */
    guint symbol_holders;                 /* how many candidates hold that symbol */
    guint length;                         /* in terms */
} FlOverlap;

/* One FlOverlap for each of the COUNT TEXTS. A term counts for more the fewer of them hold it.
 * A text that is NULL takes no part. */
FlOverlap *fl_overlap_measure(const FlProfile *profile, const char *const *texts, guint count);
