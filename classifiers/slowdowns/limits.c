#include "classifiers/slowdowns/limits.h"

#include <math.h>
#include <stdlib.h>

#include "classifiers/builds/settings.h"
#include "classifiers/slowdowns/step.h"
#include "classifiers/slowdowns/times.h"

/* One busy node takes a test from this share of its limit to all of it. */
#define NEAR_SHARE 0.75
/* It must fall further than that to be clear, or the warning would come and go. */
#define CLEAR_SHARE 0.65
/* A test that grows with every run is warned of from the lower share on, so many runs ahead. */
#define RUNS_AHEAD 3
/* Timeouts at one limit differ by the time that it takes to end a process. */
#define SAME_LIMIT 1.02
/* Other tests' limit may not be this one's, so it is only spoken of once the test has so grown. */
#define GROWTH 1.2
/* Up to so many times its first time, a test had not begun to grow. */
#define UNGROWN 1.1

const char *
fl_limit_source_to_string(FlLimitSource source)
{
    static const char *const names[] = {NULL, "stated", "timeout", "setting", "others"};

    return names[source];
}

static int
compare_tests(gconstpointer left, gconstpointer right)
{
    gint64 a = ((const FlTime *)left)->test;
    gint64 b = ((const FlTime *)right)->test;

    return (a > b) - (a < b);
}

void
fl_times_sort(GArray *times)
{
    g_array_sort(times, compare_tests);
}

static gint64
find_time(const GArray *times, gint64 test)
{
    const FlTime *found = times->len > 0 ? bsearch(&(FlTime){test}, times->data, times->len,
                                                   sizeof(FlTime), compare_tests)
                                         : NULL;

    return found != NULL ? found->millis : 0;
}

gint64
fl_limits_read_setting(const GPtrArray *settings)
{
    static const char *const names[] = {FL_SOURCE_TEST_TIMEOUT, FL_SOURCE_DART_TIMEOUT};

    for (gsize name = 0; name < G_N_ELEMENTS(names); name++) {
        for (guint i = 0; i < settings->len; i++) {
            const FlSetting *setting = settings->pdata[i];
            double millis = g_str_equal(setting->name, names[name])
                                ? g_ascii_strtod(setting->value, NULL) * 1000
                                : 0;

            if (millis > 0 && millis < G_MAXINT32 && fl_time_is_usable((gint64)millis))
                return (gint64)millis;
        }
    }
    return 0;
}

GArray *
fl_limits_follow_timeouts(const GArray *before, const GArray *passes, const GArray *cut_off)
{
    GArray *timeouts = g_array_new(FALSE, FALSE, sizeof(FlTime));

    for (guint i = 0; i < before->len; i++) {
        const FlTime *old = &g_array_index(before, FlTime, i);

        if (find_time(cut_off, old->test) == 0 && find_time(passes, old->test) <= old->millis)
            g_array_append_vals(timeouts, old, 1);
    }
    fl_times_sort(g_array_append_vals(timeouts, cut_off->data, cut_off->len));
    return timeouts;
}

static int
compare_millis(gconstpointer left, gconstpointer right)
{
    gint64 a = ((const FlTime *)left)->millis;
    gint64 b = ((const FlTime *)right)->millis;

    return (a > b) - (a < b);
}

FlLimits
fl_limits_gather(const GArray *stated, const GArray *timeouts, gint64 setting)
{
    g_autoptr(GArray) sorted = g_array_copy((GArray *)timeouts);
    FlLimits limits = {stated, timeouts, setting};
    guint most = sorted->len / 2;

    g_array_sort(sorted, compare_millis);
    for (guint i = 0; i + most < sorted->len && limits.common == 0; i++) {
        gint64 least = g_array_index(sorted, FlTime, i).millis;

        if ((double)g_array_index(sorted, FlTime, i + most).millis <= SAME_LIMIT * (double)least)
            limits.common = least;
    }
    return limits;
}

FlLimit
fl_limits_find(const FlLimits *self, gint64 test, double longest)
{
    gint64 stated = find_time(self->stated, test);
    gint64 own = find_time(self->timeouts, test);
    FlLimit shared = self->setting != 0 ? (FlLimit){self->setting, FL_LIMIT_SETTING}
                                        : (FlLimit){self->common, FL_LIMIT_OTHERS};

    if (stated != 0)
        return fl_time_is_usable(stated) ? (FlLimit){stated, FL_LIMIT_STATED} : (FlLimit){0};
    if (own != 0)
        return (FlLimit){own, FL_LIMIT_TIMEOUT};
    /* A test that has passed in more has a limit of its own. */
    return (double)shared.millis > longest * 1000 ? shared : (FlLimit){0};
}

static double
get_share(FlLimit limit, const FlSample *sample)
{
    return sample->seconds * 1000 / (double)limit.millis;
}

/* LATEST is the first of the last few runs. */
static gboolean
is_closing_in(FlLimit limit, const FlSample *latest)
{
    double share = get_share(limit, &latest[FL_LASTING_RUNS - 1]);
    double growth = INFINITY;

    for (int i = 0; i < FL_LASTING_RUNS; i++)
        growth = MIN(growth, get_share(limit, &latest[i]) - get_share(limit, &latest[i - 1]));
    return share >= CLEAR_SHARE && growth > 0 && share + RUNS_AHEAD * growth >= 1;
}

gboolean
fl_limit_is_near(FlLimit limit, const FlSeries *series, FlRise *rise)
{
    if (limit.source == FL_LIMIT_NONE || series->count < FL_LASTING_RUNS)
        return FALSE;

    guint first = series->count - FL_LASTING_RUNS;
    const FlSample *samples = series->samples;
    gboolean near = TRUE;

    for (guint i = first; i < series->count; i++)
        near &= get_share(limit, &samples[i]) >= NEAR_SHARE;
    if (!near && (first == 0 || !is_closing_in(limit, &samples[first])))
        return FALSE;

    double usual = fl_samples_get_seconds(samples, MAX(FL_LASTING_RUNS, series->count / 3));
    gboolean grown = samples[series->count - 1].seconds >= GROWTH * usual;
    guint ungrown = grown ? first : 0;

    if (!grown && limit.source == FL_LIMIT_OTHERS)
        return FALSE;
    /* The range holds all of the growth: the commit that crossed the line is no more to blame. */
    while (ungrown > 0 && samples[ungrown - 1].seconds > UNGROWN * usual)
        ungrown--;
    fl_rise_set_onset(rise, ungrown > 0 ? samples[ungrown - 1].lap : NULL, samples[first].lap);
    rise->usual = llround(usual * 1000);
    return TRUE;
}

gboolean
fl_limit_is_clear(FlLimit limit, const FlSample *sample)
{
    return limit.source == FL_LIMIT_NONE || get_share(limit, sample) < CLEAR_SHARE;
}
