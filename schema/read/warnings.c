#include "schema/read/warnings.h"

#include <string.h>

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

gint64
fl_read_warnings_beside(FlStore *store, const char *cause, gint64 ordinal)
{
    if (!has_spells(store, cause))
        return 0;
    return fl_select_int(
        store,
        "SELECT max(iif(first_fixed IS NULL, "
        "  (SELECT count(*) FROM occurrence WHERE build = first_bad AND lane = ?3), "
        "  (SELECT count(*) FROM timeline t CROSS JOIN warning_spell w ON (w.configuration, "
        "w.fixed) "
        "    = (t.configuration, t.position) WHERE t.build = first_fixed)) - 1, 0) "
        "FROM incident WHERE (cause, incident) = (?1, ?2)",
        FL_TEXT(cause), FL_INT(ordinal), FL_INT(FL_FINDING_WARNING));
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

/* The columns are those of Notice. */
/* clang-format off */
static const char notices_sql[] =
    "SELECT c.id, c.title, count(*), NOT c.standing AND (c.state = 'pull-request' OR EXISTS ("
    "  SELECT 1 FROM incident WHERE cause = c.id AND first_bad = ?1 AND last_good NOT NULL)), "
    "c.standing FROM occurrence o CROSS JOIN signature s ON s.id = o.signature "
    "CROSS JOIN cause c ON c.id = s.cause WHERE o.build = ?1 AND lane > 5 AND " IS_OF_KIND("?2") " "
    "GROUP BY c.id "
    /* There may be tens of thousands of these, so their causes are not read. */
    "UNION ALL SELECT s.cause, s.fingerprint, 1, k.position = w.first AND (w.good >= 0 OR s.cause IN "
    "  (SELECT cause FROM incident WHERE first_bad = ?1 AND last_good NOT NULL)), w.good < 0 "
    "FROM timeline t CROSS JOIN coverage k USING (configuration, position) "
    "CROSS JOIN warning_spell w ON w.configuration = k.configuration "
    "CROSS JOIN signature s ON s.id = w.signature "
    "WHERE t.build = ?1 AND ?2 != 'slowdown' AND s.cause NOT NULL AND " IS_WITHIN_SPELL
    /* In this order the index of spells is all that is read of them, as a rule. */
    "AND (" COVERS("w.step") " OR k.position = w.first OR k.position = w.last "
    "  OR +w.signature IN (SELECT signature FROM edition_warning WHERE edition = edition() "
    "  AND warning IN (SELECT value FROM json_each(?3))))";
/* clang-format on */

typedef struct {
    const char *cause;
    const char *name; /* that it is sorted by */
    gint64 runs;
    gboolean new;
    gboolean standing;
} Notice;

static int
compare_notices(gconstpointer left, gconstpointer right)
{
    const Notice *a = left;
    const Notice *b = right;

    if (a->new != b->new || a->standing != b->standing)
        return a->new != b->new ? b->new - a->new : a->standing - b->standing;
    return strcmp(a->name, b->name) ?: strcmp(a->cause, b->cause);
}

/* Of Notice, one for each cause. */
static GArray *
read_notices(FlQuery *q, GStringChunk *strings)
{
    GArray *notices = g_array_new(FALSE, FALSE, sizeof(Notice));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);

    while (fl_query_next(q)) {
        Notice notice = {g_string_chunk_insert(strings, fl_query_text(q, 0)),
                         g_string_chunk_insert(strings, fl_query_text(q, 1) ?: ""),
                         fl_query_int(q, 2), fl_query_int(q, 3) != 0, fl_query_int(q, 4) != 0};
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, notice.cause));

        if (place == 0) {
            g_array_append_val(notices, notice);
            g_hash_table_insert(places, (gpointer)notice.cause, GUINT_TO_POINTER(notices->len));
            continue;
        }

        Notice *merged = &g_array_index(notices, Notice, place - 1);

        notice.runs += merged->runs;
        if (compare_notices(&notice, merged) < 0)
            *merged = notice;
        merged->runs = notice.runs;
    }
    return notices;
}

json_t *
fl_read_build_notices(FlStore *store, gint64 build, FlCauseKind kind, const GArray *places,
                      gint64 most, gint64 *left_out)
{
    g_autoptr(GString) ids = g_string_new("[0");
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    json_t *first = json_array();

    for (guint i = 0; places != NULL && i < places->len; i++)
        g_string_append_printf(ids, ",%" G_GINT64_FORMAT,
                               g_array_index(places, FlWarningPlace, i).warning);
    g_string_append_c(ids, ']');

    g_autoptr(FlQuery) q = fl_query(store, notices_sql, FL_INT(build),
                                    FL_TEXT(fl_cause_kind_to_string(kind)), FL_TEXT(ids->str));
    g_autoptr(GArray) notices = read_notices(q, strings);

    g_array_sort(notices, compare_notices);
    for (guint i = 0; i < MIN(notices->len, most); i++) {
        const Notice *notice = &g_array_index(notices, Notice, i);

        json_array_append_new(first,
                              json_pack("{s:s, s:I, s:b}", "cause", notice->cause, "failure_count",
                                        (json_int_t)notice->runs, "new", notice->new));
    }
    *left_out = notices->len - (gint64)json_array_size(first);
    return first;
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
