#include "schema/read/causes.h"

#include "schema/read/branches.h"
#include "schema/read/extent.h"
#include "schema/read/packages.h"
#include "schema/read/sql.h"
#include "schema/read/verdicts.h"

#define TREND_DAYS 14
#define DETAIL_LIMIT 50

static json_t *
dup_trend(FlStore *store, const char *cause, gint64 first)
{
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

/* clang-format off */
static const char row_sql[] =
    "SELECT c.id, " PROJECT_NAME ", c.cause_kind AS kind, c.fingerprint, "
    "n.rule, " TITLE " AS title, n.category, " EVIDENCE ", c.failure, " NEWEST_TEST("name") " AS test, "
    "EXISTS (SELECT 1 FROM signature WHERE fingerprint = c.fingerprint "
    "  AND weakness IS NOT NULL) AS 'weak:bool', "
    "c.state, c.flaky AS 'flaky:bool', c.perhaps_flaky AS 'perhaps_flaky:bool', c.rate, "
    "c.regression AS 'regression:bool', c.origin, c.onset, c.first_seen, c.last_seen, "
    "c.failures, c.test_count, c.configuration_count, "
    "c.blocked_requests "
    "FROM " CAUSES "WHERE c.id = ?1";
/* clang-format on */

json_t *
fl_read_cause_row(FlStore *store, const char *cause, const char *branch, gint64 as_of)
{
    json_t *row = fl_select_object(store, row_sql, FL_TEXT(cause));
    gint64 first_day = as_of / FL_DAY - TREND_DAYS + 1;

    fl_json_set(row, "trend", dup_trend(store, cause, first_day));
    fl_add_cause_branches(store, row, cause);
    if (row != NULL && branch != NULL)
        fl_narrow_cause_row(store, row, branch, first_day);
    fl_add_current_extent(store, row, cause, branch);
    return row;
}

/* clang-format off */
static const char event_sql[] =
    "SELECT c.cause_kind AS kind, " TITLE " AS title, n.text AS evidence, n.rule, n.category, c.state, c.flaky AS 'flaky:bool', "
    "c.perhaps_flaky AS 'perhaps_flaky:bool', c.failures, c.test_count, c.configuration_count, c.last_seen, "
    "(SELECT json_group_array(group_name) FROM (SELECT DISTINCT b.group_name FROM cause_branch y "
    "  CROSS JOIN signature s ON s.cause = y.cause CROSS JOIN signature_build x "
    "  ON (x.signature, x.off_branch) = (s.id, 0) AND x.start > coalesce((SELECT last_seen FROM incident "
    "    WHERE (cause, incident, branch) = (y.cause, y.incident + 1, y.branch)), -1 << 62) "
    "  CROSS JOIN build b ON (b.id, b.branch) = (x.build, y.branch) "
    "  WHERE y.cause = ?1 AND coalesce(y.branch = ?2, 1) ORDER BY 1)) AS 'groups:json', "
    "(SELECT json_group_array(json_object('site', site, 'name', name)) FROM configuration "
    "  WHERE coalesce(branch = ?2, 1) AND id IN (SELECT configuration " TALLY("signature_configuration") ")) AS 'configurations:json' "
    "FROM " CAUSES "WHERE c.id = ?1";
/* clang-format on */

gint64
fl_read_event_incident(FlStore *store, const char *cause, FlAudience audience)
{
    return fl_select_int(store,
                         "SELECT incident FROM cause_branch WHERE (cause, branch) = (?1, ?2)",
                         FL_TEXT(cause), FL_TEXT(audience.whole ? NULL : audience.branch));
}

json_t *
fl_read_event_data(FlStore *store, const char *cause, FlAudience audience)
{
    const char *branch = audience.whole ? NULL : audience.branch;
    json_t *data = fl_select_object(store, event_sql, FL_TEXT(cause), FL_TEXT(branch));

    if (branch != NULL)
        json_object_update_new(data, fl_read_cause_on_branch(store, cause, branch));
    fl_json_set(data, "packages", fl_read_cause_packages(store, cause));
    fl_add_cause_branches(store, data, cause);
    fl_add_current_extent(store, data, cause, branch);
    return data;
}

gint64
fl_read_fixed_count(FlStore *store, const char *branch, gint64 after)
{
    if (branch != NULL)
        return fl_select_int(
            store,
            "SELECT count(*) FROM cause_branch x CROSS JOIN incident i USING (cause, incident) "
            "CROSS JOIN cause c ON c.id = x.cause WHERE x.branch = ?2 AND x.state = 'fixed' AND "
            "i.ended > ?1 AND " IS_FAILURE,
            FL_INT(after), FL_TEXT(branch));
    return fl_select_int(
        store, "SELECT count(*) FROM cause c WHERE state = 'fixed' AND ended > ?1 AND " IS_FAILURE,
        FL_INT(after));
}

gint64
fl_read_active_count(FlStore *store, FlCauseKind kind, const char *branch)
{
    return fl_select_int(store,
                         "SELECT count(*) FROM cause c WHERE (state, cause_kind) = ('active', ?1) "
                         "AND (?2 IS NULL OR EXISTS (SELECT 1 FROM cause_branch "
                         "  WHERE (cause, branch, state) = (c.id, ?2, 'active')))",
                         FL_TEXT(fl_cause_kind_to_string(kind)), FL_TEXT(branch));
}

char *
fl_read_todays_id(FlStore *store, const char *cause)
{
    return fl_select_text(store,
                          "SELECT id FROM cause "
                          "WHERE id = coalesce((SELECT cause FROM redirect WHERE id = ?1), ?1)",
                          FL_TEXT(cause));
}

char *
fl_read_cause_of_fingerprint(FlStore *store, const char *fingerprint)
{
    return fl_select_text(store, "SELECT cause FROM signature WHERE fingerprint = ?1",
                          FL_TEXT(fingerprint));
}

char *
fl_read_cause_of_gist(FlStore *store, const char *gist, const char *test)
{
    return fl_select_text(store,
                          "SELECT cause FROM signature s CROSS JOIN signature_test x "
                          "ON x.signature = s.id CROSS JOIN test t ON t.id = x.test "
                          "WHERE gist = ?1 AND t.name = ?2 "
                          "ORDER BY first_seen DESC, fingerprint DESC LIMIT 1",
                          FL_TEXT(gist), FL_TEXT(test));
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
    for (guint i = 0; i < MIN(tests->len, DETAIL_LIMIT); i++) {
        json_array_append_new(
            json_object_get(cause, "tests"),
            fl_select_object(
                store, "SELECT name, package, ?2 AS failures FROM test WHERE id = ?1",
                FL_INT(GPOINTER_TO_INT(tests->pdata[i])),
                FL_INT(GPOINTER_TO_INT(g_hash_table_lookup(failures, tests->pdata[i])))));
    }
}

void
fl_add_cause_details(FlStore *store, json_t *row)
{
    const char *cause = fl_json_get_string(row, "id");

    json_object_update_new(
        row, fl_select_object(store,
                              "SELECT n.advice, n.reason, n.caveat, n.frames AS 'frames:json', "
                              "(SELECT count(*) FROM signature WHERE cause = ?1) "
                              "AS fingerprint_count FROM " CAUSES "WHERE c.id = ?1",
                              FL_TEXT(cause)));
    fl_json_set(row, "fingerprints", list_fingerprints(store, cause, DETAIL_LIMIT, 0));
    fl_json_set(row, "verdicts", fl_read_cause_verdicts(store, cause));
    fl_json_set(row, "packages", fl_read_cause_packages(store, cause));
    add_tests(store, row);
}
