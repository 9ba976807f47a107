/* Statistics that a few wild values do not move. */
#pragma once
#include <glib.h>

/* Times the median distance from the middle, this is the deviation of normal noise. */
#define FL_MAD_TO_DEVIATION 1.4826

/* Sorts VALUES, of which there is at least one. */
double fl_median(double *values, guint count);

/* The density at DISTANCE of Student's distribution with three degrees, whose tails are heavy. */
double fl_student(double distance, double scale);
