#include "schema/facts/trackers.h"

#include "schema/conclusions/editions.h"
#include "schema/db/query.h"

char *
fl_store_dup_tracker_url(FlStore *store, gint64 project)
{
    return fl_select_text(store, "SELECT url FROM tracker WHERE project = ?1", FL_INT(project));
}

FlForge
fl_store_get_forge(FlStore *store, gint64 project, const char *web)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT type, url FROM tracker WHERE project = ?1", FL_INT(project));

    if (fl_query_next(q) && fl_link_share_host(web, fl_query_text(q, 1))) {
        for (FlForge forge = 0; fl_forge_names[forge] != NULL; forge++)
            if (g_str_equal(fl_forge_names[forge], fl_query_text(q, 0)))
                return forge;
    }
    return fl_link_guess_forge(web);
}

/* Whether the project's links would be others without its tracker. */
static gboolean
shapes_links(FlStore *store, gint64 project)
{
    g_autofree char *url = fl_store_dup_tracker_url(store, project);

    return url != NULL && (fl_store_get_forge(store, project, url) != fl_link_guess_forge(url) ||
                           fl_select_int(store,
                                         "SELECT web_url IS NULL FROM repo "
                                         "WHERE project = ?1 AND position = 0",
                                         FL_INT(project)) != 0);
}

void
fl_store_set_tracker(FlStore *store, gint64 project, const json_t *tracker)
{
    FlValue type = FL_TEXT(fl_json_get_string(tracker, "type"));
    FlValue url = FL_TEXT(fl_json_get_string(tracker, "url"));

    if (fl_select_int(store,
                      "SELECT (max(type), max(url)) IS (?2, ?3) FROM tracker WHERE project = ?1",
                      FL_INT(project), type, url))
        return;
    /* A repository with no page of its own was given the tracker's. */
    fl_exec(store,
            "UPDATE repo SET web_url = NULL WHERE project = ?1 "
            "AND web_url = (SELECT url FROM tracker WHERE project = ?1)",
            FL_INT(project));

    gboolean shaped = shapes_links(store, project);

    /* How the issues stand is not known until the new one is asked. */
    fl_exec(store,
            "UPDATE issue SET state = NULL, seen = NULL WHERE project = ?1 AND verdict NOT NULL",
            FL_INT(project));
    fl_exec(store, "DELETE FROM tracker WHERE project = ?1", FL_INT(project));
    if (tracker != NULL)
        fl_exec(store, "INSERT INTO tracker (project, type, url) VALUES (?1, ?2, ?3)",
                FL_INT(project), type, url);
    if (shaped || shapes_links(store, project))
        fl_store_request_rebuild(store, project);
}

FlTrackerHealth
fl_store_get_tracker_health(FlStore *store, gint64 project)
{
    g_autoptr(FlQuery) q = fl_query(
        store, "SELECT last_attempt, failing_since, resume FROM tracker WHERE project = ?1",
        FL_INT(project));

    if (!fl_query_next(q))
        return (FlTrackerHealth){0};
    return (FlTrackerHealth){fl_query_int(q, 0), fl_query_int(q, 1), fl_query_int(q, 2)};
}

void
fl_store_set_tracker_health(FlStore *store, gint64 project, const FlTrackerHealth *health)
{
    fl_exec(store,
            "UPDATE tracker SET last_attempt = ?2, failing_since = ?3, resume = ?4, "
            "last_success = iif(?3 IS NULL, ?2, last_success) WHERE project = ?1",
            FL_INT(project), FL_ID(health->last_attempt), FL_ID(health->failing_since),
            FL_ID(health->resume));
}

void
fl_store_note_tracker_trouble(FlStore *store, gint64 project, const char *trouble, gint64 time)
{
    fl_exec(store, "UPDATE tracker SET last_error = ?2, error_time = ?3 WHERE project = ?1",
            FL_INT(project), FL_TEXT(trouble), FL_INT(time));
}
