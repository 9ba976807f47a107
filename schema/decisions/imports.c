#include "schema/decisions/imports.h"

#include "schema/db/query.h"
#include "schema/decisions/verdicts.h"
#include "schema/facts/results.h"

/* Those of project ?1 that site ?2 and build name ?3 stand for, before or after the name rules. */
#define CONFIGURATIONS                                                                             \
    "(SELECT id FROM configuration WHERE (site, name) = (?2, ?3) "                                 \
    "UNION SELECT b.configuration FROM received_build r CROSS JOIN build b ON b.id = r.id "        \
    "WHERE (r.project, r.site, r.name) = (?1, ?2, ?3))"

gboolean
fl_store_expect_build(FlStore *store, gint64 project, const char *site, const char *build,
                      const char *group)
{
    fl_exec(store, "INSERT OR REPLACE INTO expected_build VALUES (?1, ?2, ?3, ?4)", FL_INT(project),
            FL_TEXT(site), FL_TEXT(build), FL_TEXT(group));
    return fl_select_int(store, "SELECT EXISTS " CONFIGURATIONS, FL_INT(project), FL_TEXT(site),
                         FL_TEXT(build)) != 0;
}

gboolean
fl_store_track_test(FlStore *store, gint64 project, const char *site, const char *build,
                    const char *test, const char *url, const char *label)
{
    fl_exec(store,
            "INSERT INTO tracked_test VALUES (?1, ?2, ?3, ?4, ?5, ?6, 0) ON CONFLICT DO UPDATE "
            "SET applied = applied AND (url, label) = (?5, ?6), url = ?5, label = ?6",
            FL_INT(project), FL_TEXT(site), FL_TEXT(build), FL_TEXT(test), FL_TEXT(url),
            FL_TEXT(label));

    gint64 id = fl_select_int(store, "SELECT id FROM test WHERE (project, name) = (?1, ?2)",
                              FL_INT(project), FL_TEXT(test));
    g_autoptr(FlQuery) builds =
        fl_query(store, "SELECT id FROM build WHERE configuration IN " CONFIGURATIONS,
                 FL_INT(project), FL_TEXT(site), FL_TEXT(build));

    while (id != 0 && fl_query_next(builds)) {
        if (fl_store_has_result(store, fl_query_int(builds, 0), id))
            return TRUE;
    }
    return FALSE;
}

/* Only failures with evidence of their own count: a test's issue is not about the build error or
 * the outage that once kept it from running. */
static json_t *
dup_newest_findings(FlStore *store, gint64 project, const json_t *row)
{
    return fl_select_array(
        store,
        "WITH shown AS (SELECT o.*, rank() OVER (ORDER BY o.start DESC, o.build DESC) AS age "
        "  FROM signature_pair p CROSS JOIN occurrence o "
        "  ON (o.signature, o.configuration, o.test) = (p.signature, p.configuration, p.test) "
        "  WHERE p.test = (SELECT id FROM test WHERE (project, name) = (?1, ?4)) "
        "  AND p.configuration IN " CONFIGURATIONS " AND o.off_branch = 0 AND o.role = 0 "
        "  AND NOT o.lane) "
        "SELECT s.cause, s.fingerprint, o.failure, f.line FROM shown o "
        "JOIN signature s ON s.id = o.signature "
        "JOIN finding f ON (f.failure, f.ordinal) = (o.failure, o.ordinal) "
        "WHERE o.age = 1 AND s.cause IS NOT NULL",
        FL_INT(project), FL_TEXT(fl_json_get_string(row, "site")),
        FL_TEXT(fl_json_get_string(row, "build")), FL_TEXT(fl_json_get_string(row, "test")));
}

static gint64
add_verdict(FlStore *store, gint64 project, const json_t *finding, const char *kind,
            const json_t *value)
{
    FlVerdict verdict = {project,
                         kind,
                         value,
                         "import",
                         fl_json_get_string(finding, "cause"),
                         {fl_json_get_string(finding, "fingerprint"),
                          fl_json_get_integer(finding, "failure"),
                          (guint)fl_json_get_integer(finding, "line")}};

    return !fl_select_int(store,
                          "SELECT 1 FROM cause_verdict "
                          "WHERE cause = ?1 AND kind = ?2 AND undone_time IS NULL",
                          FL_TEXT(verdict.cause), FL_TEXT(kind)) &&
           fl_store_add_verdict(store, &verdict) != 0;
}

gint64
fl_store_apply_tracked_tests(FlStore *store, gint64 project)
{
    g_autoptr(json_t) nothing = json_object();
    g_autoptr(json_t) rows = fl_select_array(
        store,
        "SELECT rowid AS id, site, build, test, json_object('url', url, 'label', label) "
        "AS [issue:json] FROM tracked_test WHERE project = ?1 AND NOT applied ORDER BY rowid",
        FL_INT(project));
    gint64 linked = 0;

    for (gsize i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        g_autoptr(json_t) findings = dup_newest_findings(store, project, row);

        for (gsize j = 0; j < json_array_size(findings); j++) {
            const json_t *finding = json_array_get(findings, j);

            linked += add_verdict(store, project, finding, "issue", json_object_get(row, "issue"));
            add_verdict(store, project, finding, "known", nothing);
        }
        if (json_array_size(findings) > 0)
            fl_exec(store, "UPDATE tracked_test SET applied = 1 WHERE rowid = ?1",
                    FL_INT(json_integer_value(json_object_get(row, "id"))));
    }
    return linked;
}
