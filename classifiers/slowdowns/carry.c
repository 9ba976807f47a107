#include "classifiers/slowdowns/carry.h"

#include <math.h>

#include "classifiers/slowdowns/split.h"

/* A run is compared with the one before it, and with the one so many before. */
#define FAR_RUNS 3
/* Tests feel a busy node unequally, so runs are compared only if their paces are so alike. */
#define ALIKE_PACES 1.3
/* For normal noise, the share of runs that are nearer to the first of those exceeds a half by about
 * so much for each unit of carry. */
#define NEARER_BY_CARRY 0.2
/* Chance may account for so many standard errors, and a few busy nights for so much carry. */
#define CHANCE_ERRORS 2
#define CHANCE_CARRY 0.15
/* With more, a level would mean nothing, and no step could be told. */
#define MOST_CARRY 0.8

static gboolean
is_comparable(const FlSample *run)
{
    gint64 others[] = {run[-1].lap->pace, run[-FAR_RUNS].lap->pace};
    gint64 least = MIN(run->lap->pace, MIN(others[0], others[1]));
    gint64 most = MAX(run->lap->pace, MAX(others[0], others[1]));

    return run->seconds >= FL_LEAST_SECONDS && (double)most < ALIKE_PACES * (double)least;
}

/* Without carry, a run is as often nearer to the one as to the other, whatever the size and shape
 * of its noise. A step or a spike sways only a few of these votes. */
double
fl_carry_measure(const FlTimesheet *sheet, const GArray *times)
{
    double votes = 0;
    double nearer = 0;
    FlSeries series;

    for (guint i = 0; i < times->len; i++) {
        fl_timesheet_get_series(sheet, g_array_index(times, FlTime, i).test, &series);
        for (guint j = FAR_RUNS; j < series.count; j++) {
            const FlSample *run = &series.samples[j];
            double near = fabs(run->level - run[-1].level);
            double far = fabs(run->level - run[-FAR_RUNS].level);
            gboolean counts = is_comparable(run) && near != far;

            votes += counts;
            nearer += counts & (near < far);
        }
    }
    if (2 * nearer <= votes)
        return 0;

    double carry = (nearer / votes - 0.5) / NEARER_BY_CARRY;
    double chance = hypot(CHANCE_ERRORS * 0.5 / sqrt(votes) / NEARER_BY_CARRY, CHANCE_CARRY);

    /* Nothing is left of what chance could give, and nearly all of what is far beyond it. */
    return CLAMP(carry * (1 - pow(chance / carry, 4)), 0, MOST_CARRY);
}
