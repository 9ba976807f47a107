/* A window: the commits, in each repository, that can account for every one of some edges. */
#pragma once
#include "classifiers/history/spell.h"

/* A range lists at most this many commits, which keeps a cause quick to store and to read.
 * commit_count is still the true number. */
#define FL_RANGE_LIMIT 5000
/* One with no usable good revision has no true number: it lists and counts this many at most,
 * since the rest would be the whole repository. */
#define FL_OPEN_RANGE_LIMIT 250

typedef struct FlWindow FlWindow;

FlWindow *fl_window_new(const FlProjectView *project);
void fl_window_free(FlWindow *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlWindow, fl_window_free)

/* Narrows it to what came after EDGE's `before` and by its `after`. */
void fl_window_add(FlWindow *self, const FlEdge *edge);

/* The same, unless one change cannot account for both EDGE and those added so far. */
gboolean fl_window_try_add(FlWindow *self, const FlEdge *edge);

/* Whether the revisions show that no commit can account for its edges. */
gboolean fl_window_is_empty(const FlWindow *self);

/* Appends an FlRange for each repository to RANGES, those with commits first. In the window of a
 * FIX the old outcome is the bad one. */
void fl_window_describe(const FlWindow *self, gboolean fix, GPtrArray *ranges);
