/* The evidence that a series stepped up at one given run, against noise, spikes and two speeds. */
#pragma once
#include "classifiers/slowdowns/split.h"

/* Cuts SERIES, which is of TEST, after BEFORE runs, at least two. The evidence is 0 if the step is
 * too small. The result borrows from SERIES. */
FlSplit fl_evidence_weigh(const FlSeries *series, guint before, gint64 test, FlNoise noise);
