#include "classifiers/slowdowns/noise.h"

#include <math.h>

#include "classifiers/slowdowns/numbers.h"

/* A test's own runs are few, so its noise is judged as if it had so many more of the usual kind. */
#define BORROWED_RUNS 4
/* A run that is further off than so many deviations counts as if it were not. */
#define WILD 3.0
/* The median of a few values varies this much more than their mean. */
#define MEDIAN_LOSS 1.15
/* Runs in a row are not independent: a level wanders by about this share of its deviation. */
#define WANDER 0.3

/* The scale of a test's noise is not known, so each of these is tried: from 3% to 80%. */
#define SCALES 8
#define LEAST_SCALE 0.03
#define SCALE_STEP 1.6
/* The logarithm of a test's scale is within about so much of that of the others. */
#define SCALE_SPREAD 0.6
/* Half of all steps are taken to be below a doubling or so, and half of all spikes below four
 * times. */
#define STEP_SPREAD 0.5
#define SPIKE_SPREAD 1.0

double
fl_noise_measure(const FlSplit *split, double typical)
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

/* The density of SIZE, a logarithm. Half of the sizes are within SPREAD of the LEAST, and any
 * larger one is possible. */
static double
find_density_of_size(double size, double least, double spread)
{
    return 2 / G_PI / spread / (1 + pow(MAX(size - least, 0) / spread, 2));
}

static double
find_density_of_step(const FlSplit *split)
{
    return find_density_of_size(split->high - split->low, log(FL_LEAST_FACTOR), STEP_SPREAD);
}

/* What a run leaves to the next. */
typedef struct {
    double distance; /* above its level */
    double lasting;  /* the chance that this was noise, which carries over, and no spike */
} Trace;

/* The density of a run that is DISTANCE above its level. Moves TRACE on from the run before. */
static double
find_density_of_run(double distance, double scale, const FlNoise *noise, Trace *trace)
{
    double spike =
        distance > log(FL_SPIKE) ? find_density_of_size(distance, log(FL_SPIKE), SPIKE_SPREAD) : 0;
    double plain = fl_student(distance, scale);

    if (noise->carry > 0)
        plain = (1 - trace->lasting) * plain +
                trace->lasting * fl_student(distance - noise->carry * trace->distance, scale);
    plain *= 1 - noise->spike_rate;

    double density = plain + noise->spike_rate * spike;

    *trace = (Trace){distance, plain / density};
    return density;
}

/* The logarithm of the median pace of COUNT runs from FIRST on. */
static double
find_pace(const FlSplit *split, guint first, guint count)
{
    double paces[FL_TIMESHEET_LAPS];

    for (guint i = 0; i < count; i++)
        paces[i] = (double)split->samples[first + i].lap->pace;
    return log(fl_median(paces, count));
}

/* Slow runs that agree with each other tell far more than their number does, since spikes come in
 * all sizes. */
double
fl_noise_compare_levels(const FlSplit *split, const gboolean *slow, FlNoise noise)
{
    double usual = find_pace(split, 0, split->before);
    double uneven[FL_TIMESHEET_LAPS];
    double level = fl_level_clamp(fl_samples_get_level(split->samples, split->count));
    double one = 0;
    double two = 0;

    for (guint i = 0; i < split->count; i++)
        uneven[i] = noise.uneven * (log((double)split->samples[i].lap->pace) - usual);
    for (guint step = 0; step < SCALES; step++) {
        double scale = LEAST_SCALE * pow(SCALE_STEP, step);
        double with_one = fl_student(log(scale / noise.deviation), SCALE_SPREAD);
        double with_two = with_one * find_density_of_step(split);
        double precision = 0;
        Trace of_one = {0};
        Trace of_two = {0};

        for (guint i = 0; i < split->count; i++) {
            double own = sqrt(scale * scale + uneven[i] * uneven[i]);
            double run = fl_split_get_level(split, i);

            with_one *= find_density_of_run(run - level, own, &noise, &of_one);
            with_two *= find_density_of_run(run - (slow[i] ? split->high : split->low), own, &noise,
                                            &of_two);
            precision += pow((slow[i] - (i > 0 && slow[i - 1] ? noise.carry : 0)) / own, 2);
        }
        one += with_one;
        /* The second level was chosen to fit, and only so narrow a band of sizes fits as well. */
        two += with_two * MEDIAN_LOSS * sqrt(2 * G_PI / precision);
    }
    return one / two;
}

/* How much likelier it is that the runs after the cut have shifted than that they have stepped:
 * they were on a slower node, or the level wandered, or the runs before did not tell it well. */
static double
compare_shifts(const FlSplit *split, FlNoise noise)
{
    double pace = find_pace(split, split->before, split->count - split->before) -
                  find_pace(split, 0, split->before);
    double size = split->high - split->low;
    /* Runs that resemble each other tell only as much as so many independent ones. */
    double runs = MAX(split->before * (1 - noise.carry) / (1 + noise.carry), 1);
    double error =
        hypot(split->deviation * hypot(MEDIAN_LOSS / sqrt(runs), WANDER), noise.uneven * pace);
    double degrees = split->count - 2 + BORROWED_RUNS;

    return pow(1 + pow(size / error, 2) / degrees, -(degrees + 1) / 2) /
           (error * sqrt(2 * G_PI) * find_density_of_step(split));
}

double
fl_noise_find_odds(const FlSplit *split, FlNoise noise)
{
    gboolean slow[FL_TIMESHEET_LAPS];

    for (guint i = 0; i < split->count; i++)
        slow[i] = i >= split->before;
    return fl_noise_compare_levels(split, slow, noise) + compare_shifts(split, noise);
}
