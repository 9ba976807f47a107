#include "classifiers/slowdowns/words.h"

#include <math.h>
#include <string.h>

#include "classifiers/slowdowns/step.h"

/* From here on a decimal says nothing. */
#define WHOLE_FROM 100
#define WHOLE_FACTOR_FROM 9.95

char *
fl_rise_dup_fingerprint(const FlPooledRise *rise, const char *test, const char *branch)
{
    if (rise->episode == 0)
        return NULL;
    return g_strdup_printf("%s: %s%s%" G_GINT64_FORMAT "%s%s",
                           rise->rise.near_limit ? "near-limit"
                           : test != NULL        ? "slowdown"
                                                 : "slow-configuration",
                           test ?: "", test != NULL ? " | " : "", rise->episode,
                           *branch != '\0' ? " | on " : "", branch);
}

gboolean
fl_rise_shows_in(const FlPooledRise *rise, const FlLap *lap)
{
    return rise->episode != 0 && lap->number >= rise->rise.first &&
           (rise->rise.back == 0 || lap->number <= rise->rise.last) &&
           (lap->line == 0 || lap->line >= rise->slow_line);
}

static char *
dup_time(gint64 millis)
{
    double seconds = (double)millis / 1000;

    return g_strdup_printf(seconds >= WHOLE_FROM ? "%.0f s" : "%.3g s", seconds);
}

static void
describe_nearness(FlFinding *finding, const FlRise *rise, const char *test, const char *took)
{
    static const char *const reasons[] = {
        [FL_LIMIT_STATED] = "ctest printed this limit for the test.",
        [FL_LIMIT_TIMEOUT] = "The test has timed out at this limit before.",
        [FL_LIMIT_SETTING] = "This is the default limit in the build's settings.",
        [FL_LIMIT_OTHERS] = "Other tests of the configuration have timed out at this limit.",
    };
    g_autofree char *limit = dup_time(rise->limit);

    finding->kind = FL_FINDING_NEAR_LIMIT;
    finding->title = g_strdup_printf("%s is heading for a timeout", test);
    finding->text = g_strdup_printf("%s took %s, and its time limit is %s.", test, took, limit);
    finding->reason = g_strdup(reasons[rise->limit_source]);
    finding->advice = g_strdup("Make the test quicker, split it, or raise its TIMEOUT property.");
    if (rise->limit_source != FL_LIMIT_STATED)
        finding->caveat = g_strdup(rise->limit_source == FL_LIMIT_TIMEOUT
                                       ? "The limit may have been raised since."
                                       : "The test may have a limit of its own.");
}

FlFinding *
fl_rise_dup_finding(const FlPooledRise *rise, const char *test, const char *branch, gint64 millis)
{
    FlFinding *finding = fl_finding_new();
    g_autofree char *took = dup_time(millis);
    g_autofree char *usual = dup_time(rise->rise.usual);

    finding->fingerprint = fl_rise_dup_fingerprint(rise, test, branch);
    finding->category = g_strdup("code");
    if (rise->rise.near_limit) {
        describe_nearness(finding, &rise->rise, test, took);
        return finding;
    }
    finding->kind = FL_FINDING_SLOWDOWN;
    finding->title = g_strdup_printf("%s got slower", test ?: "The whole configuration");
    finding->text =
        test != NULL
            ? g_strdup_printf("%s took %s, and used to take %s.", test, took, usual)
            : g_strdup_printf("All tests together took %s, and used to take %s.", took, usual);
    finding->reason = g_strdup(
        test != NULL ? "Its time stepped up and stayed there, beyond what the whole build shares."
                     : "The times of most tests stepped up together, and stayed there.");
    return finding;
}

typedef struct {
    guint tests;
    guint suites;
    const FlCauseRise *first; /* if it has a whole suite, of that */
    double factor;            /* the geometric mean, of the suites if there are any */
    const FlRise *nearest;    /* to its limit; NULL if they are steps */
} Sum;

static const FlCauseRise *
get_rise(const GArray *rises, guint index)
{
    return &g_array_index(rises, FlCauseRise, index);
}

static double
get_factor(const FlRise *rise)
{
    return (double)rise->factor / FL_FACTOR_UNIT;
}

static double
get_share(const FlRise *rise)
{
    return (double)rise->usual * get_factor(rise) / (double)rise->limit;
}

char *
fl_rise_dup_times(const FlRise *rise)
{
    g_autofree char *usual = dup_time(rise->usual);
    g_autofree char *slow = dup_time(llround((double)rise->usual * get_factor(rise)));
    g_autofree char *limit = dup_time(rise->limit);
    const char *when = rise->back != 0 ? "for a while" : "now";

    return rise->near_limit ? g_strdup_printf("%s %s, with a limit of %s", slow, when, limit)
                            : g_strdup_printf("%s before, and %s %s", usual, slow, when);
}

/* While some rises last, those that are over say nothing of how slow it is. */
static Sum
add_up(const GArray *rises)
{
    Sum sum = {.first = get_rise(rises, 0)};
    gboolean lasting = FALSE;
    double logarithms = 0;
    guint count = 0;

    for (guint i = 0; i < rises->len; i++) {
        const FlCauseRise *own = get_rise(rises, i);

        sum.suites += own->test == NULL && (i == 0 || own->configuration != own[-1].configuration);
        sum.tests += own->test != NULL && (i == 0 || own->rise.test != own[-1].rise.test);
        lasting |= own->rise.back == 0 && (own->test == NULL) == (sum.first->test == NULL);
    }
    for (guint i = 0; i < rises->len; i++) {
        const FlRise *rise = &get_rise(rises, i)->rise;

        if ((lasting && rise->back != 0) || (sum.suites > 0 && rise->test != FL_WHOLE_SUITE))
            continue;
        logarithms += log(MAX(get_factor(rise), 1.0 / FL_FACTOR_UNIT));
        count++;
        if (rise->near_limit && (sum.nearest == NULL || get_share(rise) > get_share(sum.nearest)))
            sum.nearest = rise;
    }
    sum.factor = exp(logarithms / count);
    return sum;
}

static char *
dup_title(const Sum *sum)
{
    guint count = sum->suites ?: sum->tests;
    g_autofree char *limit = sum->nearest != NULL ? dup_time(sum->nearest->limit) : NULL;
    g_autofree char *subject =
        count > 1
            ? g_strdup_printf("%u %s", count, sum->suites > 0 ? "whole configurations" : "tests")
        : sum->suites > 0 ? g_strdup_printf("All of %s", sum->first->configuration_name)
                          : g_strdup(sum->first->test);

    if (limit != NULL && count > 1)
        return g_strdup_printf("%s are heading for a timeout", subject);
    if (limit != NULL)
        return g_strdup_printf("%s is heading for a timeout, at %.0f%% of its limit of %s", subject,
                               100 * get_share(sum->nearest), limit);
    return g_strdup_printf("%s %s %.*f times as long", subject, count > 1 ? "take" : "takes",
                           sum->factor < WHOLE_FACTOR_FROM, sum->factor);
}

FlCauseName
fl_slowdown_name(const GArray *rises)
{
    Sum sum = add_up(rises);
    char *title = dup_title(&sum);
    const char *mark = sum.first->test ?: sum.first->configuration_name;

    return (FlCauseName){title, strstr(title, mark) == NULL ? g_strdup(mark) : NULL};
}

/* A test that has not been run for a while costs nothing. */
static gboolean
costs_time(const FlCauseRise *rise)
{
    return !rise->rise.near_limit && rise->rise.back == 0 && !rise->stale &&
           rise->newest_lap - rise->rise.last < FL_SETTLED_RUNS;
}

static double
round_to_hundredths(double value)
{
    return round(value * 100) / 100;
}

json_t *
fl_slowdown_describe(const GArray *rises, gboolean active,
                     double (*count_runs)(gint64 configuration, gpointer data), gpointer data)
{
    Sum sum = add_up(rises);
    const FlRise *nearest = sum.nearest;
    double seconds = 0;

    for (guint i = 0; active && i < rises->len; i++) {
        const FlCauseRise *own = get_rise(rises, i);

        if (costs_time(own))
            seconds += (double)own->rise.usual / 1000 * (get_factor(&own->rise) - 1) *
                       count_runs(own->configuration, data);
    }
    return json_pack("{s:s, s:f, s:f, s:o?, s:o?}", "type",
                     nearest != NULL  ? "near-limit"
                     : sum.suites > 0 ? "configuration"
                                      : "tests",
                     "factor", round_to_hundredths(sum.factor), "seconds_per_night",
                     round_to_hundredths(seconds), "limit_seconds",
                     nearest != NULL ? json_real((double)nearest->limit / 1000) : NULL,
                     "limit_share",
                     nearest != NULL ? json_real(round_to_hundredths(get_share(nearest))) : NULL);
}

void
fl_slowdown_reword(FlAnalysis *analysis, gboolean near_limit)
{
    for (guint i = 0; i < analysis->incidents->len; i++) {
        FlIncident *incident = analysis->incidents->pdata[i];

        if (incident->state == FL_STATE_ACTIVE)
            incident->state_reason = near_limit ? "It is not clear of the limit everywhere."
                                                : "The time has not come back everywhere.";
        else if (incident->state == FL_STATE_FIXED)
            incident->state_reason = near_limit ? "It is clear of the limit wherever it still runs."
                                                : "The time is back wherever it still runs.";
        else if (incident->state == FL_STATE_STALE)
            incident->state_reason = "The configurations where it was slow stopped reporting.";
    }
}
