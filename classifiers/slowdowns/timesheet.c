#include "classifiers/slowdowns/timesheet.h"

#include <math.h>

#include "classifiers/slowdowns/numbers.h"

/* A test's usual level is the median of so many, which follows a change within five laps. */
#define USUAL_SAMPLES 9
/* A shorter test mostly measures how long a process takes to start. */
#define TELLING_SECONDS 0.1
/* The median of fewer tests would follow the one or two that got slower. */
#define FEWEST_TELLING 5
/* No node is so much slower or faster than another: the times are in another unit. */
#define OTHER_UNIT 100

/* A crowd is the tests within so much of its middle, which is found in so many rounds. Two crowds
 * are no mere ends of one spread if they are so far apart, and hold so much of the suite. */
#define CROWD_REACH 0.25
#define CROWD_ROUNDS 3
#define CROWDS_APART 0.5
#define CROWDED 0.8
#define ABOUT_HALF 0.35

/* A spike is no mere noise: it lies so many times as far above the usual level as the quartiles lie
 * apart. */
#define SPIKE_SPREADS 3
/* Until the configuration shows its own, spikes are taken to be as in so many runs at this rate. */
#define ASSUMED_RUNS 50
#define ASSUMED_SPIKE_RATE 0.01
/* However quiet it has been, a machine may stall. */
#define LEAST_SPIKE_RATE 0.0025
#define LEAST_DEVIATION 0.05
/* Tests feel a busy node unequally, by about this share of what they have in common. */
#define UNEVEN_PACE 0.3

/* Both by a lap's number, modulo the size. A lap without a time has 0 seconds. */
typedef struct {
    float seconds[FL_TIMESHEET_LAPS];
    float levels[FL_TIMESHEET_LAPS];
} Row;

struct FlTimesheet {
    FlLap laps[FL_TIMESHEET_LAPS]; /* likewise, and without their arrays */
    gint64 newest;
    guint count;
    GHashTable *rows; /* a test to its Row */
    double deviation;
    FlSeries few[FEWEST_TELLING - 1]; /* as in FlNoise */
    guint few_count;
};

FlTimesheet *
fl_timesheet_new(void)
{
    FlTimesheet *self = g_new0(FlTimesheet, 1);

    self->rows = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return self;
}

void
fl_timesheet_free(FlTimesheet *self)
{
    g_hash_table_unref(self->rows);
    g_free(self);
}

/* Of the lap that is AGE laps older than the newest. */
static guint
get_slot(const FlTimesheet *self, guint age)
{
    return (guint)((self->newest - age) % FL_TIMESHEET_LAPS);
}

static void
clear_slot(gpointer test, gpointer row, gpointer slot)
{
    ((Row *)row)->seconds[GPOINTER_TO_UINT(slot)] = 0;
}

static void
write_time(FlTimesheet *self, gint64 test, double seconds, double level)
{
    Row *row = g_hash_table_lookup(self->rows, GSIZE_TO_POINTER(test));

    if (row == NULL)
        g_hash_table_insert(self->rows, GSIZE_TO_POINTER(test), row = g_new0(Row, 1));
    row->seconds[get_slot(self, 0)] = (float)seconds;
    row->levels[get_slot(self, 0)] = (float)level;
}

static double
get_log_pace(const FlLap *lap)
{
    return log((double)lap->pace / FL_FACTOR_UNIT);
}

void
fl_timesheet_recall(FlTimesheet *self, const FlLap *lap, const GArray *times)
{
    double pace = get_log_pace(lap);

    self->newest = lap->number;
    self->laps[get_slot(self, 0)] = *lap;
    if (self->count == FL_TIMESHEET_LAPS)
        g_hash_table_foreach(self->rows, clear_slot, GUINT_TO_POINTER(get_slot(self, 0)));
    else
        self->count++;
    for (guint i = 0; i < times->len; i++) {
        const FlTime *time = &g_array_index(times, FlTime, i);
        double seconds = (double)time->millis / 1000;

        write_time(self, time->test, seconds, log(seconds) - pace);
    }
    /* Its level is the pace, which tests that come and go do not move, on a scale of its own. */
    if (lap->paced)
        write_time(self, FL_WHOLE_SUITE, (double)lap->total / 1000, log((double)lap->pace));
}

/* What a lap's times come to against the laps before it. */
typedef struct {
    GArray *telling; /* of double: how far above its usual level each long test is */
    GArray *all;     /* the same of every test */
    GArray *drops;   /* of double: likewise for a test that rose in the last lap, less that rise */
    gint64 first_telling[FEWEST_TELLING]; /* the tests of the first few in TELLING */
} Comparison;

static void
compare_time(const FlTimesheet *self, const FlTime *time, Comparison *comparison)
{
    const Row *row = g_hash_table_lookup(self->rows, GSIZE_TO_POINTER(time->test));
    double levels[USUAL_SAMPLES];
    guint count = 0;

    for (guint age = 0; row != NULL && age < self->count && count < USUAL_SAMPLES; age++) {
        if (row->seconds[get_slot(self, age)] > 0)
            levels[count++] = row->levels[get_slot(self, age)];
    }
    if (count == 0)
        return;

    double last = levels[0];
    gboolean rose = count > 1 && last - levels[1] > log(FL_SPIKE);
    double usual = fl_median(levels, count);
    double excess = log((double)time->millis / 1000) - usual;

    g_array_append_val(comparison->all, excess);
    if (usual + get_log_pace(&self->laps[get_slot(self, 0)]) < log(TELLING_SECONDS))
        return;
    if (comparison->telling->len < FEWEST_TELLING)
        comparison->first_telling[comparison->telling->len] = time->test;
    g_array_append_val(comparison->telling, excess);
    if (rose && last - usual > SPIKE_SPREADS * (levels[count - 1 - count / 4] - levels[count / 4]))
        g_array_append_vals(comparison->drops, &(double){excess + usual - last}, 1);
}

static double
find_median(GArray *values)
{
    return fl_median((double *)(gpointer)values->data, values->len);
}

/* The logarithm of the pace of the last few laps. */
static double
find_usual_pace(const FlTimesheet *self)
{
    double paces[USUAL_SAMPLES] = {0};
    guint count = MIN(self->count, USUAL_SAMPLES);

    for (guint age = 0; age < count; age++)
        paces[age] = get_log_pace(&self->laps[get_slot(self, age)]);
    return fl_median(paces, MAX(count, 1));
}

/* Of a lap whose tests are too few or too short to tell it. ALL is as in Comparison. */
static double
guess_pace(GArray *all, double usual)
{
    double shared = all->len >= FEWEST_TELLING ? find_median(all) : usual;

    return fabs(shared - usual) > log(OTHER_UNIT) ? shared : usual;
}

/* Tests that are about equally far above their usual levels. */
typedef struct {
    double middle;
    double share;
} Crowd;

/* The one around the value at the quantile START of SORTED (of double). */
static Crowd
find_crowd(const GArray *sorted, double start)
{
    const double *values = (const double *)(gpointer)sorted->data;
    Crowd crowd = {values[(guint)(start * sorted->len)]};

    for (guint round = 0; round < CROWD_ROUNDS; round++) {
        guint first = 0;
        guint end = sorted->len;

        while (first + 1 < end && values[first] < crowd.middle - CROWD_REACH)
            first++;
        while (first + 1 < end && values[end - 1] > crowd.middle + CROWD_REACH)
            end--;
        crowd = (Crowd){(values[(first + end - 1) / 2] + values[(first + end) / 2]) / 2,
                        (double)(end - first) / sorted->len};
    }
    return crowd;
}

/* Many tests that step would pull a plain median after them. If they are about half, the pace is
 * that of the half which is nearer to the USUAL one. TELLING is as in Comparison. */
static double
find_pace(GArray *telling, double usual)
{
    double median = find_median(telling);
    Crowd low = find_crowd(telling, 0.25);
    Crowd high = find_crowd(telling, 0.75);

    if (high.middle - low.middle < CROWDS_APART || low.share + high.share < CROWDED)
        return median;
    if (MIN(low.share, high.share) < ABOUT_HALF)
        return low.share > high.share ? low.middle : high.middle;
    return fabs(low.middle - usual) < fabs(high.middle - usual) ? low.middle : high.middle;
}

static gint64
count_most_timed(const FlTimesheet *self)
{
    gint64 most = 0;

    for (guint age = 0; age < MIN(self->count, USUAL_SAMPLES); age++)
        most = MAX(most, self->laps[get_slot(self, age)].timed);
    return most;
}

void
fl_timesheet_measure(FlTimesheet *self, FlLap *lap, const GArray *times)
{
    g_autoptr(GArray) telling = g_array_sized_new(FALSE, FALSE, sizeof(double), times->len);
    g_autoptr(GArray) all = g_array_sized_new(FALSE, FALSE, sizeof(double), times->len);
    g_autoptr(GArray) drops = g_array_new(FALSE, FALSE, sizeof(double));
    Comparison comparison = {telling, all, drops};

    lap->total = 0;
    for (guint i = 0; i < times->len; i++) {
        lap->total += g_array_index(times, FlTime, i).millis;
        compare_time(self, &g_array_index(times, FlTime, i), &comparison);
    }

    gboolean told = telling->len >= FEWEST_TELLING;
    double usual = find_usual_pace(self);
    double pace = told ? find_pace(telling, usual) : guess_pace(all, usual);

    lap->pace = (gint64)CLAMP(round(exp(pace) * FL_FACTOR_UNIT), 1, 1e15);
    lap->timed = times->len;
    lap->paced = (told || (self->count == 0 && lap->timed >= FEWEST_TELLING)) &&
                 2 * lap->timed > count_most_timed(self);
    lap->spikes = 0;
    for (guint i = 0; i < drops->len; i++)
        lap->spikes += g_array_index(drops, double, i) - pace < -log(FL_SPIKE);
    for (guint i = 0; i < telling->len; i++)
        g_array_index(telling, double, i) = fabs(g_array_index(telling, double, i) - pace);
    self->deviation = told ? FL_MAD_TO_DEVIATION * find_median(telling) : 0;
    fl_timesheet_recall(self, lap, times);
    self->few_count = told ? 0 : telling->len;
    for (guint i = 0; i < self->few_count; i++)
        fl_timesheet_get_series(self, comparison.first_telling[i], &self->few[i]);
}

void
fl_timesheet_get_series(const FlTimesheet *self, gint64 test, FlSeries *series)
{
    const Row *row = g_hash_table_lookup(self->rows, GSIZE_TO_POINTER(test));
    guint slot = get_slot(self, self->count);
    guint count = 0;

    for (guint i = 0; row != NULL && i < self->count; i++) {
        slot = slot + 1 < FL_TIMESHEET_LAPS ? slot + 1 : 0;
        if (row->seconds[slot] > 0)
            series->samples[count++] =
                (FlSample){&self->laps[slot], row->seconds[slot], row->levels[slot]};
    }
    series->count = count;
}

FlNoise
fl_timesheet_get_noise(const FlTimesheet *self)
{
    double spikes = ASSUMED_RUNS * ASSUMED_SPIKE_RATE;
    double runs = ASSUMED_RUNS;

    for (guint age = 0; age < self->count; age++) {
        spikes += (double)self->laps[get_slot(self, age)].spikes;
        runs += (double)self->laps[get_slot(self, age)].timed;
    }
    return (FlNoise){MAX(self->deviation, LEAST_DEVIATION), MAX(spikes / runs, LEAST_SPIKE_RATE),
                     UNEVEN_PACE, .few = self->few, .few_count = self->few_count};
}

double
fl_samples_get_level(const FlSample *samples, guint count)
{
    double levels[FL_TIMESHEET_LAPS];

    for (guint i = 0; i < count; i++)
        levels[i] = samples[i].level;
    return fl_median(levels, count);
}

double
fl_samples_get_seconds(const FlSample *samples, guint count)
{
    double seconds[FL_TIMESHEET_LAPS];

    for (guint i = 0; i < count; i++)
        seconds[i] = samples[i].seconds;
    return fl_median(seconds, count);
}
