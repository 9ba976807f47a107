#include "classifiers/slowdowns/timing.h"

#include <math.h>

#include "classifiers/slowdowns/numbers.h"

/* The median of so many outvotes a spike. Further runs of a build cost little beside it. */
#define RUNS 3
/* Ends that differ by less cannot be told apart by so few runs. */
#define LEAST_FACTOR 1.2
/* A worker looks at its command ten times a second. */
#define LEAST_MILLIS 120
/* A point that is further than this share of the way from both ends has some of the slowdown, and
 * not all. No one commit is to be blamed for that. */
#define NEAR_END 0.4

gint64
fl_timing_read(const FlTimedRun *run, guint tests)
{
    if (run->listed == 0)
        return run->exit_status == 0 ? run->millis : 0;
    return run->passed == tests && run->not_passed == 0 ? MAX(run->test_millis, 1) : 0;
}

/* The trials of one rig at one point. */
typedef struct {
    guint trials;
    guint answered;
    guint timed;
    double millis; /* their median */
} Runs;

static const FlTiming *
get_timing(const GArray *timings, guint index)
{
    return &g_array_index(timings, FlTiming, index);
}

static Runs
count_runs(const GArray *timings, guint rig, guint point)
{
    g_autofree double *times = g_new(double, timings->len);
    Runs runs = {0};

    for (guint i = 0; i < timings->len; i++) {
        const FlTiming *timing = get_timing(timings, i);

        if (timing->rig != rig || timing->point != point)
            continue;
        runs.trials++;
        runs.answered += !timing->out;
        if (timing->millis > 0)
            times[runs.timed++] = (double)timing->millis;
    }
    if (runs.timed == 0)
        return runs;
    fl_median(times, runs.timed);
    /* Noise makes a run longer far more often than shorter, so a tie goes to the quicker. */
    runs.millis = times[(runs.timed - 1) / 2];
    return runs;
}

static gboolean
is_settled(Runs runs)
{
    return runs.answered >= RUNS || (runs.answered > 0 && runs.timed == 0);
}

static FlAnswer
answer(FlAnswer given, char **reason, char *words)
{
    if (reason != NULL)
        *reason = words;
    else
        g_free(words);
    return given;
}

FlAnswer
fl_timing_judge(const GArray *timings, guint index, guint end, char **reason)
{
    const FlTiming *timing = get_timing(timings, index);

    if (timing->out)
        return FL_ANSWER_AWAITED;
    if (timing->millis == 0)
        return answer(FL_ANSWER_SKIP, reason, g_strdup("the cause's tests did not all pass"));

    Runs own = count_runs(timings, timing->rig, timing->point);
    Runs good = count_runs(timings, timing->rig, FL_POINT_START);
    Runs bad = count_runs(timings, timing->rig, end);

    if (!is_settled(own) || !is_settled(good) || !is_settled(bad))
        return FL_ANSWER_AWAITED;
    if (good.timed == 0 || bad.timed == 0)
        return answer(FL_ANSWER_SKIP, reason, g_strdup("an end of the range could not be timed"));

    gboolean apart =
        bad.millis >= LEAST_FACTOR * good.millis && bad.millis - good.millis >= LEAST_MILLIS;
    double way = apart ? log(own.millis / good.millis) / log(bad.millis / good.millis) : 0;
    FlAnswer given = way <= NEAR_END       ? FL_ANSWER_GOOD
                     : way >= 1 - NEAR_END ? FL_ANSWER_BAD
                                           : FL_ANSWER_SKIP;

    return answer(given, reason,
                  g_strdup_printf("it took %.2f s, and %.2f s in the median of %u runs; the good "
                                  "end takes %.2f s and the bad one %.2f s",
                                  (double)timing->millis / 1000, own.millis / 1000, own.timed,
                                  good.millis / 1000, bad.millis / 1000));
}

guint
fl_timing_choose(const GArray *timings, guint rig, guint end, gboolean *wait)
{
    const guint ends[] = {end, FL_POINT_START};

    *wait = FALSE;
    for (guint i = 0; i < timings->len; i++) {
        const FlTiming *timing = get_timing(timings, i);

        if (timing->rig != rig || fl_timing_judge(timings, i, end, NULL) != FL_ANSWER_AWAITED)
            continue;
        *wait = TRUE;
        /* Runs side by side would slow each other down. */
        if (timing->out)
            return FL_NO_POINT;
    }
    for (guint i = 0; *wait && i < timings->len + G_N_ELEMENTS(ends); i++) {
        guint point = i < timings->len ? get_timing(timings, i)->point : ends[i - timings->len];
        Runs runs = count_runs(timings, rig, point);

        if (!is_settled(runs) && (runs.trials > 0 || i >= timings->len))
            return point;
    }
    return FL_NO_POINT;
}

gboolean
fl_timing_is_confirmed(const GArray *timings, guint point, guint parent)
{
    gboolean after = FALSE;
    guint runs = 0;

    for (guint i = 0; i < timings->len; i++) {
        const FlTiming *timing = get_timing(timings, i);

        after |= timing->point == parent;
        runs += after && timing->point == point && !timing->out;
    }
    return runs >= RUNS;
}
