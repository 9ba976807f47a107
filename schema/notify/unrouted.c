#include "schema/notify/unrouted.h"

#include "schema/db/query.h"
#include "schema/decisions/events.h"

gboolean
fl_unrouted_gather(FlStore *store, const char *notifier, GError **error)
{
    gint64 seen = fl_select_int(store, "SELECT event FROM notifier_cursor WHERE notifier = ?1",
                                FL_TEXT(notifier));
    gint64 last = fl_select_int(store, "SELECT max(id) FROM event");

    if (last <= seen)
        return fl_store_check(store, error);
    fl_store_begin(store);
    fl_exec(store,
            "INSERT OR IGNORE INTO unrouted_event SELECT ?1, id FROM event "
            "WHERE id > ?2 AND id <= ?3 AND NOT quiet",
            FL_TEXT(notifier), FL_INT(seen), FL_INT(last));
    fl_exec(store, "UPDATE notifier_cursor SET event = ?2, retired = NULL WHERE notifier = ?1",
            FL_TEXT(notifier), FL_INT(last));
    return fl_store_commit(store, error);
}

static void
clear_unrouted(gpointer data)
{
    g_free(((FlUnrouted *)data)->cause);
    g_free(((FlUnrouted *)data)->branch);
}

static GArray *
read_events(FlQuery *q)
{
    GArray *events = g_array_new(FALSE, FALSE, sizeof(FlUnrouted));

    g_array_set_clear_func(events, clear_unrouted);
    while (fl_query_next(q)) {
        FlUnrouted event = {
            fl_query_int(q, 0),      fl_query_int(q, 1),
            fl_query_dup_text(q, 2), fl_query_int(q, 3) != 0,
            fl_query_dup_text(q, 4), fl_query_int(q, 5) != 0,
            fl_query_int(q, 6) != 0, g_strcmp0(fl_query_text(q, 7), FL_EVENT_ASSIGNED) == 0};

        g_array_append_val(events, event);
    }
    return events;
}

GArray *
fl_unrouted_list(FlStore *store, const char *notifier, gint64 quiet_time)
{
    // clang-format off
    g_autoptr(FlQuery) q = fl_query(store,
        "SELECT e.id, e.project, e.cause, e.whole, e.branch, EXISTS ("
        "  SELECT 1 FROM json_each(e.awaits) j "
        "  WHERE EXISTS (SELECT 1 FROM open_build WHERE build = j.value AND time > ?2) "
        "  OR EXISTS (SELECT 1 FROM edition d CROSS JOIN edition_task t "
        "    ON (t.edition, t.build) = (d.id, j.value) "
        "    WHERE (d.project, d.role) = (e.project, 'live'))), e.internal, e.kind "
        "FROM unrouted_event u CROSS JOIN event e ON e.id = u.event WHERE u.notifier = ?1 "
        "ORDER BY u.event",
        FL_TEXT(notifier), FL_INT(quiet_time));
    // clang-format on

    return read_events(q);
}

gboolean
fl_unrouted_is_draft(FlStore *store, gint64 event)
{
    return fl_select_int(store, "SELECT awaits NOT NULL FROM event WHERE id = ?1", FL_INT(event)) !=
           0;
}

void
fl_unrouted_finish(FlStore *store, gint64 event, const json_t *data)
{
    fl_exec(store,
            "UPDATE event SET awaits = NULL, quiet = ?3, data = iif(?3, data, ?2) WHERE id = ?1",
            FL_INT(event), FL_JSON(data), FL_INT(data == NULL));
}

gboolean
fl_unrouted_follows_doubt(FlStore *store, gint64 event)
{
    return fl_select_int(
               store,
               "SELECT json_extract(p.data, '$.flaky') OR json_extract(p.data, '$.perhaps_flaky') "
               "FROM event e CROSS JOIN event p ON p.cause = e.cause AND p.id < e.id "
               "WHERE e.id = ?1 AND NOT p.quiet AND NOT p.internal AND iif(e.whole, p.whole, "
               "p.branch = e.branch) "
               "ORDER BY p.id DESC",
               FL_INT(event)) != 0;
}

GArray *
fl_unrouted_list_earlier(FlStore *store, const FlUnrouted *event, gint64 first)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT id, project, cause, whole, branch, 0, internal, kind FROM event "
                 "WHERE cause = ?1 AND id >= ?2 AND id < ?3 AND NOT quiet ORDER BY id",
                 FL_TEXT(event->cause), FL_INT(first), FL_INT(event->event));

    return read_events(q);
}

json_t *
fl_unrouted_dup_last_groups(FlStore *store, const json_t *configurations)
{
    return fl_select_array(store,
                           "SELECT b.group_name AS name FROM json_each(?1) j "
                           "CROSS JOIN configuration c ON c.site = json_extract(j.value, '$.site') "
                           "AND c.name = json_extract(j.value, '$.name') "
                           "CROSS JOIN build b ON b.id = c.last_build",
                           FL_JSON(configurations));
}

char *
fl_unrouted_dup_email(FlStore *store, gint64 project, const json_t *commit)
{
    return fl_select_text(store,
                          "SELECT email FROM repo r CROSS JOIN repo_commit k "
                          "ON (k.repo, k.hash) = (r.id, ?3) WHERE (r.project, r.name) = (?1, ?2)",
                          FL_INT(project), FL_TEXT(fl_json_get_string(commit, "repo")),
                          FL_TEXT(fl_json_get_string(commit, "commit")));
}

void
fl_unrouted_end(FlStore *store, const char *notifier, gint64 event)
{
    fl_exec(store, "DELETE FROM unrouted_event WHERE (notifier, event) = (?1, ?2)",
            FL_TEXT(notifier), FL_INT(event));
}
