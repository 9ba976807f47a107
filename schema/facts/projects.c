#include "schema/facts/projects.h"

#include "schema/conclusions/editions.h"
#include "schema/conclusions/tasks.h"
#include "schema/db/query.h"
#include "schema/records/part.h"

gint64
fl_store_find_project(FlStore *store, const char *name)
{
    return fl_select_int(store, "SELECT id FROM project WHERE name = ?1 AND NOT provisional",
                         FL_TEXT(name));
}

gint64
fl_store_reserve_project(FlStore *store, const char *name)
{
    fl_exec(store, "INSERT OR IGNORE INTO project (name, provisional) VALUES (?1, 1)",
            FL_TEXT(name));
    return fl_select_int(store, "SELECT id FROM project WHERE name = ?1", FL_TEXT(name));
}

gint64
fl_store_add_project(FlStore *store, const char *name)
{
    gint64 id = fl_store_reserve_project(store, name);

    if (fl_exec(store, "UPDATE project SET provisional = 0 WHERE id = ?1 AND provisional",
                FL_INT(id)) > 0)
        fl_store_add_first_edition(store, id);
    return id;
}

GArray *
fl_store_list_projects(FlStore *store)
{
    return fl_select_ints(store, "SELECT id FROM project WHERE NOT provisional");
}

json_t *
fl_store_dup_project(FlStore *store, gint64 project)
{
    return fl_select_object(
        store,
        "SELECT name, public AS [public:bool], name_rules AS [name_rules:json], "
        "revision_patterns AS [revision_patterns:json], "
        "branch_patterns AS [branch_patterns:json], "
        "redact_patterns AS [redact_patterns:json] FROM project WHERE id = ?1",
        FL_INT(project));
}

void
fl_store_configure_project(FlStore *store, gint64 project, const json_t *settings)
{
    if (fl_exec(store,
                "UPDATE project SET name_rules = ?2, revision_patterns = ?3, branch_patterns = ?4 "
                "WHERE id = ?1 AND (name_rules, revision_patterns, branch_patterns) IS NOT (?2, "
                "?3, ?4)",
                FL_INT(project), FL_JSON(json_object_get(settings, "name_rules")),
                FL_JSON(json_object_get(settings, "revision_patterns")),
                FL_JSON(json_object_get(settings, "branch_patterns"))) > 0)
        fl_store_request_rebuild(store, project);
    fl_exec(store, "UPDATE project SET public = ?2, redact_patterns = ?3 WHERE id = ?1",
            FL_INT(project), FL_INT(json_is_true(json_object_get(settings, "public"))),
            FL_JSON(json_object_get(settings, "redact_patterns")));
    fl_exec(store, "UPDATE project SET owner_rules = ?2 WHERE id = ?1", FL_INT(project),
            FL_JSON(json_object_get(settings, "owner_rules")));
}

void
fl_store_keep_public(FlStore *store, const json_t *names)
{
    fl_exec(store,
            "UPDATE project SET public = 0 WHERE name NOT IN (SELECT value FROM json_each(?1))",
            FL_JSON(names));
}

void
fl_store_set_repos(FlStore *store, gint64 project, const json_t *repos)
{
    gint64 renamed =
        fl_exec(store,
                "UPDATE repo SET position = NULL, location = '' "
                "WHERE project = ?1 AND position IS NOT NULL "
                "AND name NOT IN (SELECT json_extract(value, '$.name') FROM json_each(?2))",
                FL_INT(project), FL_JSON(repos));

    renamed += fl_exec(store,
                       "INSERT INTO repo (project, name, position, location, web_url) "
                       "SELECT ?1, json_extract(value, '$.name'), key, json_extract(value, "
                       "'$.location'), json_extract(value, '$.web_url') "
                       "FROM json_each(?2) WHERE true ON CONFLICT DO UPDATE "
                       "SET position = excluded.position, location = excluded.location, "
                       "web_url = coalesce(excluded.web_url, web_url) "
                       "WHERE position IS NOT excluded.position OR web_url IS NOT "
                       "coalesce(excluded.web_url, web_url)",
                       FL_INT(project), FL_JSON(repos));
    /* A repository that only moved, as a CI job's checkout does, leaves conclusions as they are. */
    fl_exec(store,
            "UPDATE repo SET location = json_extract(value, '$.location') FROM json_each(?2) "
            "WHERE project = ?1 AND name = json_extract(value, '$.name')",
            FL_INT(project), FL_JSON(repos));
    if (renamed > 0)
        fl_store_add_task_for_builds(store, FL_TASK_BUILD, project);
}

#define REPO_COLUMNS "id, project, name, location, web_url, position NOT NULL AS [configured:bool]"

json_t *
fl_store_dup_repos(FlStore *store, gint64 project)
{
    return fl_select_array(store,
                           "SELECT " REPO_COLUMNS
                           " FROM repo WHERE project = ?1 AND location != '' "
                           "ORDER BY position NULLS LAST, name",
                           FL_INT(project));
}

json_t *
fl_store_dup_all_repos(FlStore *store)
{
    return fl_select_array(store, "SELECT " REPO_COLUMNS " FROM repo WHERE position NOT NULL");
}

gint64
fl_store_add_submodule(FlStore *store, gint64 project, const char *name, const char *location,
                       const char *web_url)
{
    return fl_select_int(
        store,
        "INSERT INTO repo (project, name, location, web_url) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT DO UPDATE SET location = ?3, web_url = ?4 RETURNING id",
        FL_INT(project), FL_TEXT(name), FL_TEXT(location), FL_TEXT(web_url));
}

void
fl_store_set_repo_web(FlStore *store, gint64 repo, const char *web_url)
{
    fl_exec(store, "UPDATE repo SET web_url = ?2 WHERE id = ?1 AND web_url IS NOT ?2", FL_INT(repo),
            FL_TEXT(web_url));
}

void
fl_store_set_repo_problem(FlStore *store, gint64 repo, const char *problem)
{
    fl_exec(store, "UPDATE repo SET problem = ?2 WHERE id = ?1 AND problem IS NOT ?2", FL_INT(repo),
            FL_TEXT(problem));
}
