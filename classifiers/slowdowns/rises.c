#include "classifiers/slowdowns/rises.h"

#include <math.h>

#include "classifiers/slowdowns/carry.h"
#include "classifiers/slowdowns/speeds.h"
#include "classifiers/slowdowns/step.h"

/* The time is back when a few runs in a row are not slow and lie, in the median, less than this
 * share of the way there; or when so many are not slow, wherever they lie. */
#define BACK_SHARE 0.6
#define UNDECIDED_RUNS 8
/* A test that only kept its time while the others got slower is no faster. */
#define LEAST_REPORTED_GAIN 1.1
/* How slow a test is now is the median of so many runs. */
#define RECENT_RUNS 9
/* Later runs take nothing from a step with so much evidence: the test may have moved again. */
#define FIRM_EVIDENCE 12
/* A step and its fix are two turns between slow and fast, and each stray run adds two. A test with
 * this many, at least once in so many runs, has two speeds. */
#define TWO_SPEED_TURNS 6
#define RUNS_PER_TURN 4

/* One test in the newest lap. */
typedef struct {
    const FlLap *lap;
    gint64 test;
    FlSeries series;
    FlNoise noise;
    GArray *rises; /* the lap's; the test's own are the last, from FIRST on */
    guint first;
} Test;

static FlRise *
get_rise(const Test *test, guint index)
{
    return &g_array_index(test->rises, FlRise, index);
}

static gboolean
is_step(const FlRise *rise)
{
    return !rise->near_limit && !rise->two_speeds;
}

static const FlSample *
get_newest(const Test *test)
{
    return &test->series.samples[test->series.count - 1];
}

/* How many of the test's runs came after the lap NUMBER. */
static guint
count_since(const Test *test, gint64 number)
{
    guint count = 0;

    while (count < test->series.count && get_newest(test)[-(int)count].lap->number > number)
        count++;
    return count;
}

/* The runs that a step after the rises up to END is measured against: those since the last step
 * that holds, and outside any that is over. */
static void
select_runs(const Test *test, guint end, FlSeries *series)
{
    series->count = 0;
    for (guint i = 0; i < test->series.count; i++) {
        gint64 number = test->series.samples[i].lap->number;
        gboolean wanted = TRUE;

        for (guint j = test->first; j < end; j++) {
            const FlRise *rise = get_rise(test, j);

            wanted &=
                !is_step(rise) || (rise->back == 0 ? number >= rise->first
                                                   : number <= rise->good || number >= rise->back);
        }
        if (wanted)
            series->samples[series->count++] = test->series.samples[i];
    }
}

/* Whether a later step stands on top of the one at INDEX. */
static gboolean
is_covered(const Test *test, guint index)
{
    for (guint i = index + 1; i < test->rises->len; i++) {
        if (is_step(get_rise(test, i)) && get_rise(test, i)->back == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean
has_two_speeds(const Test *test, const FlRise *rise)
{
    guint runs = count_since(test, rise->good);
    const FlSample *samples = get_newest(test) + 1 - runs;
    guint turns = 1;

    /* Later, it is a slowdown that has had its time. */
    if (runs == test->series.count)
        return FALSE;
    for (guint i = 1; i < runs; i++)
        turns +=
            (fl_step_place(rise, &samples[i]) >= 1) != (fl_step_place(rise, &samples[i - 1]) >= 1);
    return turns >= TWO_SPEED_TURNS && turns * RUNS_PER_TURN >= runs;
}

static void
look_for_return(const Test *test, FlRise *rise)
{
    guint runs = count_since(test, rise->last);
    const FlSample *samples = get_newest(test) + 1 - runs;

    if (runs < FL_LASTING_RUNS)
        return;

    FlSample middle = {.level = fl_samples_get_level(samples, runs)};
    guint slow = MIN(count_since(test, rise->first - 1) - runs, RECENT_RUNS);
    double slow_seconds = slow > 0
                              ? fl_samples_get_seconds(samples - slow, slow)
                              : (double)rise->usual / 1000 * (double)rise->factor / FL_FACTOR_UNIT;

    if ((fl_step_place(rise, &middle) < BACK_SHARE || runs >= UNDECIDED_RUNS) &&
        LEAST_REPORTED_GAIN * fl_samples_get_seconds(samples, runs) < slow_seconds)
        rise->back = samples->lap->number;
}

/* Returns whether the step at INDEX still stands. */
static gboolean
follow_step(const Test *test, guint index)
{
    FlRise *rise = get_rise(test, index);
    FlSeries series;

    /* A young one is found afresh if this run is slow too. */
    if (rise->young || has_two_speeds(test, rise))
        return FALSE;
    if (rise->back != 0)
        return TRUE;
    if (fl_step_place(rise, get_newest(test)) < 1) {
        look_for_return(test, rise);
        return TRUE;
    }
    rise->last = test->lap->number;
    if (is_covered(test, index))
        return TRUE;

    guint runs = count_since(test, rise->first - 1);

    if (runs <= FL_SETTLED_RUNS && test->lap->number - rise->good <= FL_TIMESHEET_LAPS / 2) {
        FlRise again = *rise;

        select_runs(test, index, &series);
        if (!fl_step_find(&series, test->test, test->noise, rise->first, &again))
            again.evidence = 0;
        if (again.evidence >= rise->evidence || rise->evidence < FIRM_EVIDENCE * FL_EVIDENCE_UNIT) {
            *rise = again;
            return again.evidence > 0;
        }
    }
    runs = MIN(runs, RECENT_RUNS);

    FlSample middle = {.level = fl_samples_get_level(get_newest(test) + 1 - runs, runs)};

    if (fl_step_place(rise, &middle) >= 1)
        rise->factor = llround(exp(middle.level) * 1000 / (double)rise->level * FL_FACTOR_UNIT);
    return TRUE;
}

static void
look_for_step(const Test *test, const FlSeries *series)
{
    FlRise rise = {test->test, .last = test->lap->number,
                   .tests = test->test == FL_WHOLE_SUITE ? 0 : test->lap->timed};

    if (!fl_step_find(series, test->test, test->noise, 0, &rise))
        return;
    for (guint i = test->first; i < test->rises->len; i++) {
        const FlRise *other = get_rise(test, i);

        if (is_step(other) && rise.first <= (other->back != 0 ? other->last : other->first))
            return;
    }
    g_array_append_val(test->rises, rise);
}

/* It is over as soon as it is seen, so it is retired in time and must then be seen again. */
static void
look_for_two_speeds(const Test *test, const FlSeries *series)
{
    FlRise rise = {test->test, .last = test->lap->number, .back = test->lap->number,
                   .two_speeds = TRUE};

    for (guint i = test->first; i < test->rises->len; i++) {
        if (get_rise(test, i)->two_speeds)
            return;
    }
    if (!fl_speeds_are_shown(series, test->noise))
        return;
    fl_rise_set_onset(&rise, NULL, series->samples[0].lap);
    /* Rises are told apart by their first laps. */
    for (guint i = test->first; i < test->rises->len; i++) {
        if (get_rise(test, i)->first == rise.first)
            return;
    }
    g_array_append_val(test->rises, rise);
}

static void
describe_nearness(const Test *test, FlRise *rise, FlLimit limit)
{
    guint runs = MIN(test->series.count, FL_LASTING_RUNS);
    FlSample now = {.seconds = fl_samples_get_seconds(get_newest(test) + 1 - runs, runs)};

    if (fl_limit_is_clear(limit, &now))
        now = *get_newest(test);
    rise->last = test->lap->number;
    rise->limit = limit.millis;
    rise->limit_source = limit.source;
    rise->factor = llround(now.seconds * 1000 / (double)MAX(rise->usual, 1) * FL_FACTOR_UNIT);
}

static void
follow_limit(const Test *test, const FlLimits *limits)
{
    FlRise fresh = {test->test, TRUE};
    FlRise *rise = NULL;
    double longest = 0;

    for (guint i = 0; i < test->series.count; i++)
        longest = MAX(longest, test->series.samples[i].seconds);
    for (guint i = test->first; i < test->rises->len; i++)
        rise = get_rise(test, i)->near_limit ? get_rise(test, i) : rise;

    FlLimit limit = fl_limits_find(limits, test->test, longest);

    if (rise != NULL && rise->back == 0) {
        guint runs = count_since(test, rise->last);

        /* A build that does not tell the limit has not lifted it, unless the test went past it. */
        if (limit.source == FL_LIMIT_NONE &&
            get_newest(test)->seconds * 1000 <= (double)rise->limit)
            limit = (FlLimit){rise->limit, (FlLimitSource)rise->limit_source};
        if (!fl_limit_is_clear(limit, get_newest(test)))
            describe_nearness(test, rise, limit);
        else if (runs >= FL_LASTING_RUNS || limit.source == FL_LIMIT_NONE)
            rise->back = (get_newest(test) + 1 - runs)->lap->number;
    } else if (fl_limit_is_near(limit, &test->series, &fresh) &&
               (rise == NULL || fresh.first > rise->back)) {
        describe_nearness(test, &fresh, limit);
        g_array_append_val(test->rises, fresh);
    }
}

static void
follow_test(Test *test, const FlLimits *limits)
{
    if (test->series.count == 0 || get_newest(test)->lap->number != test->lap->number)
        return;
    for (guint i = test->rises->len; i-- > test->first;) {
        if (is_step(get_rise(test, i)) && !follow_step(test, i))
            g_array_remove_index(test->rises, i);
    }

    FlSeries selected;
    const FlSeries *series = &test->series;

    if (test->first < test->rises->len) {
        select_runs(test, test->rises->len, &selected);
        series = &selected;
    }
    look_for_step(test, series);
    if (test->test == FL_WHOLE_SUITE)
        return;
    look_for_two_speeds(test, series);
    follow_limit(test, limits);
}

/* Moves to LAP the rises of BEFORE from *NEXT on that are of tests up to TEST. */
static void
carry_rises(const GArray *before, guint *next, gint64 test, FlLap *lap, GArray *retired)
{
    for (; *next < before->len && g_array_index(before, FlRise, *next).test <= test; ++*next) {
        FlRise rise = g_array_index(before, FlRise, *next);

        if (rise.back != 0 && lap->number - rise.back >= FL_TIMESHEET_LAPS)
            rise.retired = lap->number;
        g_array_append_val(rise.retired != 0 ? retired : lap->rises, rise);
    }
}

void
fl_rises_follow(FlTimesheet *sheet, const FlLap *before, FlLap *lap, const FlLapTimes *times,
                GArray *retired)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(FlRise));
    const GArray *earlier = before != NULL ? before->rises : none;
    guint next = 0;

    fl_timesheet_measure(sheet, lap, times->passes);
    lap->rises = g_array_new(FALSE, FALSE, sizeof(FlRise));
    lap->timeouts = fl_limits_follow_timeouts(before != NULL ? before->timeouts : none,
                                              times->passes, times->cut_off);

    FlLimits limits = fl_limits_gather(times->stated, lap->timeouts, times->setting);
    Test test = {lap, .noise = fl_timesheet_get_noise(sheet), .rises = lap->rises};

    test.noise.carry = fl_carry_measure(sheet, times->passes);
    for (guint i = 0; before != NULL && i < earlier->len; i++)
        test.noise.two_speeds +=
            (double)g_array_index(earlier, FlRise, i).two_speeds / (double)MAX(before->timed, 1);
    for (guint i = 0; i <= times->passes->len; i++) {
        test.test = i == 0 ? FL_WHOLE_SUITE : g_array_index(times->passes, FlTime, i - 1).test;
        carry_rises(earlier, &next, test.test - 1, lap, retired);
        test.first = lap->rises->len;
        carry_rises(earlier, &next, test.test, lap, retired);
        fl_timesheet_get_series(sheet, test.test, &test.series);
        follow_test(&test, &limits);
    }
    carry_rises(earlier, &next, G_MAXINT64, lap, retired);
}
