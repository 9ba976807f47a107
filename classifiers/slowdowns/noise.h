/* How well noise and spikes account for the two sides of a split. */
#pragma once
#include "classifiers/slowdowns/split.h"

/* How far a run usually is from the level of its side. TYPICAL is that of the other tests. */
double fl_noise_measure(const FlSplit *split, double typical);

/* How much likelier the runs of SPLIT are with one level than with its two. SLOW says of each run
 * whether it would be at the higher, which some must be. */
double fl_noise_compare_levels(const FlSplit *split, const gboolean *slow, FlNoise noise);

/* The odds that SPLIT, which has its deviation, is no step. */
double fl_noise_find_odds(const FlSplit *split, FlNoise noise);
