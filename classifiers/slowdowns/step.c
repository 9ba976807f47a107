#include "classifiers/slowdowns/step.h"

#include <math.h>

#include "classifiers/slowdowns/evidence.h"
#include "classifiers/slowdowns/numbers.h"

/* So much slower is slow, even where the step was far larger. */
#define SURELY_SLOW 1.5

/* A step with less evidence adds nothing to those of other configurations. */
#define LEAST_EVIDENCE 4.0
/* Fewer runs say too little of what is usual. */
#define FEWEST_BEFORE 5
/* A test that took at least so many runs to grow has crept, and no one range is to blame. */
#define CREEPING_RUNS 6
/* Every onset that fits within this much evidence of the best is possible, and is in the range. */
#define DOUBT 2.5
/* A configuration that builds older code is a run behind the others, and is the very one that can
 * narrow their range. */
#define YOUNG_RUNS (FL_LASTING_RUNS - 1)
/* Further runs may move a known step by so many. */
#define NEAR_RUNS 2

/* The evidence that the run at INDEX is a slow one. A run far above both sides gives little. */
static double
weigh_run(const FlSplit *split, guint index)
{
    double level = fl_split_get_level(split, index);

    return log(fl_student(level - split->high, split->deviation) /
               fl_student(level - split->low, split->deviation));
}

static void
place_onset(const FlSplit *split, FlRise *rise)
{
    double fits[FL_TIMESHEET_LAPS + 1] = {0}; /* of an onset at each run */
    guint best = split->count - 1;
    guint earliest = 1;
    guint latest = split->count - 1;

    for (guint i = split->count - 1; i > 0; i--) {
        fits[i] = fits[i + 1] + weigh_run(split, i);
        best = fits[i] > fits[best] ? i : best;
    }
    while (fits[earliest] < fits[best] - DOUBT)
        earliest++;
    while (fits[latest] < fits[best] - DOUBT)
        latest--;
    fl_rise_set_onset(rise, split->samples[earliest - 1].lap, split->samples[latest].lap);
    rise->likeliest = (FlLines){split->samples[best - 1].lap->line, split->samples[best].lap->line};
    rise->reconfigured = fl_split_is_reconfigured(split);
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
has_crept(const FlSplit *split)
{
    double levels[FL_TIMESHEET_LAPS];
    double shape[FL_TIMESHEET_LAPS];
    double margin = (split->high - split->low) / 2;

    for (guint i = 0; i < split->count; i++) {
        /* A spike is to favour neither. */
        double side = i < split->before ? split->low : split->high;

        levels[i] = CLAMP(fl_split_get_level(split, i), side - margin, side + margin);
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

/* A quick test, which the last RUNS of SERIES pass if a step is worth looking for. */
static gboolean
is_raised(const FlSeries *series, guint runs)
{
    if (series->count < FEWEST_BEFORE + runs ||
        series->samples[series->count - 1].seconds < FL_LEAST_SECONDS)
        return FALSE;

    guint before = series->count - runs;
    const FlSample *latest = series->samples + before;
    double least = INFINITY;
    guint lower = 0;

    for (guint i = 0; i < runs; i++)
        least = MIN(least, latest[i].level);
    for (guint i = 0; i < before; i++)
        lower += series->samples[i].level < least - log(FL_LEAST_FACTOR) / 2;
    return lower >= MAX(FEWEST_BEFORE - 1, before / 3);
}

static FlSplit
find_lasting_split(const FlSeries *series, gint64 test, FlNoise noise, gint64 near)
{
    FlSplit best = {0};

    G_STATIC_ASSERT(NEAR_RUNS < FL_LASTING_RUNS && NEAR_RUNS < FEWEST_BEFORE);
    for (guint runs = FL_LASTING_RUNS;
         runs <= FL_SETTLED_RUNS + NEAR_RUNS && runs + FEWEST_BEFORE <= series->count; runs++) {
        FlSplit split = is_near(series, series->count - runs, near)
                            ? fl_evidence_weigh(series, series->count - runs, test, noise)
                            : (FlSplit){0};

        if (split.evidence > best.evidence ||
            (split.evidence == best.evidence && split.witness > best.witness))
            best = split;
    }
    return best;
}

gboolean
fl_step_find(const FlSeries *series, gint64 test, FlNoise noise, gint64 near, FlRise *rise)
{
    FlSplit best = {0};

    if (near == 0 && !is_raised(series, YOUNG_RUNS))
        return FALSE;
    if (near != 0 || is_raised(series, FL_LASTING_RUNS))
        best = find_lasting_split(series, test, noise, near);
    if (near == 0 && best.evidence < LEAST_EVIDENCE)
        best = fl_evidence_weigh(series, series->count - YOUNG_RUNS, test, noise);
    if (best.samples == NULL || best.evidence < LEAST_EVIDENCE ||
        (!fl_split_is_reconfigured(&best) && has_crept(&best)))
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
    rise->young = best.count - best.before < FL_LASTING_RUNS;
    rise->level = (gint64)ceil(exp(level) * 1000);
    rise->factor = llround(exp(best.high - level) * FL_FACTOR_UNIT);
    return TRUE;
}

double
fl_step_place(const FlRise *rise, const FlSample *sample)
{
    double level = log((double)rise->level / 1000);
    double low = fl_level_clamp(level);
    double step = level + log((double)rise->factor / FL_FACTOR_UNIT) - low;

    return (fl_level_clamp(sample->level) - low) /
           CLAMP(step / 2, log(FL_LEAST_FACTOR) / 2, log(SURELY_SLOW));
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
