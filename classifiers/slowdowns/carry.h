/* Noise that lasts from one run to the next, as when a test stays on a node or a disk is slow for
 * days. */
#pragma once
#include "classifiers/slowdowns/timesheet.h"

/* The share of a run's noise that the next run keeps, among the tests of TIMES (of FlTime). It is 0
 * unless SHEET clearly shows some. */
double fl_carry_measure(const FlTimesheet *sheet, const GArray *times);
