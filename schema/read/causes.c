#include "schema/read/causes.h"

#include "schema/conclusions/builds.h"
#include "schema/read/incidents.h"
#include "schema/read/sql.h"
#include "schema/read/verdicts.h"

#define TREND_DAYS 14
#define DETAIL_LIMIT 50

/* All of these are about cause c and its newest finding n. ?2 is the project's newest build. */
#define CAUSES "cause c CROSS JOIN finding n ON (n.failure, n.ordinal) = (c.failure, c.ordinal) "
#define VALUE(key) "json_extract(v.value, '$." key "')"
#define IN_FORCE(kind)                                                                             \
    " FROM cause_verdict v WHERE v.cause = c.id AND v.kind = '" kind "' AND v.undone_time IS "     \
    "NULL "
#define LATEST(kind, what) "(SELECT " what IN_FORCE(kind) "ORDER BY v.id DESC LIMIT 1)"
#define NOT_BACK "NOT (c.regression AND c.onset > coalesce(" VALUE("last_seen") ", v.time))"
#define NOT_OVER "coalesce(" VALUE("until") " > CAST(strftime('%s') AS INTEGER), 1)"
#define SPREADS VALUE("spreads")
#define MORE_TESTS "c.test_count > " VALUE("test_count")
#define MORE_CONFIGURATIONS "c.configuration_count > " VALUE("configuration_count")
#define NOT_SPREAD "NOT (" SPREADS " AND (" MORE_TESTS " OR " MORE_CONFIGURATIONS "))"

#define OWNER LATEST("owner", "nullif(" VALUE("owner") ", '')")
#define ISSUE LATEST("issue", "json_object('url', " VALUE("url") ", 'label', " VALUE("label") ")")
#define KNOWN "coalesce(" LATEST("known", NOT_BACK) ", 0)"
#define MUTED "coalesce(" LATEST("mute", NOT_OVER " AND " NOT_SPREAD) ", 0)"
#define MUTE_TERMS "'until', " VALUE("until") ", 'spreads', json(iif(" SPREADS ", 'true', 'false'))"
#define MUTE LATEST("mute", "json_object(" MUTE_TERMS ")")
#define NOTES "(SELECT count(*)" IN_FORCE("note") ")"
#define IS_NEW "(c.state = 'active' AND c.onset > ?2 - 86400)"
/* A fault that a changed setting set off needs somebody, whatever its kind. */
#define FOLDED_REASON                                                                              \
    "CASE WHEN " KNOWN " THEN 'known' WHEN " MUTED " THEN 'muted' "                                \
    "WHEN NOT " IS_LAUNCHER " AND n.category != 'resource' THEN NULL "                             \
    "WHEN c.changed_settings THEN NULL "                                                           \
    "WHEN " IS_LAUNCHER " THEN 'launcher' ELSE 'resource' END"

#define CONTAINS(text, needle) "instr(lower(" text "), lower(" needle "))"
#define TALLY(table)                                                                               \
    "FROM signature s CROSS JOIN " table " x ON x.signature = s.id WHERE s.cause = c.id "
#define CONFIGURATIONS TALLY("signature_configuration")
#define HAS_TEST(condition)                                                                        \
    "EXISTS (SELECT 1 " TALLY(                                                                     \
        "signature_test") "AND +x.test IN (SELECT id FROM test WHERE project = ?1 AND " condition  \
                          "))"
#define NEWEST_TEST(column)                                                                        \
    "(SELECT t." column " FROM failure f JOIN test t ON t.id = f.test WHERE f.id = c.failure)"
#define REQUEST_BUILDS                                                                             \
    "FROM signature s CROSS JOIN signature_build x ON x.signature = s.id AND x.pull_request = 1 "  \
    "CROSS JOIN build b ON b.id = x.build WHERE s.cause = c.id "

static json_t *
dup_trend(FlStore *store, const char *cause, gint64 as_of)
{
    gint64 first = as_of / FL_DAY - TREND_DAYS + 1;
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT day - ?2, sum(failures) FROM signature_day "
                                    "WHERE signature IN " SIGNATURES " AND day >= ?2 GROUP BY day",
                                    FL_TEXT(cause), FL_INT(first));
    json_t *trend = json_array();

    for (int day = 0; day < TREND_DAYS; day++)
        json_array_append_new(trend, json_integer(0));
    while (fl_query_next(q))
        json_array_set_new(trend, fl_query_int(q, 0), json_integer(fl_query_int(q, 1)));
    return trend;
}

static json_t *
dup_triage(FlStore *store, const char *cause)
{
    json_t *triage =
        fl_select_object(store,
                         "SELECT " OWNER " AS owner, " ISSUE " AS 'issue:json', " KNOWN
                         " AS 'known:bool', " MUTED " AS 'muted:bool', iif(" MUTED ", " MUTE
                         ", NULL) AS 'mute:json', " NOTES " AS notes FROM cause c WHERE c.id = ?1",
                         FL_TEXT(cause));

    json_object_update_new(triage, fl_read_culprits(store, cause));
    return triage;
}

/* clang-format off */
static const char row_sql[] =
    "SELECT c.id, " PROJECT_NAME ", c.fingerprint, "
    "n.rule, n.title, n.category, " EVIDENCE ", c.failure, " NEWEST_TEST("name") " AS test, "
    "EXISTS (SELECT 1 FROM signature WHERE fingerprint = c.fingerprint "
    "  AND weakness IS NOT NULL) AS 'weak:bool', "
    "c.state, c.flaky AS 'flaky:bool', c.rate, " IS_NEW " AS 'new:bool', "
    "c.regression AS 'regression:bool', c.origin, c.onset, c.first_seen, c.last_seen, "
    "c.failures, c.failing, c.test_count, c.configuration_count, "
    FOLDED_REASON " AS folded_reason, c.blocked_requests "
    "FROM " CAUSES "WHERE c.id = ?1";
/* clang-format on */

static json_t *
dup_row(FlStore *store, const char *cause, gint64 as_of)
{
    json_t *row = fl_select_object(store, row_sql, FL_TEXT(cause), FL_INT(as_of));

    if (row == NULL)
        return NULL;
    fl_json_set(row, "folded", json_boolean(fl_json_get_string(row, "folded_reason") != NULL));
    fl_json_set(row, "trend", dup_trend(store, cause, as_of));
    fl_json_set(row, "triage", dup_triage(store, cause));
    fl_json_set(row, "incident",
                fl_read_incident(store, &(FlIncidentChoice){cause, 0, fl_row_get_ruled_out(row),
                                                            FL_BRIEF_SUSPECTS}));
    return row;
}

const json_t *
fl_row_get_ruled_out(const json_t *row)
{
    return json_object_get(json_object_get(row, "triage"), "ruled_out");
}

json_t *
fl_read_cause_row(FlStore *store, const char *cause)
{
    return dup_row(store, cause, fl_store_get_newest_start(store));
}

/* clang-format off */
static const char event_sql[] =
    "SELECT n.title, n.text AS evidence, n.rule, n.category, c.state, c.flaky AS 'flaky:bool', "
    "c.failures, c.test_count, c.configuration_count, c.last_seen, "
    "(SELECT json_group_array(DISTINCT package) FROM test "
    "  WHERE id IN (SELECT test " TALLY("signature_test") ") AND package != '') AS 'packages:json', "
    "(SELECT json_group_array(json_object('site', site, 'name', name)) FROM configuration "
    "  WHERE id IN (SELECT configuration " CONFIGURATIONS ")) AS 'configurations:json' "
    "FROM " CAUSES "WHERE c.id = ?1";
/* clang-format on */

json_t *
fl_read_event_data(FlStore *store, const char *cause)
{
    json_t *data = fl_select_object(store, event_sql, FL_TEXT(cause));

    fl_json_set(data, "incident",
                fl_read_incident(store, &(FlIncidentChoice){cause, .suspects = FL_BRIEF_SUSPECTS}));
    return data;
}

/* What is on fire comes first: new, then nobody's, then steady, then large. */
/* clang-format off */
static const char list_sql[] =
    "SELECT c.id FROM " CAUSES "WHERE ?3 IN ('all', c.state) AND c.state != 'withdrawn' "
    "AND (?4 IS NULL OR ?4 = (" FOLDED_REASON " IS NOT NULL)) "
    "AND (?5 IS NULL OR ?5 = coalesce(" OWNER ", '-')) "
    "AND (?6 = 0 OR c.onset >= ?6 OR c.ended >= ?6) "
    "AND (?7 = 0 OR EXISTS (SELECT 1 " CONFIGURATIONS "AND x.configuration = ?7) "
    "  OR EXISTS (SELECT 1 " REQUEST_BUILDS "AND b.configuration = ?7)) "
    "AND (?8 IS NULL OR EXISTS (SELECT 1 " CONFIGURATIONS "AND +x.configuration IN "
    "    (SELECT id FROM configuration k WHERE EXISTS "
    "      (SELECT 1 FROM build WHERE configuration = k.id AND group_name = ?8))) "
    "  OR EXISTS (SELECT 1 " REQUEST_BUILDS "AND b.group_name = ?8)) "
    "AND (?9 IS NULL OR ?9 = " NEWEST_TEST("package") " OR " HAS_TEST("package = ?9") ") "
    "AND (?10 IS NULL OR " CONTAINS("c.id || ' ' || n.title || ' ' || c.fingerprint", "?10")
    "  OR " CONTAINS("n.text", "?10") " OR " CONTAINS(NEWEST_TEST("name"), "?10")
    "  OR " HAS_TEST(CONTAINS("name", "?10")) ") "
    "ORDER BY " FOLDED_REASON " IS NOT NULL, c.state != 'active', "
    "iif(c.state = 'active', 0, c.last_seen) DESC, " IS_NEW " DESC, "
    "coalesce(" OWNER ", " ISSUE ") IS NOT NULL, c.flaky, c.failing DESC, c.onset DESC, c.id";
/* clang-format on */

json_t *
fl_read_causes(const FlCall *call, GError **error)
{
    gint64 as_of = fl_store_get_newest_start(call->store);
    json_t *folded = json_object_get(call->params, "folded");
    g_autoptr(json_t) ids = fl_select_texts(
        call->store, list_sql, FL_INT(call->project), FL_INT(as_of),
        FL_TEXT(fl_call_get_string(call, "state")),
        folded != NULL ? FL_INT(json_is_true(folded)) : FL_NULL,
        FL_TEXT(fl_call_get_string(call, "owner")), FL_INT(fl_call_get_integer(call, "since")),
        FL_INT(fl_call_get_integer(call, "configuration")),
        FL_TEXT(fl_call_get_string(call, "group")), FL_TEXT(fl_call_get_string(call, "package")),
        FL_TEXT(fl_call_get_string(call, "q")));
    json_t *page = fl_call_cut_page(call, ids);
    json_t *items = json_object_get(page, "items");
    json_t *id = NULL;
    gsize i = 0;

    json_array_foreach (items, i, id)
        json_array_set_new(items, i, dup_row(call->store, json_string_value(id), as_of));
    return page;
}

json_t *
fl_read_cause_counts(FlStore *store, gint64 project)
{
    return fl_select_object(
        store,
        "SELECT coalesce(sum(c.failing), 0) AS failures, count(*) AS causes, "
        "count(*) FILTER (WHERE " IS_NEW ") AS new_causes, "
        "(SELECT count(*) FROM cause c WHERE state = 'fixed' "
        "AND c.ended > ?2 - 86400) AS fixed_causes, count(" FOLDED_REASON ") AS folded_causes, "
        "(SELECT json_group_array(owner) FROM (SELECT DISTINCT " OWNER " AS owner FROM cause c "
        "WHERE c.id IN (SELECT cause FROM verdict_cause) AND owner IS NOT NULL ORDER BY 1)) AS "
        "'owners:json' "
        "FROM " CAUSES "WHERE c.state = 'active'",
        FL_INT(project), FL_INT(fl_store_get_newest_start(store)));
}

gboolean
fl_read_is_muted(FlStore *store, const char *cause)
{
    return fl_select_int(store, "SELECT " MUTED " FROM cause c WHERE c.id = ?1", FL_TEXT(cause)) !=
           0;
}

char *
fl_read_cause_of_fingerprint(FlStore *store, const char *fingerprint)
{
    return fl_select_text(store, "SELECT cause FROM signature WHERE fingerprint = ?1",
                          FL_TEXT(fingerprint));
}

static json_t *
list_fingerprints(FlStore *store, const char *cause, gint64 limit, gint64 offset)
{
    return fl_select_array(
        store,
        "SELECT fingerprint, weakness, joined, (SELECT coalesce(sum(failures), 0) "
        "FROM signature_day WHERE signature = s.id) AS failures FROM (SELECT * "
        "FROM signature WHERE cause = ?1 ORDER BY fingerprint != (SELECT "
        "fingerprint FROM cause WHERE id = ?1), fingerprint LIMIT ?2 OFFSET ?3) s",
        FL_TEXT(cause), FL_INT(limit), FL_INT(offset));
}

json_t *
fl_read_fingerprints(const FlCall *call, GError **error)
{
    return fl_call_make_page(
        call, list_fingerprints(call->store, call->cause, call->limit + 1, call->cursor[0]));
}

static gint
compare_failures(gconstpointer a, gconstpointer b, gpointer failures)
{
    gpointer first = *(const gpointer *)a;
    gpointer second = *(const gpointer *)b;

    return GPOINTER_TO_INT(g_hash_table_lookup(failures, second)) -
           GPOINTER_TO_INT(g_hash_table_lookup(failures, first));
}

/* Summed here because SQLite would sort the pairs to group them, and a launcher fault has tens of
 * thousands. */
static void
add_tests(FlStore *store, json_t *cause)
{
    g_autoptr(GHashTable) failures = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(json_t) ids = json_array();
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT x.* FROM (SELECT test, failures FROM signature_test WHERE signature IN " SIGNATURES
        " UNION ALL SELECT * FROM (SELECT test, 1 FROM occurrence WHERE ?2 AND test != 0 "
        "AND signature IN " SIGNATURES " LIMIT 10000)) x "
        "CROSS JOIN test t ON t.id = x.test ORDER BY t.name",
        FL_TEXT(fl_json_get_string(cause, "id")),
        FL_INT(fl_json_get_integer(cause, "failures") == 0));

    while (fl_query_next(q)) {
        gpointer test = GINT_TO_POINTER(fl_query_int(q, 0));
        int sum = GPOINTER_TO_INT(g_hash_table_lookup(failures, test)) + (int)fl_query_int(q, 1);

        if (g_hash_table_insert(failures, test, GINT_TO_POINTER(sum)))
            g_ptr_array_add(tests, test);
    }
    g_ptr_array_sort_with_data(tests, compare_failures, failures);
    fl_json_set(cause, "tests", json_array());
    for (guint i = 0; i < tests->len; i++) {
        json_array_append_new(ids, json_integer(GPOINTER_TO_INT(tests->pdata[i])));
        if (i < DETAIL_LIMIT)
            json_array_append_new(
                json_object_get(cause, "tests"),
                fl_select_object(
                    store, "SELECT name, package, ?2 AS failures FROM test WHERE id = ?1",
                    FL_INT(GPOINTER_TO_INT(tests->pdata[i])),
                    FL_INT(GPOINTER_TO_INT(g_hash_table_lookup(failures, tests->pdata[i])))));
    }
    fl_json_set(cause, "packages",
                fl_select_texts(store,
                                "SELECT DISTINCT package FROM json_each(?1) j JOIN test t "
                                "ON t.id = j.value WHERE package != '' ORDER BY 1 LIMIT 500",
                                FL_JSON(ids)));
}

json_t *
fl_read_cause(const FlCall *call)
{
    FlStore *store = call->store;
    json_t *cause = fl_read_cause_row(store, call->cause);

    if (cause == NULL)
        return NULL;

    json_t *incidents = json_array();
    FlIncidentChoice choice = {call->cause, 0, fl_row_get_ruled_out(cause), 0,
                               fl_call_get_boolean(call, "commits")};

    for (json_t *incident = NULL; (incident = fl_read_incident(store, &choice)); choice.ordinal++)
        json_array_append_new(incidents, incident);
    fl_json_set(cause, "incidents", incidents);
    json_object_update_new(
        cause, fl_select_object(store,
                                "SELECT n.advice, n.reason, n.caveat, n.frames AS 'frames:json', "
                                "(SELECT count(*) FROM signature WHERE cause = ?1) "
                                "AS fingerprint_count FROM " CAUSES "WHERE c.id = ?1",
                                FL_TEXT(call->cause)));
    fl_json_set(cause, "fingerprints", list_fingerprints(store, call->cause, DETAIL_LIMIT, 0));
    fl_json_set(cause, "verdicts", fl_read_cause_verdicts(store, call->cause));
    add_tests(store, cause);
    return cause;
}
