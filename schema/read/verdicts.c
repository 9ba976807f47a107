#include "schema/read/verdicts.h"

#include "schema/read/sql.h"

G_STATIC_ASSERT(FL_BOND_OWN == 0 && FL_BOND_JOINED == 1 && FL_BOND_MERGED == 2);

#define TITLE_OF(id) "(SELECT " TITLE " FROM cause c WHERE c.id = " id ")"
#define INTO "json_extract(v.value, '$.into')"

/* Of the verdict v, which vc places. */
/* clang-format off */
#define VERDICT_COLUMNS                                                                            \
    "v.id, v.kind, v.value AS 'value:json', v.build, v.author, v.time, v.undone_by, "              \
    "v.undone_time, vc.cause, " TITLE_OF("vc.cause") " AS title, v.batch, "                        \
    "(SELECT count(*) FROM verdict WHERE batch = v.batch AND undone_time IS NULL) AS batch_size, " \
    "iif(vc.bond = 2 OR vc.bond = 1 AND v.kind IN ('known', 'mute'), "                             \
    "  coalesce((SELECT title FROM finding WHERE failure = v.anchor "                              \
    "  AND line = v.anchor_line), v.given_to), NULL) AS merged_from, "                             \
    TITLE_OF("coalesce((SELECT cause FROM redirect WHERE id = " INTO "), " INTO ")")               \
    " AS into_title, (SELECT name FROM received_build WHERE id = v.build) AS build_name, "         \
    "NULL AS ended "
/* clang-format on */
#define VERDICTS "FROM verdict v LEFT JOIN verdict_cause vc ON vc.verdict = v.id "
#define OF_CAUSE                                                                                   \
    "FROM verdict_cause vc CROSS JOIN verdict v ON v.id = vc.verdict WHERE vc.cause = ?1 "

json_t *
fl_read_verdict(FlStore *store, gint64 id)
{
    return fl_select_object(store, "SELECT " VERDICT_COLUMNS VERDICTS "WHERE v.id = ?1",
                            FL_INT(id));
}

json_t *
fl_read_cause_verdicts(FlStore *store, const char *cause)
{
    return fl_select_array(store, "SELECT " VERDICT_COLUMNS OF_CAUSE "ORDER BY v.id DESC",
                           FL_TEXT(cause));
}

json_t *
fl_read_build_verdicts(FlStore *store, gint64 build)
{
    return fl_select_array(
        store, "SELECT " VERDICT_COLUMNS VERDICTS "WHERE v.build = ?1 ORDER BY v.id DESC",
        FL_INT(build));
}

json_t *
fl_read_last_verdict(FlStore *store, const char *cause, const char *kind)
{
    return fl_select_object(store,
                            "SELECT " VERDICT_COLUMNS OF_CAUSE "AND v.kind = ?2 AND vc.bond = 0 "
                            "AND v.undone_time IS NULL ORDER BY v.id DESC LIMIT 1",
                            FL_TEXT(cause), FL_TEXT(kind));
}

gboolean
fl_read_other_kind_since(FlStore *store, gint64 verdict)
{
    return fl_select_int(store,
                         "SELECT 1 FROM verdict v CROSS JOIN verdict later ON later.id > v.id "
                         "WHERE v.id = ?1 AND later.project = v.project AND later.kind != v.kind",
                         FL_INT(verdict)) != 0;
}

json_t *
fl_read_verdicts(const FlCall *call)
{
    return fl_call_make_page(
        call, fl_select_array(call->store,
                              "SELECT " VERDICT_COLUMNS ", CAST(v.id AS TEXT) AS cursor " VERDICTS
                              "WHERE (v.project = ?1 OR v.kind = 'rule') AND v.id < ?2 "
                              "AND (?3 IS NULL OR v.kind = ?3) "
                              "ORDER BY v.id DESC LIMIT ?4 + 1",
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

json_t *
fl_read_member(FlStore *store, const char *cause, const char *fingerprint)
{
    return fl_select_object(
        store,
        "SELECT s.joined, n.failure, n.line, n.title FROM signature s "
        "CROSS JOIN occurrence o ON o.signature = s.id "
        "CROSS JOIN finding n ON (n.failure, n.ordinal) = (o.failure, o.ordinal) "
        "WHERE (s.cause, s.fingerprint) = (?1, ?2) AND n.signature = s.id LIMIT 1",
        FL_TEXT(cause), FL_TEXT(fingerprint));
}
