#include "classifiers/builds/rhythm.h"

#include "schema/records/numbers.h"

#include <stdlib.h>

#define DAY ((gint64)86400)

/* The interval is the median of this many gaps, so that it follows a new schedule within a week. */
#define GAPS 9
/* One gap may be anything. */
#define FEWEST_GAPS 2

/* A nightly build that is only late has come by then. */
#define MISSING_SECONDS (DAY * 3 / 2)
#define MISSING_INTERVALS 1.5
/* This outlasts a long weekend. */
#define STALE_SECONDS (4 * DAY)
#define STALE_INTERVALS 3
/* Without a rhythm, it may be a weekly build. */
#define STALE_SECONDS_UNKNOWN (7 * DAY)
/* A configuration that stopped longer ago is no news, unless somebody expects it. */
#define FORGOTTEN_SECONDS (30 * DAY)

/* A pause of the whole project between these two lengths is a weekend or a holiday. After a longer
 * one, weekly builds would be given a whole further week. */
#define SHORTEST_PAUSE (2 * DAY)
#define LONGEST_PAUSE (6 * DAY)

/* The newest of COUNT builds that has results, else the newest. Where none ran a test, compiling is
 * all that the configuration does, and a build step without errors is a result too. */
static const FlBuildEntry *
find_last_build(const FlBuildEntry *builds, guint count)
{
    gboolean tested = FALSE;

    for (guint i = 0; i < count; i++)
        tested |= builds[i].tested;
    for (guint i = count; i-- > 0;) {
        if (builds[i].has_results || (!tested && builds[i].built))
            return &builds[i];
    }
    return &builds[count - 1];
}

void
fl_rhythm_measure(FlRhythm *self, const GArray *builds)
{
    gint64 gaps[GAPS];

    if (builds->len == 0) {
        self->last_build = self->last_start = 0;
        self->interval = -1;
        return;
    }

    guint count = MIN(builds->len - 1, GAPS);
    const FlBuildEntry *recent = &g_array_index(builds, FlBuildEntry, builds->len - 1 - count);
    const FlBuildEntry *last = find_last_build(recent, count + 1);

    for (guint i = 0; i < count; i++)
        gaps[i] = ABS(recent[i + 1].start - recent[i].start);
    qsort(gaps, count, sizeof *gaps, fl_numbers_compare);
    self->last_build = last->id;
    self->last_start = last->start;
    /* A rerun of an old revision shows that it still reports. */
    for (const FlBuildEntry *build = (const FlBuildEntry *)builds->data; build < last; build++)
        self->last_start = MAX(self->last_start, build->has_results ? build->start : 0);
    self->interval = count >= FEWEST_GAPS ? gaps[count / 2] : -1;
}

gint64
fl_rhythm_get_eve(gint64 newest)
{
    return newest - DAY;
}

/* After a weekend without builds, the others get a day to follow the first that reports. */
gint64
fl_rhythm_get_due_time(gint64 newest, gint64 before)
{
    return newest - before > SHORTEST_PAUSE && newest - before <= LONGEST_PAUSE ? before : newest;
}

void
fl_rhythm_judge(FlRhythm *self, gint64 due_time)
{
    gint64 silence = self->last_build != 0 ? due_time - self->last_start : 0;

    if (self->interval < 0) {
        self->missing = FALSE;
        self->stale = silence > STALE_SECONDS_UNKNOWN;
        return;
    }
    self->missing =
        silence > MAX(MISSING_SECONDS, (gint64)((double)self->interval * MISSING_INTERVALS));
    self->stale = silence > MAX(STALE_SECONDS, self->interval * STALE_INTERVALS);
}

gboolean
fl_rhythm_is_missed(const FlRhythm *self, gboolean expected, gint64 newest)
{
    gint64 silence = newest - self->last_start;

    if (!expected)
        return self->missing && silence < FORGOTTEN_SECONDS;
    /* Until it has a rhythm, what is expected is taken to be nightly. */
    if (self->interval < 0 && (self->last_start == 0 || silence > MISSING_SECONDS))
        return TRUE;
    return self->missing || self->stale;
}
