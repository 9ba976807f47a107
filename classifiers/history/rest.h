/* Most builds tell nothing new: each test does what it did the night before. A cause is at rest in
 * a configuration when such a build can change nothing in its analysis but the count of failures
 * and the time it was last seen, so that it need not be analysed again. */
#pragma once
#include "schema/records/cause.h"
#include "schema/records/track.h"

/* Adds to RESTING (of gint64), in order, the configurations where the cause whose incidents are
 * DRAFTS (of FlDraft, oldest first) is at rest. */
void fl_rest_find(GPtrArray *drafts, GArray *resting);

typedef enum {
    FL_TURN_NONE,    /* it tells nothing of any cause */
    FL_TURN_REPEAT,  /* it tells nothing of a cause that is at rest */
    FL_TURN_LONGER,  /* the same, and it is one more failure of the causes that it shows */
    FL_TURN_CHANGED, /* it may change anything */
} FlTurn;

/* What the newest build, at POSITION, does to a track. BEFORE is the track as it was, with or
 * without an earlier state of that build; RUN is what the test did there. */
FlTurn fl_rest_judge_turn(const FlTrack *before, guint position, const FlRun *run);
