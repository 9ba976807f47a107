/* Tests that go back and forth between two speeds, by the node or the order that they run in. */
#pragma once
#include "classifiers/slowdowns/split.h"

/* The chance that the two levels of SPLIT are such speeds, by the runs before its cut. */
double fl_speeds_find_chance(const FlSplit *split, FlNoise noise);

/* The chance that a test which has them runs at the slower so often after the cut. */
double fl_speeds_find_streak(const FlSplit *split);

/* Whether the last two runs of SERIES were a slow and a quick one of two such speeds. */
gboolean fl_speeds_are_shown(const FlSeries *series, FlNoise noise);
