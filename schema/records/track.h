/* The streaks of one (configuration, test), for all causes of one lane at once. */
#pragma once
#include "schema/records/finding.h"
#include "schema/records/timeline.h"

/* What a test did in a build. */
typedef struct {
    FlOutcome outcome;
    guint32 cases; /* the list of cases in its log; 0 if there is none */
    guint n_signatures;
    const guint32 *signatures; /* sorted: those that it shows */
} FlRun;

gboolean fl_run_equal(const FlRun *a, const FlRun *b);

/* The first of SIGNATURES (of gint64) that the run shows, or 0. */
gint64 fl_run_find(const FlRun *self, const gint64 *signatures, guint count);

typedef struct {
    gint64 test;   /* 0 for the build step */
    GArray *words; /* of guint32; for each streak its count, then its FlRun */
    guint last;    /* where the last streak starts */
    FlFindingKind lane;
} FlTrack;

/* Tells the tracks of a configuration apart in a hash table. */
static inline gpointer
fl_track_key(gint64 test, FlFindingKind lane)
{
    return GSIZE_TO_POINTER(test * (FL_FINDING_NEAR_LIMIT + 1) + lane);
}

/* BYTES, which may be empty, are those of fl_track_dup_bytes(). */
FlTrack *fl_track_new(gint64 test, const void *bytes, gsize size);
void fl_track_free(FlTrack *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTrack, fl_track_free)

GBytes *fl_track_dup_bytes(const FlTrack *self);

/* Keeps the first BUILDS builds. */
void fl_track_truncate(FlTrack *self, guint builds);

/* Adds one build. */
void fl_track_append(FlTrack *self, const FlRun *run);

/* A streak. It is valid until its track changes. */
typedef struct {
    guint next; /* starts at 0 */
    guint first;
    guint count;
    FlRun run;
} FlTrackIter;

gboolean fl_track_next(const FlTrack *self, FlTrackIter *iter);

/* The run at POSITION; past the end, one that tested nothing. */
FlRun fl_track_get_run(const FlTrack *self, guint position);
