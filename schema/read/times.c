#include "schema/read/times.h"

#include "schema/conclusions/laps.h"
#include "schema/read/sql.h"

json_t *
fl_read_timed_configurations(const FlCall *call, gint64 test)
{
    return fl_select_array(
        call->store,
        "SELECT * FROM (SELECT id AS configuration, site, name, nullif(branch, '') AS branch, "
        "  (SELECT max(number) FROM lap WHERE configuration = c.id) AS laps "
        "  FROM configuration c WHERE ?1 IN (0, id)) k WHERE laps NOT NULL "
        "ORDER BY (SELECT max(cause IS ?3) FROM rise r CROSS JOIN signature s "
        "  ON s.fingerprint = +r.fingerprint WHERE (test, r.configuration) = (?2, k.configuration) "
        "  AND near_limit IN (0, 1)) DESC NULLS LAST, branch, name, site",
        FL_INT(fl_call_get_integer(call, "configuration")), FL_INT(test),
        FL_TEXT(fl_call_get_string(call, "cause")));
}

GArray *
fl_read_steps(FlStore *store, gint64 configuration, gint64 test, GStringChunk *strings)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT fields, cause, (SELECT build FROM lap WHERE configuration = ?1 "
        "  AND number >= first AND (line = 0 OR line >= slow_line) ORDER BY number) AS build "
        "FROM rise r CROSS JOIN signature s ON s.fingerprint = +r.fingerprint "
        "WHERE (test, near_limit, configuration) = (?2, 0, ?1) AND cause NOT NULL "
        "AND build NOT NULL ORDER BY first",
        FL_INT(configuration), FL_INT(test));
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(FlShownStep));

    while (fl_query_next(q)) {
        FlShownStep step = {fl_query_read_rise(q, 0), fl_query_keep_text(q, 1, strings),
                            fl_query_int(q, 2)};

        step.back_build =
            fl_select_int(store, "SELECT build FROM lap WHERE (configuration, number) = (?1, ?2)",
                          FL_INT(configuration), FL_INT(step.rise.back));
        g_array_append_val(steps, step);
    }
    return steps;
}
