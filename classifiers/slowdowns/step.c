#include "classifiers/slowdowns/step.h"

#include <math.h>

#include "classifiers/slowdowns/numbers.h"

/* A smaller change is not worth anybody's morning. */
#define LEAST_FACTOR 1.3
#define LEAST_SECONDS 0.5
/* A test that only kept its time while the others got faster is no slower. */
#define LEAST_REPORTED_FACTOR 1.15
/* A larger step is a writer that has gone from seconds to milliseconds. */
#define ABSURD_FACTOR 500
/* Below this a time is the timer's noise, so all such times are taken to be equal. */
#define SHORTEST_SECONDS 0.05
/* So much slower is slow, even where the step was far larger. */
#define SURELY_SLOW 1.5

/* Fewer runs say too little of what is usual. */
#define FEWEST_BEFORE 5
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
/* A test that took at least so many runs to grow has crept, and no one range is to blame. */
#define CREEPING_RUNS 6
/* Of the Student distribution that the noise is taken to have: its tails are heavy. */
#define TAIL_DEGREES 3.0
/* Every onset that fits within this much evidence of the best is possible, and is in the range. */
#define DOUBT 2.5
/* A step with less evidence adds nothing to those of other configurations. */
#define LEAST_EVIDENCE 5.5
#define NEAR_RUNS 2

/* A series cut in two. */
typedef struct {
    const FlSample *samples;
    guint before; /* the first so many are the usual ones */
    guint count;
    double low; /* the levels of the two sides */
    double high;
    double deviation;
    double evidence; /* these two are as in FlRise */
    double witness;
} Split;

static double
clamp_level(double level)
{
    return MAX(level, log(SHORTEST_SECONDS));
}

static double
get_level(const Split *split, guint index)
{
    return clamp_level(split->samples[index].level);
}

static gboolean
is_high(const Split *split, guint index)
{
    return get_level(split, index) > (split->low + split->high) / 2;
}

static guint
count_high_before(const Split *split)
{
    guint count = 0;

    for (guint i = 0; i < split->before; i++)
        count += is_high(split, i);
    return count;
}

/* Leaves out the runs from before a speed-up that has lasted. */
static void
drop_old_speed(Split *split)
{
    guint old = 0;

    while (old < split->before && (is_high(split, old) || (old > 0 && is_high(split, old + 1))))
        old++;

    Split rest = {split->samples + old, split->before - old, split->count - old, split->low,
                  split->high};

    if (rest.before >= ESTABLISHED_RUNS && count_high_before(&rest) == 0)
        *split = rest;
}

static double
measure_deviation(const Split *split, double typical)
{
    double distances[FL_TIMESHEET_LAPS];
    double squares = BORROWED_RUNS * typical * typical;

    for (guint i = 0; i < split->count; i++)
        distances[i] = fabs(get_level(split, i) - (i < split->before ? split->low : split->high));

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
find_chance_of_noise(const Split *split, gint64 test)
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
find_chance_of_spikes(const Split *split, double rate)
{
    int runs = 0;

    for (guint i = split->before; i < split->count; i++)
        runs += is_high(split, i) ? 1 : -1;
    return pow(rate, MAX(runs, 0));
}

/* That a usual run lies nearer to the slow side, by a spike or by plain noise. */
static double
find_chance_of_high(const Split *split, double spike_rate)
{
    double distances[FL_TIMESHEET_LAPS];

    for (guint i = 0; i < split->before; i++)
        distances[i] = fabs(get_level(split, i) - split->low);

    double deviation = FL_MAD_TO_DEVIATION * fl_median(distances, split->before);
    double noise = erfc((split->high - split->low) / 2 / MAX(deviation, 1e-9) / G_SQRT2) / 2;

    return MAX(spike_rate, MIN(noise, MOST_HIGH_BY_NOISE));
}

/* That the test has two speeds, at any odds, by its runs before the step. With one speed, a run is
 * high at RATE. */
static double
find_chance_of_two_speeds(const Split *split, double rate)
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
find_chance_of_streak(const Split *split)
{
    guint slow = count_high_before(split);
    double chance = 1;

    for (guint i = split->before; i < split->count; i++)
        chance *= is_high(split, i) ? (++slow) / (i + 2.0) : STRAY_ODDS;
    return MIN(chance, 1);
}

static gboolean
is_large_enough(const Split *split)
{
    double factor = exp(split->high - split->low);
    guint recent = MIN(split->before, ESTABLISHED_RUNS);

    if (factor < LEAST_FACTOR || factor > ABSURD_FACTOR)
        return FALSE;

    double usual = fl_samples_get_seconds(split->samples + split->before - recent, recent);
    double now =
        fl_samples_get_seconds(split->samples + split->before, split->count - split->before);

    return now >= LEAST_REPORTED_FACTOR * usual &&
           MAX(usual, SHORTEST_SECONDS) * (factor - 1) >= LEAST_SECONDS;
}

/* Whether the settings changed with the lap AFTER, having held before it. */
static gboolean
is_reconfigured(const FlSample *after)
{
    gint64 old = after[-1].lap->settings;

    return old != 0 && after[-2].lap->settings == old && after->lap->settings != 0 &&
           after->lap->settings != old;
}

static double
weigh_suite(const Split *split)
{
    const FlSample *first = &split->samples[split->before];
    guint runs = split->count - split->before;
    gboolean once_busy = FALSE;

    if (is_reconfigured(first))
        return split->evidence + SETTING_EVIDENCE;
    if (runs < SUITE_RUNS ||
        split->samples[split->count - 1].lap->start - first->lap->start < SUITE_SECONDS)
        return 0;
    for (guint i = 0; i < split->before; i++)
        once_busy |= get_level(split, i) > split->high - split->deviation;
    return runs >= (once_busy ? ONCE_BUSY_RUNS : LONE_SUITE_RUNS)
               ? split->evidence
               : MIN(split->evidence, LEAST_EVIDENCE);
}

static Split
try_split(const FlSeries *series, guint before, gint64 test, FlNoise noise)
{
    guint recent = MIN(before, ESTABLISHED_RUNS);
    Split split = {
        series->samples, before, series->count,
        clamp_level(fl_samples_get_level(series->samples + before - recent, recent)),
        clamp_level(fl_samples_get_level(series->samples + before, series->count - before))};

    if (!is_high(&split, before) || split.high <= split.low)
        return split;
    drop_old_speed(&split);
    split.low = clamp_level(fl_samples_get_level(split.samples, split.before));
    if (!is_large_enough(&split))
        return split;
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

/* The evidence that the run at INDEX is a slow one. A run far above both sides gives little. */
static double
weigh_run(const Split *split, guint index)
{
    double scale = TAIL_DEGREES * split->deviation * split->deviation;
    double level = get_level(split, index);

    return (TAIL_DEGREES + 1) / 2 *
           log((scale + pow(level - split->low, 2)) / (scale + pow(level - split->high, 2)));
}

static void
place_onset(const Split *split, FlRise *rise)
{
    double fits[FL_TIMESHEET_LAPS + 1] = {0}; /* of an onset at each run */
    double best = -INFINITY;
    guint earliest = 1;
    guint latest = split->count - 1;

    for (guint i = split->count - 1; i > 0; i--) {
        fits[i] = fits[i + 1] + weigh_run(split, i);
        best = MAX(best, fits[i]);
    }
    while (fits[earliest] < best - DOUBT)
        earliest++;
    while (fits[latest] < best - DOUBT)
        latest--;
    fl_rise_set_onset(rise, split->samples[earliest - 1].lap, split->samples[latest].lap);
    rise->reconfigured = is_reconfigured(&split->samples[split->before]);
}

/* How much of the spread of LEVELS a straight line through SHAPE accounts for. */
static double
measure_fit(const double *levels, const double *shape, guint count)
{
    double mean = 0;
    double spread = 0;
    double shared = 0;

    for (guint i = 0; i < count; i++)
        mean += shape[i] / count;
    for (guint i = 0; i < count; i++) {
        spread += pow(shape[i] - mean, 2);
        shared += (shape[i] - mean) * levels[i];
    }
    return shared * fabs(shared) / spread;
}

/* Whether a slope from some run on fits better than the step. */
static gboolean
has_crept(const Split *split)
{
    double levels[FL_TIMESHEET_LAPS];
    double shape[FL_TIMESHEET_LAPS];
    double margin = (split->high - split->low) / 2;

    for (guint i = 0; i < split->count; i++) {
        /* A spike is to favour neither. */
        double side = i < split->before ? split->low : split->high;

        levels[i] = CLAMP(get_level(split, i), side - margin, side + margin);
        shape[i] = i >= split->before;
    }

    double step = measure_fit(levels, shape, split->count);

    for (guint from = 0; from + CREEPING_RUNS < split->count; from++) {
        for (guint i = 0; i < split->count; i++)
            shape[i] = i > from ? i - from : 0;
        if (measure_fit(levels, shape, split->count) > step)
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_near(const FlSeries *series, guint index, gint64 lap)
{
    return lap == 0 || (series->samples[index - NEAR_RUNS].lap->number <= lap &&
                        series->samples[index + NEAR_RUNS].lap->number >= lap);
}

gboolean
fl_step_find(const FlSeries *series, gint64 test, FlNoise noise, gint64 near, FlRise *rise)
{
    Split best = {0};

    G_STATIC_ASSERT(NEAR_RUNS < FL_LASTING_RUNS && NEAR_RUNS < FEWEST_BEFORE);
    for (guint runs = FL_LASTING_RUNS;
         runs <= FL_SETTLED_RUNS + NEAR_RUNS && runs + FEWEST_BEFORE <= series->count; runs++) {
        Split split = is_near(series, series->count - runs, near)
                          ? try_split(series, series->count - runs, test,
                                      test == FL_WHOLE_SUITE ? SUITE_NOISE : noise)
                          : (Split){0};

        if (split.evidence > best.evidence ||
            (split.evidence == best.evidence && split.witness > best.witness))
            best = split;
    }
    if (best.evidence < LEAST_EVIDENCE ||
        (!is_reconfigured(&best.samples[best.before]) && has_crept(&best)))
        return FALSE;

    double level = fl_samples_get_level(best.samples, best.before);
    gint64 first = rise->first;

    place_onset(&best, rise);
    /* The findings of every slow run tell of this, and need not be written again for a trifle. */
    if (rise->first != first)
        rise->usual = llround(fl_samples_get_seconds(best.samples, best.before) * 1000);
    rise->evidence = (gint64)(MIN(best.evidence, FL_MOST_EVIDENCE) * FL_EVIDENCE_UNIT);
    rise->witness =
        (gint64)(CLAMP(best.witness, 0, MIN(best.evidence, FL_MOST_WITNESS)) * FL_EVIDENCE_UNIT);
    rise->level = (gint64)ceil(exp(level) * 1000);
    rise->factor = llround(exp(best.high - level) * FL_FACTOR_UNIT);
    return TRUE;
}

gboolean
fl_step_is_possible(const FlSeries *series)
{
    if (series->count < FEWEST_BEFORE + FL_LASTING_RUNS)
        return FALSE;

    guint before = series->count - FL_LASTING_RUNS;
    const FlSample *latest = series->samples + before;
    double least = INFINITY;
    guint lower = 0;

    for (guint i = 0; i < FL_LASTING_RUNS; i++)
        least = MIN(least, latest[i].level);
    for (guint i = 0; i < before; i++)
        lower += series->samples[i].level < least - log(LEAST_FACTOR) / 2;
    return lower >= MAX(FEWEST_BEFORE - 1, before / 3) &&
           latest[FL_LASTING_RUNS - 1].seconds >= LEAST_SECONDS;
}

double
fl_step_place(const FlRise *rise, const FlSample *sample)
{
    double level = log((double)rise->level / 1000);
    double low = clamp_level(level);
    double step = level + log((double)rise->factor / FL_FACTOR_UNIT) - low;

    return (clamp_level(sample->level) - low) /
           CLAMP(step / 2, log(LEAST_FACTOR) / 2, log(SURELY_SLOW));
}

void
fl_rise_set_onset(FlRise *rise, const FlLap *good, const FlLap *first)
{
    rise->good = good != NULL ? good->number : 0;
    rise->good_start = good != NULL ? good->start : 0;
    rise->good_line = good != NULL ? good->line : 0;
    rise->first = first->number;
    rise->first_start = first->start;
    rise->first_line = first->line;
}
