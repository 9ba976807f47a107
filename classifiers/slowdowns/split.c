#include "classifiers/slowdowns/split.h"

#include <math.h>

#include "classifiers/slowdowns/numbers.h"

/* A test that only kept its time while the others got faster is no slower. */
#define LEAST_REPORTED_FACTOR 1.15
/* A larger step is a writer that has gone from seconds to milliseconds. */
#define ABSURD_FACTOR 500
/* Below this a time is the timer's noise, so all such times are taken to be equal. */
#define SHORTEST_SECONDS 0.05

/* A test that has had its speed for so long has left an earlier, slower one behind. */
#define ESTABLISHED_RUNS 9
/* The share of tests that have two speeds, by the node or the order that they happen to run in. */
#define TWO_SPEED_SHARE 0.05
/* A second speed looks like noise too, so noise is not believed to make more of the runs high. */
#define MOST_HIGH_BY_NOISE 0.1
/* A fast run after the step is so much likelier of such a test than of one that got slower. */
#define STRAY_ODDS 30

/* A node may be busy for days, and the whole build is slow then. Only a changed setting, or a
 * longer stay, tells that from a configuration that is slower for good. */
#define SUITE_RUNS 5
#define SUITE_SECONDS ((gint64)3 * 86400)
#define SETTING_EVIDENCE 3.0
/* Until it has stayed for so many runs, it needs other configurations to have done the same. One
 * whose node is known to be busy at times must stay longer. */
#define LONE_SUITE_RUNS 7
#define ONCE_BUSY_RUNS 9
static const FlNoise SUITE_NOISE = {.deviation = 0.1, .spike_rate = 0.05};

/* A test's own runs are few, so its noise is judged as if it had so many more of the usual kind. */
#define BORROWED_RUNS 4
/* A run that is further off than so many deviations counts as if it were not. */
#define WILD 3.0
/* The median of a few values varies this much more than their mean. */
#define MEDIAN_LOSS 1.15
/* Tests feel a busy node unequally, by about this share of what they have in common. */
#define UNEVEN_PACE 0.3

double
fl_level_clamp(double level)
{
    return MAX(level, log(SHORTEST_SECONDS));
}

double
fl_split_get_level(const FlSplit *split, guint index)
{
    return fl_level_clamp(split->samples[index].level);
}

static gboolean
is_high(const FlSplit *split, guint index)
{
    return fl_split_get_level(split, index) > (split->low + split->high) / 2;
}

static guint
count_high_before(const FlSplit *split)
{
    guint count = 0;

    for (guint i = 0; i < split->before; i++)
        count += is_high(split, i);
    return count;
}

/* Leaves out the runs from before a speed-up that has lasted. */
static void
drop_old_speed(FlSplit *split)
{
    guint old = 0;

    while (old < split->before && (is_high(split, old) || (old > 0 && is_high(split, old + 1))))
        old++;

    FlSplit rest = {split->samples + old, split->before - old, split->count - old, split->low,
                    split->high};

    if (rest.before >= ESTABLISHED_RUNS && count_high_before(&rest) == 0)
        *split = rest;
}

static double
measure_deviation(const FlSplit *split, double typical)
{
    double distances[FL_TIMESHEET_LAPS];
    double squares = BORROWED_RUNS * typical * typical;

    for (guint i = 0; i < split->count; i++)
        distances[i] =
            fabs(fl_split_get_level(split, i) - (i < split->before ? split->low : split->high));

    double rough = FL_MAD_TO_DEVIATION * fl_median(distances, split->count);

    for (guint i = 0; i < split->count; i++)
        squares += pow(MIN(distances[i], WILD * MAX(rough, typical)), 2);
    return sqrt(squares / (split->count - 2 + BORROWED_RUNS));
}

static double
get_pace(const FlSample *samples, guint count)
{
    double paces[FL_TIMESHEET_LAPS];

    for (guint i = 0; i < count; i++)
        paces[i] = (double)samples[i].lap->pace;
    return fl_median(paces, count);
}

/* That ordinary noise, or a change of pace, puts the two sides so far apart. */
static double
find_chance_of_noise(const FlSplit *split, gint64 test)
{
    guint after = split->count - split->before;
    double pace = test == FL_WHOLE_SUITE ? 0
                                         : log(get_pace(split->samples + split->before, after) /
                                               get_pace(split->samples, split->before));
    double error = hypot(split->deviation * MEDIAN_LOSS * sqrt(1.0 / split->before + 1.0 / after),
                         UNEVEN_PACE * pace);
    double degrees = split->count - 2 + BORROWED_RUNS;

    return pow(1 + pow((split->high - split->low) / error, 2) / degrees, -(degrees + 1) / 2);
}

/* That the slow runs are so many spikes. One that is not slow takes back one that is. */
static double
find_chance_of_spikes(const FlSplit *split, double rate)
{
    int runs = 0;

    for (guint i = split->before; i < split->count; i++)
        runs += is_high(split, i) ? 1 : -1;
    return pow(rate, MAX(runs, 0));
}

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

/* That the test has two speeds, at any odds, by its runs before the step. With one speed, a run is
 * high at RATE. */
static double
find_chance_of_two_speeds(const FlSplit *split, double rate)
{
    double two = TWO_SPEED_SHARE;
    double one = 1 - TWO_SPEED_SHARE;

    for (guint i = 0, slow = 0; i < split->before; i++) {
        gboolean high = is_high(split, i);

        two *= (high ? slow + 1.0 : i - slow + 1.0) / (i + 2);
        one *= high ? rate : 1 - rate;
        slow += high;
    }
    return two / (two + one);
}

/* That a test with two speeds runs at the slower so often from then on. */
static double
find_chance_of_streak(const FlSplit *split)
{
    guint slow = count_high_before(split);
    double chance = 1;

    for (guint i = split->before; i < split->count; i++)
        chance *= is_high(split, i) ? (++slow) / (i + 2.0) : STRAY_ODDS;
    return MIN(chance, 1);
}

static gboolean
is_large_enough(const FlSplit *split)
{
    double factor = exp(split->high - split->low);
    guint recent = MIN(split->before, ESTABLISHED_RUNS);

    if (factor < FL_LEAST_FACTOR || factor > ABSURD_FACTOR)
        return FALSE;

    double usual = fl_samples_get_seconds(split->samples + split->before - recent, recent);
    double now =
        fl_samples_get_seconds(split->samples + split->before, split->count - split->before);

    return now >= LEAST_REPORTED_FACTOR * usual &&
           MAX(usual, SHORTEST_SECONDS) * (factor - 1) >= FL_LEAST_SECONDS;
}

gboolean
fl_split_is_reconfigured(const FlSplit *split)
{
    const FlSample *after = &split->samples[split->before];
    gint64 old = after[-1].lap->settings;

    return old != 0 && after[-2].lap->settings == old && after->lap->settings != 0 &&
           after->lap->settings != old;
}

static double
weigh_suite(const FlSplit *split)
{
    const FlSample *first = &split->samples[split->before];
    guint runs = split->count - split->before;
    gboolean once_busy = FALSE;

    if (fl_split_is_reconfigured(split))
        return split->evidence + SETTING_EVIDENCE;
    if (runs < SUITE_RUNS ||
        split->samples[split->count - 1].lap->start - first->lap->start < SUITE_SECONDS)
        return 0;
    for (guint i = 0; i < split->before; i++)
        once_busy |= fl_split_get_level(split, i) > split->high - split->deviation;
    return runs >= (once_busy ? ONCE_BUSY_RUNS : LONE_SUITE_RUNS)
               ? split->evidence
               : MIN(split->evidence, FL_LEAST_EVIDENCE);
}

FlSplit
fl_split_weigh(const FlSeries *series, guint before, gint64 test, FlNoise noise)
{
    guint recent = MIN(before, ESTABLISHED_RUNS);
    FlSplit split = {
        series->samples, before, series->count,
        fl_level_clamp(fl_samples_get_level(series->samples + before - recent, recent)),
        fl_level_clamp(fl_samples_get_level(series->samples + before, series->count - before))};

    if (!is_high(&split, before) || split.high <= split.low)
        return split;
    drop_old_speed(&split);
    split.low = fl_level_clamp(fl_samples_get_level(split.samples, split.before));
    if (!is_large_enough(&split))
        return split;
    noise = test == FL_WHOLE_SUITE ? SUITE_NOISE : noise;
    split.deviation = measure_deviation(&split, noise.deviation);

    double two_speeds =
        find_chance_of_two_speeds(&split, find_chance_of_high(&split, noise.spike_rate));
    double streak = find_chance_of_streak(&split);
    double chance =
        find_chance_of_noise(&split, test) + find_chance_of_spikes(&split, noise.spike_rate);

    /* Its speed may go by the day, so that other configurations would be no witnesses. */
    if (two_speeds > 0.5 && count_high_before(&split) > 1)
        return split;
    split.evidence = -log(chance + two_speeds * streak);
    split.witness = -log(chance + streak);
    if (test == FL_WHOLE_SUITE)
        split.evidence = weigh_suite(&split);
    return split;
}
