#include "schema/conclusions/laps.h"

#include <string.h>

#include "schema/db/pack.h"

G_STATIC_ASSERT(sizeof(FlRise) % sizeof(gint64) == 0 && sizeof(FlTime) % sizeof(gint64) == 0);

#define DAY 86400
#define WEEK_NIGHTS 7

/* RECORDS, whose fields are all gint64. */
static GBytes *
pack_records(const void *records, gsize bytes)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(gint64));

    return fl_pack_numbers(g_array_append_vals(numbers, records, bytes / sizeof(gint64)));
}

static GArray *
unpack_records(FlQuery *q, int column, guint size)
{
    g_autoptr(GArray) numbers = fl_query_unpack_numbers(q, column);

    return g_array_append_vals(g_array_new(FALSE, FALSE, size), numbers->data,
                               numbers->len * sizeof(gint64) / size);
}

FlRise
fl_query_read_rise(FlQuery *q, int column)
{
    g_autoptr(GArray) numbers = fl_query_unpack_numbers(q, column);
    FlRise rise = {0};

    if (numbers->len * sizeof(gint64) == sizeof rise)
        memcpy(&rise, numbers->data, sizeof rise);
    return rise;
}

GArray *
fl_store_list_lap_builds(FlStore *store, gint64 configuration)
{
    return fl_select_ints(store, "SELECT build FROM lap WHERE configuration = ?1 ORDER BY number",
                          FL_INT(configuration));
}

GArray *
fl_store_list_laps(FlStore *store, gint64 configuration, gint64 first, gint64 last)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT number, build, start, line, settings, pace, paced, total, timed, spikes, "
                 "iif(number = ?3, rises, NULL), iif(number = ?3, timeouts, NULL) FROM lap "
                 "WHERE configuration = ?1 AND number BETWEEN ?2 AND ?3 ORDER BY number",
                 FL_INT(configuration), FL_INT(first), FL_INT(last));
    GArray *laps = fl_laps_new();

    while (fl_query_next(q)) {
        FlLap lap = {fl_query_int(q, 0),      fl_query_int(q, 1), fl_query_int(q, 2),
                     fl_query_int(q, 3),      fl_query_int(q, 4), fl_query_int(q, 5),
                     fl_query_int(q, 6) != 0, fl_query_int(q, 7), fl_query_int(q, 8),
                     fl_query_int(q, 9)};

        if (lap.number == last) {
            lap.rises = unpack_records(q, 10, sizeof(FlRise));
            lap.timeouts = unpack_records(q, 11, sizeof(FlTime));
        }
        g_array_append_val(laps, lap);
    }
    return laps;
}

void
fl_store_set_laps(FlStore *store, gint64 configuration, gint64 first, const GArray *laps)
{
    fl_exec(store,
            "DELETE FROM edition_lap WHERE (edition, configuration) = (edition(), ?1) "
            "AND number >= ?2",
            FL_INT(configuration), FL_INT(first));
    for (guint i = 0; i < laps->len; i++) {
        const FlLap *lap = &g_array_index(laps, FlLap, i);
        g_autoptr(GBytes) rises = pack_records(lap->rises->data, lap->rises->len * sizeof(FlRise));
        g_autoptr(GBytes) timeouts =
            pack_records(lap->timeouts->data, lap->timeouts->len * sizeof(FlTime));

        fl_exec(store,
                "INSERT INTO edition_lap VALUES "
                "(edition(), ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)",
                FL_INT(configuration), FL_INT(lap->number), FL_INT(lap->build), FL_INT(lap->start),
                FL_INT(lap->line), FL_INT(lap->settings), FL_INT(lap->pace), FL_INT(lap->paced),
                FL_INT(lap->total), FL_INT(lap->timed), FL_INT(lap->spikes), FL_BYTES(rises),
                FL_BYTES(timeouts));
    }
}

gint64
fl_store_find_lap(FlStore *store, gint64 build, gint64 *configuration)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT number, b.configuration FROM build b CROSS JOIN lap l "
                                    "ON (l.build, +l.configuration) = (b.id, b.configuration) "
                                    "WHERE b.id = ?1 AND on_branch",
                                    FL_INT(build));

    if (!fl_query_next(q))
        return 0;
    *configuration = fl_query_int(q, 1);
    return fl_query_int(q, 0);
}

#define POOLED "SELECT configuration, fields, episode, good_line, slow_line FROM rise "

static GArray *
read_pooled(FlQuery *q)
{
    GArray *rises = g_array_new(FALSE, FALSE, sizeof(FlPooledRise));

    while (fl_query_next(q)) {
        FlPooledRise rise = {fl_query_int(q, 0), fl_query_read_rise(q, 1), fl_query_int(q, 2),
                             fl_query_int(q, 3), fl_query_int(q, 4)};

        g_array_append_val(rises, rise);
    }
    return rises;
}

GArray *
fl_store_list_rises(FlStore *store, gint64 configuration, gint64 number)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    POOLED "WHERE configuration = ?1 AND retired >= ?2 "
                                           "ORDER BY +test, near_limit, first",
                                    FL_INT(configuration), FL_INT(number));

    return read_pooled(q);
}

GArray *
fl_store_list_like_rises(FlStore *store, gint64 configuration, const FlRise *rise)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 POOLED "CROSS JOIN configuration_id c ON c.id = configuration "
                        "WHERE (test, near_limit) = (?2, ?3) "
                        "AND branch = (SELECT branch FROM configuration_id WHERE id = ?1) "
                        "ORDER BY name, site, first",
                 FL_INT(configuration), FL_INT(rise->test), FL_INT(rise->near_limit));

    return read_pooled(q);
}

void
fl_store_set_rise(FlStore *store, const FlPooledRise *pooled, const char *fingerprint)
{
    const FlRise *rise = &pooled->rise;
    g_autoptr(GBytes) fields = pack_records(rise, sizeof *rise);

    fl_exec(store,
            "INSERT OR REPLACE INTO edition_rise VALUES "
            "(edition(), ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
            FL_INT(rise->test), FL_INT(rise->near_limit), FL_INT(pooled->configuration),
            FL_INT(rise->first), FL_INT(rise->retired ?: G_MAXINT32), FL_BYTES(fields),
            FL_INT(pooled->episode), FL_INT(pooled->good_line), FL_INT(pooled->slow_line),
            FL_TEXT(fingerprint));
}

void
fl_store_drop_rise(FlStore *store, const FlPooledRise *pooled)
{
    fl_exec(store,
            "DELETE FROM edition_rise WHERE (edition, test, near_limit, configuration, first) "
            "= (edition(), ?1, ?2, ?3, ?4)",
            FL_INT(pooled->rise.test), FL_INT(pooled->rise.near_limit),
            FL_INT(pooled->configuration), FL_INT(pooled->rise.first));
}

/* The build of the last lap up to NUMBER that is not above LINE, unless that is 0. */
static gint64
find_lap_build(FlStore *store, gint64 configuration, gint64 number, gint64 line)
{
    return fl_select_int(store,
                         "SELECT build FROM lap WHERE configuration = ?1 AND number <= ?2 "
                         "AND (?3 = 0 OR line <= ?3) ORDER BY number DESC",
                         FL_INT(configuration), FL_INT(number), FL_INT(line));
}

static gboolean
holds(const GArray *signatures, gint64 signature)
{
    for (guint i = 0; i < signatures->len; i++) {
        if (g_array_index(signatures, gint64, i) == signature)
            return TRUE;
    }
    return FALSE;
}

GArray *
fl_store_list_rise_edges(FlStore *store, gint64 configuration, gint64 test,
                         const GArray *signatures)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT s.id, fields, good_line FROM rise r CROSS JOIN signature s "
                 "ON s.fingerprint = +r.fingerprint "
                 "WHERE (test, configuration) = (?1, ?2) AND near_limit IN (0, 1) ORDER BY +first",
                 FL_INT(test), FL_INT(configuration));
    GArray *all = g_array_new(FALSE, FALSE, sizeof(FlRiseEdges));

    while (fl_query_next(q)) {
        if (!holds(signatures, fl_query_int(q, 0)))
            continue;

        FlRise rise = fl_query_read_rise(q, 1);
        FlRiseEdges edges = {find_lap_build(store, configuration, rise.good, fl_query_int(q, 2)),
                             find_lap_build(store, configuration, rise.back, 0)};

        g_array_append_val(all, edges);
    }
    return all;
}

GArray *
fl_store_list_signature_rises(FlStore *store, gint64 signature)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT fields FROM signature s CROSS JOIN rise r ON r.test = "
                 "(SELECT test FROM signature_pair WHERE signature = ?1) AND near_limit = 0 "
                 "AND +r.fingerprint = s.fingerprint WHERE s.id = ?1",
                 FL_INT(signature));
    GArray *rises = g_array_new(FALSE, FALSE, sizeof(FlRise));

    while (fl_query_next(q)) {
        FlRise rise = fl_query_read_rise(q, 0);

        g_array_append_val(rises, rise);
    }
    return rises;
}

GArray *
fl_store_list_cause_rises(FlStore *store, const char *cause, GStringChunk *strings)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT fields, c.id, (SELECT name FROM test WHERE id = r.test) AS name, c.name, c.stale, "
        "(SELECT max(number) FROM lap WHERE configuration = c.id) "
        "FROM signature s CROSS JOIN signature_pair p ON p.signature = s.id "
        "CROSS JOIN rise r ON (r.test, r.configuration) = (p.test, p.configuration) "
        "AND near_limit IN (0, 1) AND +r.fingerprint = s.fingerprint "
        "CROSS JOIN configuration c ON c.id = p.configuration "
        "WHERE s.cause = ?1 ORDER BY 3, c.name, c.site, c.branch, first",
        FL_TEXT(cause));
    GArray *rises = g_array_new(FALSE, FALSE, sizeof(FlCauseRise));

    while (fl_query_next(q)) {
        FlCauseRise rise = {fl_query_read_rise(q, 0),          fl_query_int(q, 1),
                            fl_query_keep_text(q, 2, strings), fl_query_keep_text(q, 3, strings),
                            fl_query_int(q, 4) != 0,           fl_query_int(q, 5)};

        g_array_append_val(rises, rise);
    }
    return rises;
}

/* Half a day short of a week, since nightly builds do not start on the minute. */
double
fl_store_count_laps_a_night(FlStore *store, gint64 configuration)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT count(*), min(?3, 1 + (last_start + ?2 / 2 - "
                 "  (SELECT start FROM lap WHERE (configuration, number) = (?1, 1))) / ?2) "
                 "FROM configuration c CROSS JOIN build b ON b.configuration = c.id AND on_branch "
                 "AND start > last_start - ?3 * ?2 + ?2 / 2 AND passed > 0 WHERE c.id = ?1",
                 FL_INT(configuration), FL_INT(DAY), FL_INT(WEEK_NIGHTS));

    return fl_query_next(q) ? fl_query_real(q, 0) / MAX(fl_query_real(q, 1), 1) : 0;
}
