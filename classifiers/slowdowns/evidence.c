#include "classifiers/slowdowns/evidence.h"

#include <math.h>

#include "classifiers/slowdowns/noise.h"
#include "classifiers/slowdowns/speeds.h"

/* A test that only kept its time while the others got faster is no slower. */
#define LEAST_REPORTED_FACTOR 1.15
/* A larger step is a writer that has gone from seconds to milliseconds. */
#define ABSURD_FACTOR 500

/* A test that has had its speed for so long has left an earlier, slower one behind. */
#define ESTABLISHED_RUNS 9

/* A node may be busy for days, and the whole build is slow then. Only a changed setting, or a
 * longer stay, tells that from a configuration that is slower for good. */
#define SUITE_RUNS 5
#define SUITE_SECONDS ((gint64)3 * 86400)
#define SETTING_EVIDENCE 3.0
/* Until it has stayed for so many runs, it needs another configuration to have done the same, so
 * its evidence is kept short of enough. One whose node is known to be busy at times must stay
 * longer. */
#define LONE_SUITE_RUNS 7
#define ONCE_BUSY_RUNS 9
#define SHORT_STAY_EVIDENCE 5.5
/* Tests feel a busy node unequally, but each at least by this share of what another does. */
#define LEAST_SHARED_STEP 0.25
static const FlNoise SUITE_NOISE = {.deviation = 0.1, .spike_rate = 0.05};

/* Leaves out the runs from before a speed-up that has lasted. */
static void
drop_old_speed(FlSplit *split)
{
    guint old = 0;

    while (old < split->before &&
           (fl_split_is_high(split, old) || (old > 0 && fl_split_is_high(split, old + 1))))
        old++;

    FlSplit rest = {split->samples + old, split->before - old, split->count - old, split->low,
                    split->high};

    if (rest.before >= ESTABLISHED_RUNS && fl_split_count_high_before(&rest) == 0)
        *split = rest;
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
           MAX(usual, FL_SHORTEST_SECONDS) * (factor - 1) >= FL_LEAST_SECONDS;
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
               : MIN(split->evidence, SHORT_STAY_EVIDENCE);
}

/* Whether SERIES rose at the cut of SPLIT, by so much that one busy node could be behind both. */
static gboolean
rose_too(const FlSeries *series, const FlSplit *split)
{
    guint before = 0;

    while (before < series->count &&
           series->samples[before].lap->number < split->samples[split->before].lap->number)
        before++;
    return before > 0 && before < series->count &&
           fl_samples_get_level(series->samples + before, series->count - before) -
                   fl_samples_get_level(series->samples, before) >
               LEAST_SHARED_STEP * (split->high - split->low);
}

/* A few tests have no pace to take a busy node out. If all of them rose, it may be one. */
static gboolean
is_shared(const FlSplit *split, FlNoise noise)
{
    for (guint i = 0; i < noise.few_count; i++) {
        if (!rose_too(&noise.few[i], split))
            return FALSE;
    }
    return noise.few_count > 1;
}

FlSplit
fl_evidence_weigh(const FlSeries *series, guint before, gint64 test, FlNoise noise)
{
    guint recent = MIN(before, ESTABLISHED_RUNS);
    FlSplit split = {
        series->samples, before, series->count,
        fl_level_clamp(fl_samples_get_level(series->samples + before - recent, recent)),
        fl_level_clamp(fl_samples_get_level(series->samples + before, series->count - before))};

    if (!fl_split_is_high(&split, before) || split.high <= split.low)
        return split;
    drop_old_speed(&split);
    split.low = fl_level_clamp(fl_samples_get_level(split.samples, split.before));
    if (!is_large_enough(&split))
        return split;
    noise = test == FL_WHOLE_SUITE ? SUITE_NOISE : noise;
    split.deviation = fl_noise_measure(&split, noise.deviation);

    double two_speeds = fl_speeds_find_chance(&split, noise);

    /* Its speed may go by the day, so that other configurations would be no witnesses. */
    if (two_speeds > 0.5 && fl_split_count_high_before(&split) > 1)
        return split;

    double streak = fl_speeds_find_streak(&split);
    double odds = fl_noise_find_odds(&split, noise);

    split.evidence = -log(odds + two_speeds * streak);
    split.witness = -log(odds + streak);
    if (test == FL_WHOLE_SUITE || is_shared(&split, noise))
        split.evidence = weigh_suite(&split);
    return split;
}
