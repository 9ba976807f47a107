#include "classifiers/slowdowns/times.h"

#include "classifiers/builds/parts.h"

/* A longer time is a date, or is in another unit. */
#define LONGEST_MILLIS ((gint64)2 * 86400 * 1000)
/* Where a format cannot tell a skip from a pass, one that was over so soon is taken for a skip. */
#define SKIP_MILLIS 20

gboolean
fl_times_is_lap(const FlBuildEntry *build)
{
    return build->on_branch && build->tested && !build->outage && !build->rank.side;
}

gboolean
fl_time_is_usable(gint64 millis)
{
    return millis > 0 && millis <= LONGEST_MILLIS;
}

/* A memory check runs at a pace of its own. */
gint64
fl_times_get(const FlResults *results, const FlWinner *winner, FlStatus status)
{
    if (winner->attempt.status != status || !fl_time_is_usable(winner->attempt.millis) ||
        (winner->unsure && winner->attempt.millis < SKIP_MILLIS))
        return 0;
    return fl_parts_find(results->parts, winner->part)->kind == FL_PART_TEST
               ? winner->attempt.millis
               : 0;
}

GArray *
fl_times_list(const FlResults *results, FlStatus status)
{
    GArray *times = g_array_sized_new(FALSE, FALSE, sizeof(FlTime), results->winners->len);
    guint count = 0;

    /* Four weeks of builds are listed for each new one, so appending one by one would show. */
    g_array_set_size(times, results->winners->len);
    for (guint i = 0; i < results->winners->len; i++) {
        const FlWinner *winner = &g_array_index(results->winners, FlWinner, i);
        FlTime time = {winner->attempt.test, fl_times_get(results, winner, status)};

        if (time.millis != 0)
            g_array_index(times, FlTime, count++) = time;
    }
    return g_array_set_size(times, count);
}
