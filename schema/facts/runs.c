#include "schema/facts/runs.h"

#include "schema/db/query.h"
#include "schema/facts/parts.h"
#include "schema/facts/results.h"

/* The part's own results have the ordinals below this. */
#define FIRST_ORDINAL (1U << 31)

static double
get_seconds(FlStore *store, gint64 part, gint64 test)
{
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(FlAttempt));

    if (test != 0)
        fl_store_read_attempts(store, part, test, attempts);
    return attempts->len > 0 ? g_array_index(attempts, FlAttempt, 0).millis / 1000.0 : 0;
}

static gint64
find_run(FlStore *store, gint64 part, gint64 test, FlFindingKind lane)
{
    return fl_select_int(store, "SELECT id FROM failure WHERE (part, test, ordinal) = (?1, ?2, ?3)",
                         FL_INT(part), FL_INT(test), FL_INT(FIRST_ORDINAL + lane));
}

static gint64
add_run(FlStore *store, gint64 part, gint64 test, FlFindingKind lane, GBytes *output)
{
    gint64 id = find_run(store, part, test, lane);

    if (id != 0)
        return id;

    FlPackedLog *log = fl_packed_log_new(output);
    FlResult result = {"", FL_STATUS_PASSED, get_seconds(store, part, test)};

    fl_store_add_failure(store, part, FIRST_ORDINAL + lane, test, &result, log, 0);
    fl_packed_log_free(log);
    return fl_store_get_new_id(store);
}

gint64
fl_store_add_run(FlStore *store, gint64 part, gint64 test, FlFindingKind lane)
{
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);

    return add_run(store, part, test, lane, nothing);
}

gint64
fl_store_add_reporting_run(FlStore *store, gint64 part, gint64 test, GBytes *output)
{
    return add_run(store, part, test, FL_FINDING_REPORT, output);
}

gint64
fl_store_find_reporting_run(FlStore *store, gint64 part, gint64 test)
{
    return find_run(store, part, test, FL_FINDING_REPORT);
}

gint64
fl_store_add_warning_run(FlStore *store, gint64 part, GBytes *text)
{
    FlPackedLog *log = fl_packed_log_new(text);
    gint64 id = fl_select_int(
        store,
        "SELECT f.id FROM log l CROSS JOIN failure f INDEXED BY failure_by_log "
        "ON f.log = l.id WHERE l.hash = ?1 AND (part, status) = (?2, ?3)",
        FL_BLOB(log->hash, sizeof log->hash), FL_INT(part), FL_INT(FL_STATUS_WARNING));

    if (id == 0) {
        fl_store_add_failure(store, part, FIRST_ORDINAL + FL_FINDING_WARNING, 0,
                             &(FlResult){"", FL_STATUS_WARNING}, log, 0);
        id = fl_store_get_new_id(store);
    }
    fl_packed_log_free(log);
    return id;
}

FlFindingKind
fl_store_get_run_lane(FlStore *store, gint64 failure)
{
    return (FlFindingKind)fl_select_int(store,
                                        "SELECT max(ordinal - ?2, 0) FROM failure WHERE id = ?1",
                                        FL_INT(failure), FL_INT(FIRST_ORDINAL));
}
