/* Follows the rises of one configuration from lap to lap. What a lap concludes depends only on the
 * lap before it and on the timesheet, so the work for a new build does not grow with the history.
 */
#pragma once
#include "classifiers/slowdowns/limits.h"

/* What a build reported. Borrows its arrays, which are of FlTime and sorted by test. */
typedef struct {
    const GArray *passes;
    const GArray *cut_off;
    const GArray *stated; /* these two are as in FlLimits */
    gint64 setting;
} FlLapTimes;

/* Works out the rest of LAP and adds it to SHEET, whose newest lap is BEFORE, or NULL for none.
 * Adds to RETIRED (of FlRise) those that can no longer change. */
void fl_rises_follow(FlTimesheet *sheet, const FlLap *before, FlLap *lap, const FlLapTimes *times,
                     GArray *retired);
