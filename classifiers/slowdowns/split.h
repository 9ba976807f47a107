/* A series cut in two, with a level on each side. */
#pragma once
#include "classifiers/slowdowns/timesheet.h"

/* A smaller change is not worth anybody's morning. */
#define FL_LEAST_FACTOR 1.3
#define FL_LEAST_SECONDS 0.5
/* Below this a time is the timer's noise, so all such times are taken to be equal. */
#define FL_SHORTEST_SECONDS 0.05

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

/* Whether the settings changed at the cut, having held before it. */
gboolean fl_split_is_reconfigured(const FlSplit *split);

/* Whether the run at INDEX is nearer to the slow level; and how many before the cut are. */
gboolean fl_split_is_high(const FlSplit *split, guint index);
guint fl_split_count_high_before(const FlSplit *split);

/* LEVEL, or that of the shortest time that can be told from others; and the same of a run. */
double fl_level_clamp(double level);
double fl_split_get_level(const FlSplit *split, guint index);
