#include "schema/read/branch.h"

#include "schema/read/sql.h"

#define WALK_LIMIT 20000 /* commits */

/* The build step is test 0, which has no results. A test that BUILD lacks says nothing. */
static gboolean
has_passed(FlStore *store, const char *cause, gint64 build)
{
    g_autoptr(GArray) tests = fl_select_ints(
        store, "SELECT DISTINCT test FROM signature_test WHERE signature IN " SIGNATURES,
        FL_TEXT(cause));
    g_autoptr(FlResults) results = fl_store_dup_results(store, build, tests);
    gboolean any = FALSE;

    for (guint i = 0; i < tests->len; i++) {
        gint64 test = g_array_index(tests, gint64, i);
        FlStatus status = FL_STATUS_PASSED;

        if (test != 0 && !fl_results_get(results, test, &status, NULL))
            continue;
        if (status != FL_STATUS_PASSED ||
            (test == 0 &&
             !fl_select_int(store,
                            "SELECT build_errors = 0 AND passed > 0 FROM build WHERE id = ?1",
                            FL_INT(build))))
            return FALSE;
        any = TRUE;
    }
    return any;
}

gint64
fl_read_clearing_build(const FlRequestBuild *request, const char *cause, gint64 onset)
{
    // clang-format off
    g_autoptr(json_t) builds = fl_select_array(request->store,
        "SELECT last.id, last.start, EXISTS (SELECT 1 FROM signature_build x "
        "    WHERE x.signature IN " SIGNATURES
        "    AND x.pull_request = 0 AND x.start BETWEEN last.start AND ?4 + ?5 "
        "    AND x.configuration = c.id) AS 'shown:bool' "
        "FROM configuration c JOIN build last ON last.id = (SELECT b.id FROM build b "
        "    WHERE b.configuration = c.id AND b.start <= ?4 AND " ON_BRANCH
        "    AND b.passed + b.failed + b.not_run + b.build_errors > 0 ORDER BY b.start DESC LIMIT 1) "
        "WHERE c.project = ?2 AND c.name = ?3 AND NOT c.stale ORDER BY last.start DESC",
        FL_TEXT(cause), FL_INT(request->project), FL_TEXT(request->configuration),
        FL_INT(request->start), FL_INT(FL_DAY));
    // clang-format on
    json_t *build = NULL;
    gsize i = 0;

    json_array_foreach (builds, i, build) {
        if (fl_json_get_boolean(build, "shown") || fl_json_get_integer(build, "start") < onset ||
            !has_passed(request->store, cause, fl_json_get_integer(build, "id")))
            return 0;
    }
    return fl_json_get_integer(json_array_get(builds, 0), "id");
}

/* The id of the one stored commit that the request built in REPO, or 0. */
static gint64
find_head(const FlRequestBuild *request, const json_t *span)
{
    // clang-format off
    return fl_select_int(request->store,
        "SELECT iif(count(*) = 1, k.id, 0) FROM (SELECT json_extract(value, '$.repo') AS repo, "
        "    lower(json_extract(value, '$.hash')) AS hash FROM json_each(?3)) v "
        "CROSS JOIN repo_commit k ON k.repo = ?1 AND k.hash >= v.hash AND k.hash < v.hash || 'g' "
        "WHERE coalesce(v.repo, ?2) = ?2 AND length(v.hash) >= 7",
        FL_INT(fl_json_get_integer(span, "repo")), FL_TEXT(fl_json_get_string(span, "name")),
        FL_JSON(request->revisions));
    // clang-format on
}

/* Parents are stored before their children, so the walk need not go below the two ids. */
static gboolean
is_within(FlStore *store, gint64 head, const json_t *span)
{
    // clang-format off
    return fl_select_int(store,
        "WITH RECURSIVE ancestor (id) AS (SELECT ?1 UNION SELECT parent.id FROM ancestor a "
        "    CROSS JOIN repo_commit k ON k.id = a.id "
        "    CROSS JOIN json_each('[\"' || replace(k.parents, ' ', '\",\"') || '\"]') j "
        "    CROSS JOIN repo_commit parent ON parent.repo = k.repo AND parent.hash = j.value "
        "    WHERE parent.id >= min(?2, ?3) LIMIT ?4) "
        "SELECT count(*) < ?4 AND max(id = ?2) AND NOT max(id = ?3) FROM ancestor",
        FL_INT(head), FL_INT(fl_json_get_integer(span, "bad")),
        FL_INT(fl_json_get_integer(span, "good")), FL_INT(WALK_LIMIT)) != 0;
    // clang-format on
}

gboolean
fl_read_predates_fix(const FlRequestBuild *request, const char *cause, gint64 ordinal,
                     gint64 clearing)
{
    /* The repositories that moved between the first failure and the pass. */
    // clang-format off
    g_autoptr(json_t) spans = fl_select_array(request->store,
        "SELECT r.id AS repo, r.name, bad.id AS bad, good.id AS good FROM incident i "
        "CROSS JOIN json_each(i.json, '$.ranges') j "
        "CROSS JOIN repo r ON r.project = ?3 AND r.name = json_extract(j.value, '$.repo') "
        "CROSS JOIN repo_commit bad ON bad.repo = r.id AND bad.hash = json_extract(j.value, '$.bad') "
        "CROSS JOIN repo_commit good ON good.repo = r.id AND good.hash = iif(?4, "
        "    (SELECT hash FROM build_revision WHERE build = ?4 AND repo = r.name), "
        "    (SELECT json_extract(f.value, '$.good') FROM json_each(i.json, '$.fix_ranges') f "
        "     WHERE json_extract(f.value, '$.repo') = r.name)) "
        "WHERE i.cause = ?1 AND i.ordinal = ?2 AND bad.id != good.id",
        FL_TEXT(cause), FL_INT(ordinal), FL_INT(request->project), FL_INT(clearing));
    // clang-format on
    json_t *span = NULL;
    gsize i = 0;

    json_array_foreach (spans, i, span) {
        gint64 head = find_head(request, span);

        if (head == 0 || !is_within(request->store, head, span))
            return FALSE;
    }
    return json_array_size(spans) > 0;
}
