#include "classifiers/scorecard/trend.h"

#define DAY ((gint64)86400)

/* A quarter of a year by days. A plot on a phone has no room for more. */
#define MOST_POINTS 92

typedef struct {
    gint64 time;
    int open;
    int flaky; /* of those */
    int disabled;
} Point;

struct FlTrend {
    Point points[MOST_POINTS];
    guint count;
};

FlTrend *
fl_trend_new(const FlPeriod *period)
{
    FlTrend *self = g_new0(FlTrend, 1);
    gint64 last_day = period->as_of / DAY;
    gint64 days = last_day - period->since / DAY;
    /* Whole weeks, so that a weekly rhythm does not show as a wave. */
    gint64 step = days < MOST_POINTS ? 1 : 7 * (days / 7 / MOST_POINTS + 1);

    if (period->as_of == 0 || period->since > period->as_of)
        return self;
    for (gint64 day = last_day - days / step * step; day <= last_day; day += step)
        self->points[self->count++].time = MIN((day + 1) * DAY - 1, period->as_of);
    return self;
}

void
fl_trend_free(FlTrend *self)
{
    g_free(self);
}

void
fl_trend_add(FlTrend *self, const GArray *stints)
{
    const FlStint *latest = NULL;
    guint next = 0;

    for (Point *point = self->points; point < self->points + self->count; point++) {
        while (next < stints->len && g_array_index(stints, FlStint, next).onset <= point->time)
            latest = &g_array_index(stints, FlStint, next++);
        if (latest == NULL)
            continue;
        if (latest->state == FL_STATE_ACTIVE || latest->end > point->time) {
            point->open++;
            point->flaky += latest->flaky;
        } else {
            point->disabled += latest->state == FL_STATE_DISABLED;
        }
    }
}

json_t *
fl_trend_describe(const FlTrend *self)
{
    json_t *rows = json_array();

    for (const Point *point = self->points; point < self->points + self->count; point++)
        json_array_append_new(rows, json_pack("{s:I, s:i, s:i, s:i}", "time", point->time, "open",
                                              point->open, "flaky", point->flaky, "disabled",
                                              point->disabled));
    return rows;
}
