/* Whether the latest times of a series are a step up from those before, and how sure that is. */
#pragma once
#include "classifiers/slowdowns/timesheet.h"

/* One slow run is a spike, and two may be as well. */
#define FL_LASTING_RUNS 3
/* After so many runs, more of them say little about whether and where there was a step. */
#define FL_SETTLED_RUNS 12
/* Evidence is counted in tenths, and only up to more than any slowdown needs. */
#define FL_EVIDENCE_UNIT 10
#define FL_MOST_EVIDENCE 22
#define FL_MOST_WITNESS 15

/* Looks for a step in SERIES, which is of TEST, that began within two runs of the lap NEAR, or with
 * 0 anywhere. Sets all that it tells of RISE, if there is one.
 */
gboolean fl_step_find(const FlSeries *series, gint64 test, FlNoise noise, gint64 near,
                      FlRise *rise);

/* How far SAMPLE is on the way from the level before RISE to what is surely slow, which is 1. */
double fl_step_place(const FlRise *rise, const FlSample *sample);

/* Sets the fields of RISE that tell of its two laps. GOOD may be NULL. */
void fl_rise_set_onset(FlRise *rise, const FlLap *good, const FlLap *first);
