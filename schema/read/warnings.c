#include "schema/read/warnings.h"

#include "schema/facts/warnings.h"
#include "schema/read/sql.h"

/* Of the cause ?1 on the branch ?2, which may be NULL. */
#define SHOWING_ON_BRANCH                                                                          \
    WARNING_BUILDS                                                                                 \
    "AND coalesce(?2 = (SELECT branch FROM configuration WHERE id = w.configuration), 1) "

static gboolean
has_spells(FlStore *store, const char *cause)
{
    return fl_select_int(store, "SELECT kind FROM cause WHERE id = ?1", FL_TEXT(cause)) ==
           FL_FINDING_WARNING;
}

static void
count_trend(FlStore *store, json_t *row, const char *branch, gint64 as_of)
{
    json_t *trend = json_object_get(row, "trend");
    gint64 first = as_of / FL_DAY - (gint64)json_array_size(trend) + 1;
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT k.start / 86400 - ?3, count(*) " SHOWING_ON_BRANCH
                 "AND k.start >= ?3 * 86400 GROUP BY 1",
                 FL_TEXT(fl_json_get_string(row, "id")), FL_TEXT(branch), FL_INT(first));

    while (fl_query_next(q))
        json_array_set_new(trend, fl_query_int(q, 0), json_integer(fl_query_int(q, 1)));
}

void
fl_count_warning_row(FlStore *store, json_t *row, const char *branch, gint64 as_of)
{
    const char *cause = fl_json_get_string(row, "id");
    gint64 stored = fl_json_get_integer(row, "failures");
    json_t *current = json_object_get(row, "current");

    if (!has_spells(store, cause) || stored == 0)
        return;
    json_object_update_new(
        row,
        fl_select_object(
            store,
            "SELECT count(*) AS failures, coalesce(max(k.start), ?3) AS last_seen, "
            "count(DISTINCT iif(w.fixed < 0 AND NOT (SELECT stale FROM configuration "
            "  WHERE id = w.configuration), w.configuration, NULL)) AS failing " SHOWING_ON_BRANCH,
            FL_TEXT(cause), FL_TEXT(branch), FL_INT(fl_json_get_integer(row, "last_seen"))));
    fl_json_set(
        current, "failures",
        json_integer(fl_select_int(
            store, "SELECT count(*) " SHOWING_ON_BRANCH "AND (w.fixed < 0 OR k.start >= ?3)",
            FL_TEXT(cause), FL_TEXT(branch), FL_INT(fl_json_get_integer(row, "onset")))));
    count_trend(store, row, branch, as_of);
}

void
fl_count_warning_incident(FlStore *store, const char *cause, gint64 ordinal, json_t *incident)
{
    if (!has_spells(store, cause))
        return;

    g_autofree char *branch =
        fl_select_text(store, "SELECT branch FROM incident WHERE (cause, incident) = (?1, ?2)",
                       FL_TEXT(cause), FL_INT(ordinal));
    gint64 last_seen = fl_json_get_integer(incident, "last_seen");

    json_object_update_new(
        incident,
        fl_select_object(store,
                         "SELECT count(*) AS failures, coalesce(max(k.start), ?4) AS "
                         "last_seen " SHOWING_ON_BRANCH
                         "AND k.start >= ?3 AND (k.start <= ?4 OR (?5 AND w.fixed < 0))",
                         FL_TEXT(cause), FL_TEXT(branch),
                         FL_INT(fl_json_get_integer(incident, "onset")), FL_INT(last_seen),
                         FL_INT(fl_json_get(incident, "ended") == NULL)));
}

gboolean
fl_read_warning_is_absent(FlStore *store, const char *cause, gint64 build)
{
    return fl_select_int(store,
                         "WITH spell AS MATERIALIZED (SELECT * FROM warning_spell WHERE signature "
                         "IN " SIGNATURES ") "
                         "SELECT EXISTS (SELECT 1 FROM spell w WHERE " COVERS(
                             "w.step") "  OR (w.configuration = k.configuration AND k.position IN "
                                       "(w.good, w.fixed))) "
                                       "AND NOT EXISTS (SELECT 1 FROM spell w WHERE "
                                       "w.configuration = k.configuration AND " IS_WITHIN_SPELL ") "
                                       "FROM timeline t CROSS JOIN coverage k USING "
                                       "(configuration, position) WHERE t.build = ?2",
                         FL_TEXT(cause), FL_INT(build)) != 0;
}

gint64
fl_read_last_warning_build(FlStore *store, const char *cause)
{
    return fl_select_int(store,
                         "SELECT k.build " WARNING_BUILDS "ORDER BY k.start DESC, "
                         "(SELECT name || ' ' || site FROM build WHERE id = k.build) LIMIT 1",
                         FL_TEXT(cause));
}

char *
fl_read_cause_fingerprint(FlStore *store, const char *cause)
{
    return fl_select_text(store, "SELECT fingerprint FROM cause WHERE id = ?1", FL_TEXT(cause));
}

GArray *
fl_read_cause_warnings(FlStore *store, const char *cause)
{
    return fl_select_ints(store,
                          "SELECT warning FROM edition_warning WHERE edition = edition() AND "
                          "signature IN " SIGNATURES,
                          FL_TEXT(cause));
}

/* clang-format off */
static const char notices_sql[] =
    "WITH shown AS MATERIALIZED ("
    "  SELECT signature, count(*) AS runs, 0 AS began FROM occurrence "
    "  WHERE build = ?1 AND lane > 5 GROUP BY signature "
    "  UNION ALL SELECT w.signature, 1, k.position = w.first AND w.good >= 0 FROM timeline t "
    "  CROSS JOIN coverage k USING (configuration, position) "
    "  CROSS JOIN warning_spell w ON w.configuration = k.configuration "
    "  WHERE t.build = ?1 AND ?2 != 'slowdown' AND ((" SHOWS_SPELL ") OR (k.position >= w.first "
    "  AND (w.fixed < 0 OR k.position <= w.last) AND +w.signature IN (SELECT signature "
    "  FROM edition_warning WHERE edition = edition() AND warning IN "
    "  (SELECT value FROM json_each(?3)))))) "
    "SELECT c.id AS cause, sum(runs) AS failure_count, "
    "max(began OR (NOT c.standing AND (c.state = 'pull-request' OR EXISTS ("
    "  SELECT 1 FROM incident WHERE cause = c.id AND first_bad = ?1 AND last_good NOT NULL)))) "
    "AS 'new:bool' FROM shown CROSS JOIN signature s ON s.id = shown.signature "
    "CROSS JOIN cause c ON c.id = s.cause WHERE " IS_OF_KIND("?2") " "
    "GROUP BY c.id ORDER BY 3 DESC, c.standing, c.title, c.id";
/* clang-format on */

json_t *
fl_read_build_notices(FlStore *store, gint64 build, FlCauseKind kind, const GArray *places)
{
    g_autoptr(GString) ids = g_string_new("[0");

    for (guint i = 0; places != NULL && i < places->len; i++)
        g_string_append_printf(ids, ",%" G_GINT64_FORMAT,
                               g_array_index(places, FlWarningPlace, i).warning);
    g_string_append_c(ids, ']');
    return fl_select_array(store, notices_sql, FL_INT(build),
                           FL_TEXT(fl_cause_kind_to_string(kind)), FL_TEXT(ids->str));
}

json_t *
fl_read_build_reports(FlStore *store, gint64 build)
{
    return fl_select_array(
        store,
        "SELECT fingerprint, gist, n.title, n.text, t.name AS test FROM occurrence o "
        "CROSS JOIN finding n USING (failure, ordinal) "
        "CROSS JOIN signature s ON s.id = o.signature CROSS JOIN test t ON t.id = o.test "
        "WHERE (o.build, o.lane) = (?1, ?2) ORDER BY fingerprint, t.name",
        FL_INT(build), FL_INT(FL_FINDING_REPORT));
}

int
fl_read_covering_position(FlStore *store, gint64 configuration, gint64 build, FlPartKind step)
{
    return (int)fl_select_int(store,
                              "SELECT position + 1 FROM timeline t CROSS JOIN coverage k USING "
                              "(configuration, position) "
                              "WHERE t.build = ?2 AND +t.configuration = ?1 AND " COVERS("?3"),
                              FL_INT(configuration), FL_INT(build), FL_INT(step)) -
           1;
}

gboolean
fl_read_has_stood(FlStore *store, gint64 signature, const char *fingerprint, gint64 configuration,
                  int position)
{
    return fl_select_int(
               store,
               "SELECT 1 FROM warning_spell WHERE (signature, configuration) = "
               "(iif(?2 IS NULL, ?1, (SELECT id FROM signature WHERE fingerprint = ?2)), ?3) "
               "AND (+fixed < 0 OR +fixed > ?4)",
               FL_INT(signature), FL_TEXT(fingerprint), FL_INT(configuration),
               FL_INT(position)) != 0;
}

gboolean
fl_read_was_on_branch(FlStore *store, const char *cause, gint64 since)
{
    return fl_select_int(store,
                         "SELECT 1 FROM incident WHERE cause = ?1 AND branch NOT NULL AND "
                         "coalesce(ended > ?2, 1)",
                         FL_TEXT(cause), FL_INT(since)) != 0;
}
