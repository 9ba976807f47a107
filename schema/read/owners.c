#include "schema/read/owners.h"

#include "schema/read/sql.h"
#include "schema/records/cause.h"

/* The project's repositories r that are in use. */
#define IN_USE "r.project = " PROJECT_ID " AND r.location != ''"
#define TRACKER                                                                                    \
    "(SELECT json_object('type', type, 'url', url) FROM tracker WHERE project = r.project)"

char *
fl_read_ownership_version(FlStore *store, gint64 *project)
{
    // clang-format off
    g_autoptr(FlQuery) q = fl_query(store,
        "SELECT id, (SELECT json_group_array(json_array(r.name, r.web_url, " TRACKER ", "
        "  o.place, o.blob, o.text IS NULL)) "
        "  FROM repo r CROSS JOIN repo_codeowners o ON o.repo = r.id WHERE " IN_USE ") "
        "|| coalesce(owner_rules, '') FROM project WHERE id = " PROJECT_ID);
    // clang-format on

    if (!fl_query_next(q))
        return NULL;
    *project = fl_query_int(q, 0);
    return fl_query_dup_text(q, 1);
}

json_t *
fl_read_teams(FlStore *store)
{
    g_autoptr(FlQuery) q = fl_query(store, "SELECT owner_rules FROM project WHERE id = " PROJECT_ID
                                           " AND owner_rules NOT NULL");

    return fl_query_next(q) ? fl_query_dup_json(q, 0) : NULL;
}

json_t *
fl_read_codeowners(FlStore *store)
{
    return fl_select_array(
        store, "SELECT r.name, r.web_url AS web, " TRACKER " AS 'tracker:json', "
               "json_group_array(json_object('place', o.place, 'text', o.text)) AS 'files:json' "
               "FROM repo r CROSS JOIN repo_codeowners o ON o.repo = r.id "
               "WHERE " IN_USE " GROUP BY r.name");
}

char *
fl_read_assigner(FlStore *store, const char *cause, const char *owner)
{
    return fl_select_text(store,
                          "SELECT author FROM cause_verdict WHERE cause = ?1 AND kind = 'owner' "
                          "AND undone_time IS NULL AND json_extract(value, '$.owner') = ?2 "
                          "AND bond != ?3 ORDER BY bond, id DESC",
                          FL_TEXT(cause), FL_TEXT(owner), FL_INT(FL_BOND_MERGED));
}

json_t *
fl_read_owner_basis(FlStore *store, const char *cause)
{
    return fl_select_object(store,
                            "SELECT failure, ordinal, EXISTS (SELECT 1 FROM repo r "
                            "  CROSS JOIN repo_file f ON f.repo = r.id WHERE " IN_USE
                            ") AS 'has_repos:bool' FROM cause WHERE id = ?1",
                            FL_TEXT(cause));
}

json_t *
fl_read_files_named(FlStore *store, const char *name)
{
    return fl_select_array(store,
                           "SELECT r.name AS repo, f.folder || f.name AS path FROM repo r "
                           "CROSS JOIN repo_file f ON (f.repo, f.name) = (r.id, ?1) WHERE " IN_USE,
                           FL_TEXT(name));
}

GStrv
fl_read_changed_files(FlStore *store, const char *repo, const char *hash)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT paths FROM repo r CROSS JOIN patch p "
                                    "ON (p.repo, p.hash) = (r.id, ?2) "
                                    "WHERE r.project = " PROJECT_ID " AND r.name = ?1",
                                    FL_TEXT(repo), FL_TEXT(hash));

    return fl_query_next(q) ? fl_query_dup_lines(q, 0) : NULL;
}

json_t *
fl_read_culprits_without_patch(FlStore *store)
{
    // clang-format off
    return fl_select_array(store,
        "SELECT x.* FROM (SELECT cause, repo, hash FROM investigated WHERE hash NOT NULL UNION "
        "  SELECT cause, json_extract(value, '$.repo'), json_extract(value, '$.commit') "
        "  FROM cause_verdict WHERE kind = 'culprit' AND undone_time IS NULL "
        "  AND json_extract(value, '$.confirmed')) x "
        "CROSS JOIN repo r ON r.name = x.repo AND " IN_USE " "
        "CROSS JOIN repo_commit k ON (k.repo, k.hash) = (r.id, x.hash) "
        "WHERE NOT EXISTS (SELECT 1 FROM patch WHERE (repo, hash) = (r.id, x.hash))");
    // clang-format on
}

json_t *
fl_read_error_subprojects(FlStore *store, const char *cause)
{
    return fl_select_texts(store,
                           "SELECT " ERROR_SUBPROJECT
                           " AS name FROM cause c CROSS JOIN " NEWEST_ERRORS
                           " AND c.id = ?1 AND " ERROR_SUBPROJECT " NOT NULL ORDER BY 1",
                           FL_TEXT(cause));
}

/* A package that no part has named is only a guess from the test's name, so it comes last. */
json_t *
fl_read_tests_with_packages(FlStore *store, const char *cause)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT name, labels, package, package_time >= 0 FROM test "
                                    "WHERE id IN (" CAUSE_TESTS("NOT s.merged") ") ORDER BY name",
                                    FL_TEXT(cause));
    json_t *tests = json_array();

    while (fl_query_next(q)) {
        json_t *packages = fl_query_dup_json(q, 1);

        json_array_insert_new(packages, fl_query_int(q, 3) ? 0 : json_array_size(packages),
                              json_string(fl_query_text(q, 2)));
        json_array_append_new(
            tests, json_pack("{s:s, s:o}", "name", fl_query_text(q, 0), "packages", packages));
    }
    return tests;
}

json_t *
fl_read_cause_configurations(FlStore *store, const char *cause)
{
    return fl_select_array(store,
                           "SELECT DISTINCT site, name FROM configuration WHERE id IN ("
                           "  SELECT configuration FROM signature_configuration "
                           "  WHERE signature IN " OWN_SIGNATURES ") ORDER BY site, name",
                           FL_TEXT(cause));
}
