#include "classifiers/scorecard/stints.h"

/* Every nightly configuration has had its first build this long after the first of all. */
#define FIRST_NIGHT_SECONDS 86400

/* A test that is turned off until a quick fix lands is back on within a week. */
#define FORGOTTEN_SECONDS ((gint64)7 * 86400)

/* The lower decides how a merged stint ends, in the order by which a cause takes its state. */
static int
weigh(const FlStint *stint)
{
    if (stint->state == FL_STATE_ACTIVE)
        return stint->flaky ? 1 : 0;
    if (stint->state == FL_STATE_DISABLED)
        return 2;
    if (stint->state == FL_STATE_STALE)
        return stint->on_default ? 3 : 6;
    return stint->doubtful ? 4 : 5;
}

static int
compare_onsets(gconstpointer left, gconstpointer right)
{
    const FlStint *a = left;
    const FlStint *b = right;

    return (a->onset > b->onset) - (a->onset < b->onset) ?: b->dated - a->dated;
}

static void
absorb(FlStint *self, const FlStint *later)
{
    FlStint merged = weigh(later) < weigh(self) ? *later : *self;

    merged.onset = self->onset;
    merged.dated = self->dated;
    merged.end = MAX(self->end, later->end);
    *self = merged;
}

void
fl_stints_merge(GArray *stints)
{
    FlStint *last = NULL;
    guint kept = 0;

    g_array_sort(stints, compare_onsets);
    for (guint i = 0; i < stints->len; i++) {
        const FlStint *next = &g_array_index(stints, FlStint, i);

        if (last != NULL && (last->state == FL_STATE_ACTIVE || next->onset <= last->end)) {
            absorb(last, next);
        } else {
            last = &g_array_index(stints, FlStint, kept++);
            *last = *next;
        }
    }
    g_array_set_size(stints, kept);
}

gboolean
fl_stint_is_carried_in(const FlStint *self, const FlPeriod *period)
{
    return self->onset < period->since ||
           (!self->dated && self->onset < period->first_build + FIRST_NIGHT_SECONDS);
}

gboolean
fl_stint_reaches(const FlStint *self, const FlPeriod *period)
{
    return self->state == FL_STATE_ACTIVE || self->end >= period->since;
}

gboolean
fl_is_forgotten(gint64 off, gboolean has_issue, gint64 as_of)
{
    return !has_issue && as_of - off >= FORGOTTEN_SECONDS;
}
