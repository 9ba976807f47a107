/* The streaks of one (configuration, test), for all causes at once: a streak of FL_OUTCOME_FAIL
 * names the signatures that its builds show. */
#pragma once
#include "schema/records/timeline.h"

typedef struct {
    gint64 test;   /* 0 for the build step */
    GArray *words; /* of guint32; for each streak its count, its outcome, N, then N signatures */
    guint last;    /* where the last streak starts */
} FlTrack;

/* BYTES, which may be empty, are those of fl_track_dup_bytes(). */
FlTrack *fl_track_new(gint64 test, const void *bytes, gsize size);
void fl_track_free(FlTrack *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTrack, fl_track_free)

GBytes *fl_track_dup_bytes(const FlTrack *self);

/* Keeps the first BUILDS builds. */
void fl_track_truncate(FlTrack *self, guint builds);
/* Adds one build. SIGNATURES is of guint32, sorted; NULL for none. */
void fl_track_append(FlTrack *self, FlOutcome outcome, const GArray *signatures);

typedef struct {
    guint next; /* starts at 0 */
    guint first;
    guint count;
    FlOutcome outcome;
    guint n_signatures;
    const guint32 *signatures;
} FlTrackIter;

gboolean fl_track_next(const FlTrack *self, FlTrackIter *iter);
/* The first of SIGNATURES (of gint64) that the streak shows, or 0. */
gint64 fl_track_iter_find(const FlTrackIter *iter, const gint64 *signatures, guint count);

FlOutcome fl_track_get_outcome(const FlTrack *self, guint position);
/* Whether, before position END, the test passed after it last showed SIGNATURE. */
gboolean fl_track_has_recovered(const FlTrack *self, gint64 signature, guint end);
