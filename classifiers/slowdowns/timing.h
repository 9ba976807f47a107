/* What trials say of a slowdown. A worker's machine has a speed of its own, so a point is slow or
 * quick only beside the two ends as the same rig ran them, and each is timed several times. */
#pragma once
#include "classifiers/trials/search.h"

/* One trial. They are held in a GArray, oldest first. */
typedef struct {
    guint point;
    guint rig;
    gboolean out;  /* it has not been answered */
    gint64 millis; /* 0 if it gave no time */
} FlTiming;

/* The time that RUN gives for its TESTS tests; 0 if it gives none. */
gint64 fl_timing_read(const FlTimedRun *run, guint tests);

/* What the trial at INDEX says, or FL_ANSWER_AWAITED until more have been run. END is the last
 * point. Later trials may change the answer. REASON, which may be NULL, is a phrase. */
FlAnswer fl_timing_judge(const GArray *timings, guint index, guint end, char **reason);

/* The point that RIG must time before its trials say anything, or FL_NO_POINT. WAIT says whether
 * it has such trials at all. */
guint fl_timing_choose(const GArray *timings, guint rig, guint end, gboolean *wait);

/* A machine may have been busy for all the runs of a point. So POINT is proven to be the trigger
 * only once it has been timed again after PARENT. */
gboolean fl_timing_is_confirmed(const GArray *timings, guint point, guint parent);
