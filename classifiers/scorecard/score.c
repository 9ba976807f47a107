#include "classifiers/scorecard/score.h"

#include "classifiers/scorecard/stints.h"
#include "schema/records/numbers.h"

#define DAY ((gint64)86400)

/* The median of fewer fixes is the story of one of them. */
#define FEWEST_FIXES 5

/* Durations are rounded to days first, because nightly builds are never quite a day apart. */
static const struct {
    gint64 most_days;
    const char *label;
} durations[] = {
    {1, "Up to a day"},   {3, "2 to 3 days"},    {7, "4 to 7 days"},
    {14, "8 to 14 days"}, {30, "15 to 30 days"}, {G_MAXINT64, "Over 30 days"},
};

struct FlScore {
    FlPeriod period;
    int open_before;
    int began;
    int fixed;
    int perhaps_fixed;
    int disabled;
    int stale;
    int flaky;
    GArray *fix_times; /* of gint64: seconds, for each fix whose onset is known */
    GArray *ages;      /* likewise, for each open cause */
};

FlScore *
fl_score_new(const FlPeriod *period)
{
    FlScore *self = g_new0(FlScore, 1);

    self->period = *period;
    self->fix_times = g_array_new(FALSE, FALSE, sizeof(gint64));
    self->ages = g_array_new(FALSE, FALSE, sizeof(gint64));
    return self;
}

void
fl_score_free(FlScore *self)
{
    g_array_unref(self->fix_times);
    g_array_unref(self->ages);
    g_free(self);
}

static void
add_ending(FlScore *self, const FlStint *stint)
{
    gint64 seconds =
        (stint->state == FL_STATE_ACTIVE ? self->period.as_of : stint->end) - stint->onset;

    if (stint->state == FL_STATE_ACTIVE) {
        g_array_append_val(self->ages, seconds);
        self->flaky += stint->flaky;
    } else if (stint->state == FL_STATE_DISABLED) {
        self->disabled++;
    } else if (stint->state == FL_STATE_STALE) {
        self->stale++;
    } else if (stint->doubtful) {
        self->perhaps_fixed++;
    } else {
        self->fixed++;
        if (stint->dated)
            g_array_append_val(self->fix_times, seconds);
    }
}

void
fl_score_add(FlScore *self, const GArray *stints)
{
    for (guint i = 0; i < stints->len; i++) {
        const FlStint *stint = &g_array_index(stints, FlStint, i);

        if (!fl_stint_reaches(stint, &self->period))
            continue;
        if (fl_stint_is_carried_in(stint, &self->period))
            self->open_before++;
        else
            self->began++;
        add_ending(self, stint);
    }
}

static gint64
find_median(GArray *seconds)
{
    g_array_sort(seconds, fl_numbers_compare);
    return (g_array_index(seconds, gint64, (seconds->len - 1) / 2) +
            g_array_index(seconds, gint64, seconds->len / 2)) /
           2;
}

json_t *
fl_score_describe(FlScore *self, const char *name)
{
    gboolean enough = self->fix_times->len >= FEWEST_FIXES;
    gint64 median = enough ? find_median(self->fix_times) : 0;
    gint64 oldest = 0;
    int older = 0;

    for (guint i = 0; i < self->ages->len; i++) {
        oldest = MAX(oldest, g_array_index(self->ages, gint64, i));
        older += g_array_index(self->ages, gint64, i) > median;
    }
    return json_pack("{s:s?, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:o?, s:i, s:o?, s:o?}",
                     "name", name, "open_before", self->open_before, "began", self->began, "fixed",
                     self->fixed, "perhaps_fixed", self->perhaps_fixed, "disabled", self->disabled,
                     "stale", self->stale, "open", (int)self->ages->len, "flaky", self->flaky,
                     "oldest", self->ages->len > 0 ? json_integer(oldest) : NULL, "timed_fixes",
                     (int)self->fix_times->len, "median_fix", enough ? json_integer(median) : NULL,
                     "open_longer", enough ? json_integer(older) : NULL);
}

static int
count_within(const GArray *seconds, gsize duration)
{
    gint64 above = duration > 0 ? durations[duration - 1].most_days : G_MININT64;
    int count = 0;

    for (guint i = 0; i < seconds->len; i++) {
        gint64 days = (g_array_index(seconds, gint64, i) + DAY / 2) / DAY;

        count += days > above && days <= durations[duration].most_days;
    }
    return count;
}

json_t *
fl_score_describe_durations(const FlScore *self)
{
    json_t *rows = json_array();

    for (gsize i = 0; i < G_N_ELEMENTS(durations); i++)
        json_array_append_new(rows, json_pack("{s:s, s:i, s:i}", "label", durations[i].label,
                                              "fixed", count_within(self->fix_times, i), "open",
                                              count_within(self->ages, i)));
    return rows;
}
