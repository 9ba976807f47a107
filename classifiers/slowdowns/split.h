/* The evidence that a series stepped up at one given run, against noise, spikes and two speeds. */
#pragma once
#include "classifiers/slowdowns/timesheet.h"

/* A smaller change is not worth anybody's morning. */
#define FL_LEAST_FACTOR 1.3
#define FL_LEAST_SECONDS 0.5
/* A step with less evidence adds nothing to those of other configurations. */
#define FL_LEAST_EVIDENCE 5.5

/* A series cut in two. */
typedef struct {
    const FlSample *samples;
    guint before; /* the first so many are the usual ones */
    guint count;
    double low; /* the levels of the two sides */
    double high;
    double deviation;
    double evidence; /* these two are as in FlRise */
    double witness;
} FlSplit;

/* Cuts SERIES, which is of TEST, after BEFORE runs, at least two. The evidence is 0 if the step is
 * too small. The result borrows from SERIES. */
FlSplit fl_split_weigh(const FlSeries *series, guint before, gint64 test, FlNoise noise);

/* Whether the settings changed at the cut, having held before it. */
gboolean fl_split_is_reconfigured(const FlSplit *split);

/* LEVEL, or that of the shortest time that can be told from others; and the same of a run. */
double fl_level_clamp(double level);
double fl_split_get_level(const FlSplit *split, guint index);
