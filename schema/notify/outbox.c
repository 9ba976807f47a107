#include "schema/notify/outbox.h"

#include "schema/query.h"
#include "schema/read/causes.h"

#define EVENT_COLUMNS                                                                              \
    "event.id, project.name AS project, event.time, event.kind, event.cause,"                      \
    " event.data AS \"data:json\""

void
fl_outbox_enrol(FlStore *store, const char *notifier)
{
    fl_exec(store,
            "INSERT OR IGNORE INTO notifier_cursor (notifier, event)"
            " SELECT ?1, coalesce(max(id), 0) FROM event",
            FL_TEXT(notifier));
}

/* Reads outside the write lock: the caller is the only one that serves NOTIFIER. */
static GArray *
select_wanted(FlStore *store, gint64 after, gint64 last, FlEventFilter wants, gconstpointer data)
{
    GArray *wanted = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(FlQuery) query =
        fl_query(store,
                 "SELECT " EVENT_COLUMNS " FROM event JOIN project ON project.id = event.project"
                 " WHERE event.id > ?1 AND event.id <= ?2 AND NOT event.quiet"
                 " ORDER BY event.id",
                 FL_INT(after), FL_INT(last));

    while (fl_query_next(query)) {
        g_autoptr(json_t) event = fl_query_dup_object(query);
        gint64 id = fl_query_int(query, 0);

        if (wants(event, data) && !fl_read_is_muted(store, fl_json_get_string(event, "cause")))
            g_array_append_val(wanted, id);
    }
    return wanted;
}

gboolean
fl_outbox_route(FlStore *store, const char *notifier, FlEventFilter wants, gconstpointer data,
                GError **error)
{
    gint64 seen = fl_select_int(store, "SELECT event FROM notifier_cursor WHERE notifier = ?1",
                                FL_TEXT(notifier));
    gint64 last = fl_select_int(store, "SELECT max(id) FROM event");
    g_autoptr(GArray) wanted = select_wanted(store, seen, last, wants, data);

    if (!fl_store_check(store, error))
        return FALSE;
    if (last <= seen)
        return TRUE;
    fl_store_begin(store);
    for (guint i = 0; i < wanted->len; i++)
        fl_exec(store, "INSERT OR IGNORE INTO outbox (notifier, event, due) VALUES (?1, ?2, 0)",
                FL_TEXT(notifier), FL_INT(g_array_index(wanted, gint64, i)));
    fl_exec(store, "REPLACE INTO notifier_cursor (notifier, event) VALUES (?1, ?2)",
            FL_TEXT(notifier), FL_INT(last));
    return fl_store_commit(store, error);
}

void
fl_outbox_entry_free(FlOutboxEntry *self)
{
    json_decref(self->event);
    g_free(self);
}

FlOutboxEntry *
fl_outbox_dup_oldest(FlStore *store, const char *notifier)
{
    g_autoptr(FlQuery) query = fl_query(
        store,
        "SELECT id, attempts, due, event FROM outbox WHERE notifier = ?1 ORDER BY event LIMIT 1",
        FL_TEXT(notifier));
    g_autoptr(FlOutboxEntry) self = NULL;

    if (!fl_query_next(query))
        return NULL;
    self = g_new0(FlOutboxEntry, 1);
    self->id = fl_query_int(query, 0);
    self->attempts = fl_query_int(query, 1);
    self->due = fl_query_int(query, 2);
    self->event =
        fl_select_object(store,
                         "SELECT " EVENT_COLUMNS " FROM event"
                         " JOIN project ON project.id = event.project WHERE event.id = ?1",
                         FL_INT(fl_query_int(query, 3)));
    return self->event != NULL ? g_steal_pointer(&self) : NULL;
}

gboolean
fl_outbox_remove(FlStore *store, gint64 id, GError **error)
{
    fl_store_begin(store);
    fl_exec(store, "DELETE FROM outbox WHERE id = ?1", FL_INT(id));
    return fl_store_commit(store, error);
}

gboolean
fl_outbox_postpone(FlStore *store, gint64 id, gint64 due, const char *problem, GError **error)
{
    fl_store_begin(store);
    fl_exec(store,
            "UPDATE outbox SET attempts = attempts + 1, due = ?2, last_error = ?3 WHERE id = ?1",
            FL_INT(id), FL_INT(due), FL_TEXT(problem));
    return fl_store_commit(store, error);
}

json_t *
fl_outbox_dup_status(FlStore *store)
{
    return fl_select_array(store, "SELECT notifier AS name, count(*) AS waiting,"
                                  " max(last_error) AS last_error"
                                  " FROM outbox GROUP BY notifier ORDER BY notifier");
}
