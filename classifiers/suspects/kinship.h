/* How the candidates of one range stand to each other. */
#pragma once
#include "schema/records/history.h"

typedef struct {
    GArray *merged; /* of guint: the candidates that this merge brought in; NULL if none */
    int undone;     /* the candidate that it reverts or that reverts it, or -1 */
} FlKinship;

/* One FlKinship for each of PATCHES (of FlPatch), which are newest first. */
GArray *fl_kinship_find(GPtrArray *patches);
