#include "schema/read/verdicts.h"

#include "schema/read/sql.h"

#define VERDICT_COLUMNS                                                                            \
    "id, kind, value AS 'value:json', build, author, time, undone_by, undone_time, "               \
    "(SELECT cause FROM verdict_cause WHERE verdict = id) AS cause"

json_t *
fl_read_verdict(FlStore *store, gint64 id)
{
    return fl_select_object(store, "SELECT " VERDICT_COLUMNS " FROM verdict WHERE id = ?1",
                            FL_INT(id));
}

json_t *
fl_read_cause_verdicts(FlStore *store, const char *cause)
{
    return fl_select_array(
        store, "SELECT " VERDICT_COLUMNS " FROM cause_verdict WHERE cause = ?1 ORDER BY id DESC",
        FL_TEXT(cause));
}

json_t *
fl_read_build_verdicts(FlStore *store, gint64 build)
{
    return fl_select_array(
        store, "SELECT " VERDICT_COLUMNS " FROM verdict WHERE build = ?1 ORDER BY id DESC",
        FL_INT(build));
}

json_t *
fl_read_verdicts(const FlCall *call, GError **error)
{
    return fl_call_make_page(
        call, fl_select_array(call->store,
                              "SELECT " VERDICT_COLUMNS ", CAST(id AS TEXT) AS cursor FROM verdict "
                              "WHERE project = ?1 AND id < ?2 AND (?3 IS NULL OR kind = ?3) "
                              "ORDER BY id DESC LIMIT ?4 + 1",
                              FL_INT(call->project), FL_INT(fl_call_get_ceiling(call, 0)),
                              FL_TEXT(fl_call_get_string(call, "kind")), FL_INT(call->limit)));
}

char *
fl_read_anchor(FlStore *store, const char *cause, FlAnchor *anchor)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT s.fingerprint, n.failure, n.line FROM " CAUSES
                                    "CROSS JOIN signature s ON s.id = n.signature WHERE c.id = ?1",
                                    FL_TEXT(cause));

    if (!fl_query_next(q))
        return NULL;

    char *fingerprint = fl_query_dup_text(q, 0);

    *anchor = (FlAnchor){fingerprint, fl_query_int(q, 1), (guint)fl_query_int(q, 2)};
    return fingerprint;
}
