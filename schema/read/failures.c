#include "schema/read/failures.h"

#include "schema/conclusions/comparisons.h"
#include "schema/read/sql.h"
#include "schema/records/error.h"

/* A CountedFailure for each of the occurrences o that SELECTION picks. */
#define COUNTED(selection, cursor)                                                                 \
    "SELECT " FAILURE_COLUMNS ", (SELECT cause FROM signature WHERE id = o.signature) AS cause, "  \
    "CASE o.role WHEN 0 THEN 'evidence' WHEN 1 THEN 'blocked' "                                    \
    "WHEN 4 THEN 'retried' ELSE 'outage' END AS "                                                  \
    "role, " EVIDENCE cursor " FROM (SELECT o.* FROM " selection ") o "                            \
    "CROSS JOIN failure f ON f.id = o.failure CROSS JOIN build b ON b.id = o.build "               \
    "LEFT JOIN finding n ON (n.failure, n.ordinal) = (o.failure, o.ordinal) "
/* A failure with several findings is listed by the first that is of the cause ?1, if any. */
#define IS_FIRST                                                                                   \
    "(o.ordinal = 0 OR NOT EXISTS (SELECT 1 FROM occurrence e CROSS JOIN signature s "             \
    "ON s.id = e.signature WHERE (e.build, e.failure) = (o.build, o.failure) "                     \
    "AND e.ordinal < o.ordinal AND (?1 IS NULL OR s.cause = ?1))) "
/* Those of the cause ?1, as one run of the index for each signature and kind of build. Given IN
 * instead, SQLite reads all of a signature's. */
#define OF_CAUSE                                                                                   \
    "signature s CROSS JOIN json_each('[0, 1]') kind "                                             \
    "CROSS JOIN edition_occurrence o INDEXED BY occurrence_by_signature "                          \
    "WHERE o.edition = edition() AND s.cause = ?1 "                                                \
    "AND (o.signature, o.off_branch) = (s.id, kind.value) "
#define NEWEST_FIRST "ORDER BY o.start DESC, o.build DESC, o.failure DESC "

static void
name_status(json_t *row)
{
    fl_json_set(row, "status",
                json_string(fl_status_to_string(fl_json_get_integer(row, "status"))));
}

static json_t *
name_statuses(json_t *rows)
{
    json_t *row = NULL;
    gsize i = 0;

    json_array_foreach (rows, i, row)
        name_status(row);
    return rows;
}

void
fl_add_cause_of_failure(FlStore *store, json_t *row, gint64 failure)
{
    g_autoptr(json_t) found = fl_select_object(
        store,
        "SELECT c.id, " TITLE " AS title FROM failure f CROSS JOIN part p ON p.id = f.part "
        "CROSS JOIN occurrence o ON (o.build, o.failure) = (p.build, f.id) "
        "CROSS JOIN signature s ON s.id = o.signature CROSS JOIN cause c ON c.id = s.cause "
        "WHERE f.id = ?1 ORDER BY o.ordinal LIMIT 1",
        FL_INT(failure));

    fl_json_set(row, "cause", json_incref(json_object_get(found, "id")));
    fl_json_set(row, "title", json_incref(json_object_get(found, "title")));
}

json_t *
fl_read_failure_row(FlStore *store, gint64 failure)
{
    json_t *row = fl_select_object(
        store, "SELECT " FAILURE_COLUMNS " FROM failure f " FAILURE_JOINS "WHERE f.id = ?1",
        FL_INT(failure));

    name_status(row);
    fl_add_cause_of_failure(store, row, failure);
    return row;
}

json_t *
fl_read_cause_failures(const FlCall *call, GError **error)
{
    return fl_call_make_page(
        call,
        name_statuses(fl_select_array(
            call->store,
            COUNTED(OF_CAUSE "AND (start, build, failure) < (?2, ?3, ?4) AND " IS_FIRST NEWEST_FIRST
                             "LIMIT ?5 + 1",
                    ", o.start || '.' || o.build || '.' || o.failure AS cursor") NEWEST_FIRST,
            FL_TEXT(call->cause), FL_INT(fl_call_get_ceiling(call, 0)),
            FL_INT(fl_call_get_ceiling(call, 1)), FL_INT(fl_call_get_ceiling(call, 2)),
            FL_INT(call->limit))));
}

#define IN_BUILD(selection, cursor)                                                                \
    COUNTED(selection "AND build = ?2 AND failure > ?3 AND " IS_FIRST "ORDER BY failure LIMIT ?4", \
            cursor)                                                                                \
    "ORDER BY o.failure"

json_t *
fl_read_failures_in_build(FlStore *store, gint64 build, const char *cause, gint64 limit)
{
    return name_statuses(fl_select_array(
        store, IN_BUILD(OF_CAUSE "AND start = (SELECT start FROM build WHERE id = ?2) ", ""),
        FL_TEXT(cause), FL_INT(build), FL_INT(0), FL_INT(limit)));
}

json_t *
fl_read_build_failures(const FlCall *call, GError **error)
{
    return fl_call_make_page(
        call,
        name_statuses(fl_select_array(
            call->store,
            IN_BUILD("occurrence o WHERE iif(?1 IS NULL, NOT lane, +signature IN " SIGNATURES ") ",
                     ", CAST(o.failure AS TEXT) AS cursor"),
            FL_TEXT(fl_call_get_string(call, "cause")), FL_INT(call->id), FL_INT(call->cursor[0]),
            FL_INT(call->limit + 1))));
}

json_t *
fl_read_failure(const FlCall *call)
{
    json_t *failure = fl_select_object(
        call->store,
        "SELECT " FAILURE_COLUMNS ", " PROJECT_NAME ", "
        "(SELECT text FROM phrase WHERE id = f.detail) AS detail, "
        "(SELECT text FROM phrase WHERE id = f.command) AS command, "
        "(SELECT text FROM phrase WHERE id = f.directory) AS directory, "
        "f.url, (SELECT json_object('size', size, 'pruned', "
        "json(iif(pruned, 'true', 'false'))) FROM log WHERE id = f.log) AS 'log:json' "
        "FROM failure f " FAILURE_JOINS "WHERE f.id = ?1",
        FL_INT(call->id));

    name_status(failure);
    fl_json_set(failure, "findings",
                fl_select_array(
                    call->store,
                    "SELECT (SELECT s.cause FROM occurrence o JOIN signature s "
                    "ON s.id = o.signature WHERE (o.build, o.failure, o.ordinal) = "
                    "(?2, ?1, n.ordinal)) AS cause, "
                    "(SELECT fingerprint FROM signature WHERE id = n.signature) AS fingerprint, "
                    "rule, title, category, advice, " EVIDENCE ", reason, caveat, test_case, "
                    "frames AS 'frames:json' FROM finding n WHERE failure = ?1 ORDER BY ordinal",
                    FL_INT(call->id), FL_INT(fl_json_get_integer(failure, "build_id"))));
    return failure;
}

FlFailurePlace
fl_read_failure_place(FlStore *store, gint64 failure)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT b.id, b.start, f.test "
                                    "FROM failure f " FAILURE_JOINS "WHERE f.id = ?1",
                                    FL_INT(failure));

    return fl_query_next(q)
               ? (FlFailurePlace){fl_store_find_compared_configuration(store, fl_query_int(q, 0)),
                                  fl_query_int(q, 0), fl_query_int(q, 1), fl_query_int(q, 2)}
               : (FlFailurePlace){0};
}
