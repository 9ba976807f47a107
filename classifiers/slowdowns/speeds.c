#include "classifiers/slowdowns/speeds.h"

#include <math.h>

#include "classifiers/slowdowns/noise.h"
#include "classifiers/slowdowns/numbers.h"

/* The share of tests that are taken to have two speeds, beyond those that have shown them. */
#define UNSHOWN_SHARE 0.05
/* A second speed looks like noise too, so noise is not believed to make more of the runs high. */
#define MOST_HIGH_BY_NOISE 0.1
/* A fast run after the step is so much likelier of such a test than of one that got slower. */
#define STRAY_ODDS 30
/* Fewer stretches of slow runs may be a slowdown that was fixed, and a spike or two. */
#define FEWEST_STRETCHES 3
/* Every configuration looks for them in every run, so they must be so much likelier than noise. */
#define SHOWN_ODDS 5

/* That a usual run lies nearer to the slow side, by a spike or by plain noise. */
static double
find_chance_of_high(const FlSplit *split, double spike_rate)
{
    double distances[FL_TIMESHEET_LAPS];

    for (guint i = 0; i < split->before; i++)
        distances[i] = fabs(fl_split_get_level(split, i) - split->low);

    double deviation = FL_MAD_TO_DEVIATION * fl_median(distances, split->before);
    double noise = erfc((split->high - split->low) / 2 / MAX(deviation, 1e-9) / G_SQRT2) / 2;

    return MAX(spike_rate, MIN(noise, MOST_HIGH_BY_NOISE));
}

/* That two speeds give the runs before the cut. The slower may have any share of them. */
static double
find_chance_of_order(const FlSplit *split)
{
    double chance = 1;

    for (guint i = 0, slow = 0; i < split->before; i++) {
        gboolean high = fl_split_is_high(split, i);

        chance *= (high ? slow + 1.0 : i - slow + 1.0) / (i + 2);
        slow += high;
    }
    return chance;
}

double
fl_speeds_find_chance(const FlSplit *split, FlNoise noise)
{
    double share = MIN(noise.two_speeds + UNSHOWN_SHARE, 1);
    double rate = find_chance_of_high(split, noise.spike_rate);
    guint slow = fl_split_count_high_before(split);
    double two = share * find_chance_of_order(split);
    double one = (1 - share) * pow(rate, slow) * pow(1 - rate, split->before - slow);

    return two / (two + one);
}

double
fl_speeds_find_streak(const FlSplit *split)
{
    guint slow = fl_split_count_high_before(split);
    double chance = 1;

    for (guint i = split->before; i < split->count; i++)
        chance *= fl_split_is_high(split, i) ? (++slow) / (i + 2.0) : STRAY_ODDS;
    return MIN(chance, 1);
}

/* Moves the levels of SPLIT to the middles of the runs that are nearer to each. */
static void
centre_levels(FlSplit *split)
{
    double levels[2][FL_TIMESHEET_LAPS];
    guint counts[2] = {0};

    for (guint i = 0; i < split->count; i++) {
        gboolean high = fl_split_is_high(split, i);

        levels[high][counts[high]++] = fl_split_get_level(split, i);
    }
    split->low = fl_median(levels[FALSE], counts[FALSE]);
    split->high = fl_median(levels[TRUE], counts[TRUE]);
}

static gboolean
keeps_turning(const FlSplit *split)
{
    guint stretches = 0;

    if (split->high - split->low < log(FL_LEAST_FACTOR))
        return FALSE;
    for (guint i = 1; i < split->count; i++)
        stretches += fl_split_is_high(split, i - 1) && !fl_split_is_high(split, i);
    return stretches >= FEWEST_STRETCHES;
}

static gboolean
beats_noise(const FlSplit *split, FlNoise noise)
{
    gboolean slow[FL_TIMESHEET_LAPS];

    for (guint i = 0; i < split->count; i++)
        slow[i] = fl_split_is_high(split, i);
    return UNSHOWN_SHARE * find_chance_of_order(split) >
           SHOWN_ODDS * fl_noise_compare_levels(split, slow, noise);
}

gboolean
fl_speeds_are_shown(const FlSeries *series, FlNoise noise)
{
    guint count = series->count;

    if (count < 2 * FEWEST_STRETCHES || series->samples[count - 2].seconds < FL_LEAST_SECONDS)
        return FALSE;

    FlSplit split = {series->samples, count, count,
                     fl_level_clamp(series->samples[count - 1].level),
                     fl_level_clamp(series->samples[count - 2].level)};

    if (!keeps_turning(&split))
        return FALSE;
    centre_levels(&split);
    return keeps_turning(&split) && beats_noise(&split, noise);
}
