#include "schema/read/projects.h"

#include "schema/conclusions/tasks.h"
#include "schema/db/kinds.h"
#include "schema/db/query.h"
#include "schema/read/branches.h"

/* The overview offers the groups that were built within this time: a weekly one twice. */
#define GROUP_SECONDS (14 * FL_DAY)

#define SUBJECT(key, from)                                                                         \
    "SELECT p.id AS project, p.name, p.public AS 'public:bool', " key " FROM " from
#define READABLE "(?1 IS NULL OR p.public OR p.name IN (SELECT value FROM json_each(?1)))"

json_t *
fl_read_subject(FlStore *store, const char *kind, const char *key)
{
    static const char *const kinds[][2] = {
        {"project", SUBJECT("p.id", "project p WHERE p.name = ?1 AND NOT provisional")},
        {"cause",
         SUBJECT("c.id AS cause", "cause_id c JOIN project p ON p.id = c.project WHERE c.id = ?1")},
        {"build",
         SUBJECT("b.id", "received_build b JOIN project p ON p.id = b.project WHERE b.id = ?1")},
        {"failure", SUBJECT("f.id", "failure f JOIN part ON part.id = f.part "
                                    "JOIN received_build b ON b.id = part.build "
                                    "JOIN project p ON p.id = b.project WHERE f.id = ?1")},
        {"trial", SUBJECT("l.id", "lease l JOIN investigation i ON i.id = l.investigation "
                                  "JOIN received_build b ON b.id = i.build "
                                  "JOIN project p ON p.id = b.project WHERE l.id = ?1")},
        {"bisection",
         SUBJECT("i.id", "investigation i JOIN received_build b ON b.id = i.build "
                         "JOIN project p ON p.id = b.project WHERE i.id = ?1 AND cause NOT NULL")},
        {"verdict",
         SUBJECT("v.id", "verdict v JOIN project p ON p.id = v.project WHERE v.id = ?1")},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_equal(kind, kinds[i][0]))
            return fl_select_object(store, kinds[i][1], FL_TEXT(key));
    }
    g_return_val_if_reached(NULL);
}

static FlValue
bind_readable(const FlCall *call)
{
    return call->readable != NULL ? FL_JSON(call->readable) : FL_NULL;
}

json_t *
fl_read_sources(const FlCall *call)
{
    return fl_select_array(call->store,
                           "SELECT p.name AS project, s.name, last_attempt, last_success, "
                           "last_error, error_time, interval, failing AS 'failed:bool' "
                           "FROM source s JOIN project p ON p.id = s.project "
                           "WHERE s.retired IS NULL AND " READABLE
                           " AND ?2 IN (0, p.id) ORDER BY 1, 2",
                           bind_readable(call), FL_INT(call->project));
}

json_t *
fl_read_repos(FlStore *store, gint64 project)
{
    return fl_select_array(store,
                           "SELECT name, web_url AS url, problem FROM repo "
                           "WHERE project = ?1 AND position IS NOT NULL ORDER BY position",
                           FL_INT(project));
}

json_t *
fl_read_projects(const FlCall *call, GError **error)
{
    json_t *items = fl_select_array(
        call->store,
        "SELECT name, public AS 'public:bool', "
        "(SELECT max(start) FROM edition_build WHERE edition = e.id) AS last_start, "
        "(SELECT count(*) FROM edition_cause c WHERE (edition, state) = (e.id, 'active') "
        "AND " IS_FAILURE ") "
        "AS active_causes FROM project p JOIN edition e ON (e.project, role) = (p.id, 'live') "
        "WHERE " READABLE " ORDER BY name",
        bind_readable(call));

    return json_pack("{s:o, s:n}", "items", items, "next");
}

json_t *
fl_read_build_counts(FlStore *store)
{
    return fl_select_array(
        store, "SELECT id, name, (SELECT count(*) FROM received_build WHERE project = p.id) "
               "AS builds FROM project p WHERE NOT provisional ORDER BY name");
}

json_t *
fl_read_cause_counts(FlStore *store)
{
    return fl_select_object(
        store,
        "SELECT (SELECT sum(failing) FROM cause c WHERE state = 'active' AND " IS_FAILURE ") "
        "AS failures, json_group_object(state, n) AS 'causes:json' "
        "FROM (SELECT state, count(*) AS n FROM cause c WHERE " IS_FAILURE " GROUP BY state)");
}

/* Steps from one name in the index to the next, so as not to read every build. */
#define GROUPS                                                                                     \
    "WITH RECURSIVE named (found) AS (SELECT min(group_name) FROM build UNION ALL "                \
    "  SELECT (SELECT min(group_name) FROM build WHERE group_name > found) FROM named "            \
    "  WHERE found IS NOT NULL) "                                                                  \
    "SELECT json_group_array(found) FROM named "                                                   \
    "WHERE EXISTS (SELECT 1 FROM build WHERE group_name = found AND start > ?2 - ?3)"

json_t *
fl_read_overview(const FlCall *call, const char *branch, gint64 as_of)
{
    return fl_select_object(
        call->store,
        "SELECT (SELECT name FROM project WHERE id = ?1) AS project, nullif(?2, 0) AS as_of, "
        "?4 AS pending, "
        "coalesce(sum(b.untested), 0) AS untested, coalesce(sum(b.passed), 0) AS passed, "
        "count(*) AS configurations, "
        "(" GROUPS ") AS 'groups:json' "
        "FROM configuration c CROSS JOIN build b ON b.id = c.last_build "
        "WHERE NOT c.stale AND coalesce(c.branch = ?5, 1)",
        FL_INT(call->project), FL_INT(as_of), FL_INT(GROUP_SECONDS),
        FL_INT(fl_store_count_result_tasks(call->store, call->project)), FL_TEXT(branch));
}

json_t *
fl_read_empty_builds(FlStore *store, gint64 after)
{
    return fl_select_array(
        store,
        "SELECT b.id AS build, c.id AS configuration, c.site, c.name, "
        "nullif(c.branch, '') AS branch, b.start FROM configuration c CROSS JOIN build b "
        "ON b.id = (SELECT id FROM build WHERE configuration = c.id AND on_branch "
        "  ORDER BY start DESC LIMIT 1) "
        "WHERE b.start > max(c.last_start, ?1) AND b.classified "
        "AND b.passed + b.failed + b.not_run + b.build_errors = 0 ORDER BY c.name, c.site",
        FL_INT(after));
}

json_t *
fl_read_configurations(const FlCall *call)
{
    return fl_call_make_page(
        call, fl_select_array(
                  call->store,
                  "SELECT c.id, c.site, c.name, b.group_name AS 'group', c.last_build, "
                  "c.last_start, c.interval, c.missing AS 'missing:bool', "
                  "c.stale AS 'stale:bool', nullif(c.branch, '') AS branch FROM configuration c "
                  "LEFT JOIN build b ON b.id = c.last_build "
                  "ORDER BY c.name, c.site, c.branch LIMIT ?1 + 1 OFFSET ?2",
                  FL_INT(call->limit), FL_INT(call->cursor[0])));
}

/* There is one writer at a time, so ids become visible in order and a cursor skips none. */
json_t *
fl_read_events(const FlCall *call, GError **error)
{
    gint64 last = fl_call_get_boolean(call, "latest")
                      ? fl_select_int(call->store, "SELECT max(id) FROM event")
                      : call->cursor[0];
    g_autofree char *branch = NULL;

    if (!fl_read_chosen_branch(call, &branch, error))
        return NULL;

    json_t *page = fl_call_make_page(
        call,
        fl_select_array(call->store,
                        "SELECT id, (SELECT name FROM project WHERE id = ?1) AS project, "
                        "time, kind, cause, quiet AS 'quiet:bool', "
                        "data AS 'data:json', CAST(id AS TEXT) AS cursor FROM event "
                        "WHERE project = ?1 AND id > ?2 AND NOT internal AND iif(?4 IS NULL, "
                        "whole, branch = ?4) "
                        "AND (?5 = 'all' OR ?5 = CASE WHEN kind GLOB 'slowdown.*' THEN 'slowdown' "
                        "  WHEN kind GLOB 'warning.*' THEN 'warning' ELSE 'failure' END) "
                        "ORDER BY id LIMIT ?3 + 1",
                        FL_INT(call->project), FL_INT(last), FL_INT(call->limit), FL_TEXT(branch),
                        FL_TEXT(fl_call_get_string(call, "kind"))));
    json_t *items = json_object_get(page, "items");

    if (json_array_size(items) > 0)
        last = fl_json_get_integer(json_array_get(items, json_array_size(items) - 1), "id");
    fl_json_set(page, "cursor", json_sprintf("%" G_GINT64_FORMAT, last));
    return page;
}
