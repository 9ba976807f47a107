#include "schema/facts/trials.h"

#include <time.h>

#include "schema/db/pack.h"

static GBytes *
pack(GBytes *text)
{
    return fl_pack_text(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
}

void
fl_store_add_trial(FlStore *store, gint64 trial, FlTrialEnd end, const FlTrialOutput *output)
{
    g_autoptr(GBytes) whole = pack(output->log);

    fl_exec(store, "INSERT INTO trial VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)", FL_INT(trial),
            FL_INT(time(NULL)), FL_INT(end.seconds),
            end.said != FL_ANSWER_AWAITED ? FL_INT(end.said) : FL_NULL, FL_INT(end.exit_status),
            FL_INT(end.millis), FL_BYTES(whole));
    for (guint i = 0; i < output->results->len; i++) {
        const FlTrialResult *result = &g_array_index(output->results, FlTrialResult, i);
        g_autoptr(GBytes) log = pack(result->log);

        fl_exec(store, "INSERT INTO trial_result VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
                FL_INT(trial), FL_INT(i), FL_TEXT(result->test), FL_INT(result->status),
                FL_TEXT(result->detail), FL_INT(result->millis), FL_BYTES(log));
    }
}

FlTimedRun
fl_store_get_timed_run(FlStore *store, gint64 trial, const json_t *tests)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT exit_status, t.millis, count(trial), "
        "count(DISTINCT iif(asked AND status = ?3, test, NULL)), sum(asked AND status != ?3), "
        "sum(asked * r.millis) FROM trial t LEFT JOIN (SELECT trial, test, status, millis, "
        "  test IN (SELECT value FROM json_each(?2)) AS asked FROM trial_result WHERE trial = ?1) "
        "r "
        "WHERE t.id = ?1",
        FL_INT(trial), FL_JSON(tests), FL_INT(FL_STATUS_PASSED));

    if (!fl_query_next(q))
        return (FlTimedRun){0};
    return (FlTimedRun){(int)fl_query_int(q, 0),   fl_query_int(q, 1),
                        (guint)fl_query_int(q, 2), (guint)fl_query_int(q, 3),
                        (guint)fl_query_int(q, 4), fl_query_int(q, 5)};
}

FlTrialOutput *
fl_store_dup_trial(FlStore *store, gint64 trial, FlTrialEnd *end)
{
    g_autoptr(FlQuery) q = fl_query(
        store, "SELECT coalesce(said, ?2), exit_status, seconds, log FROM trial WHERE id = ?1",
        FL_INT(trial), FL_INT(FL_ANSWER_AWAITED));
    g_autoptr(FlQuery) results = fl_query(
        store,
        "SELECT test, status, detail, log FROM trial_result WHERE trial = ?1 ORDER BY ordinal",
        FL_INT(trial));

    if (!fl_query_next(q))
        return NULL;

    FlTrialOutput *output = fl_trial_output_new(fl_query_unpack_text(q, 3));

    *end = (FlTrialEnd){(FlAnswer)fl_query_int(q, 0), (int)fl_query_int(q, 1),
                        (guint)fl_query_int(q, 2)};
    while (fl_query_next(results))
        fl_trial_output_add(output, fl_query_text(results, 0), (FlStatus)fl_query_int(results, 1),
                            fl_query_text(results, 2), fl_query_unpack_text(results, 3));
    return output;
}

GBytes *
fl_store_dup_trial_log(FlStore *store, gint64 trial)
{
    g_autoptr(FlQuery) q = fl_query(store, "SELECT log FROM trial WHERE id = ?1", FL_INT(trial));

    return fl_query_next(q) ? fl_query_unpack_text(q, 0) : NULL;
}
