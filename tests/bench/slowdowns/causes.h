/* The range that each slow test of a simulated site is given, once tests are joined into causes. */
#pragma once
#include "tests/bench/slowdowns/world.h"

/* Sets RANGES, which has one for each test and the whole suite, by the first episodes in BELIEVED
 * (of FlPooledRise). A test that is not slow gets lines of 0. */
void causes_find_ranges(const GArray *believed, FlLines *ranges);
