#include "schema/notify/outbox.h"

#include "schema/db/query.h"

static void
entry_free(FlOutboxEntry *self)
{
    g_free(self->cause);
    json_decref(self->settled);
    g_strfreev(self->recipients);
    g_free(self);
}

GPtrArray *
fl_outbox_list(FlStore *store, const char *notifier)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    g_autoptr(FlQuery) query =
        fl_query(store,
                 "SELECT o.id, o.event, e.cause, o.attempts, o.due, o.refused_since, o.settled,"
                 " e.project, coalesce(o.recipients, '[]') FROM outbox o JOIN event e ON e.id = "
                 "o.event WHERE o.notifier = ?1"
                 " ORDER BY o.event",
                 FL_TEXT(notifier));

    while (fl_query_next(query)) {
        FlOutboxEntry *entry = g_new(FlOutboxEntry, 1);
        g_autoptr(json_t) recipients = fl_query_dup_json(query, 8);

        entry->id = fl_query_int(query, 0);
        entry->event = fl_query_int(query, 1);
        entry->cause = g_strdup(fl_query_text(query, 2));
        entry->attempts = fl_query_int(query, 3);
        entry->due = fl_query_int(query, 4);
        entry->refused_since = fl_query_int(query, 5);
        entry->settled = fl_query_dup_json(query, 6);
        entry->project = fl_query_int(query, 7);
        entry->recipients = fl_json_dup_strv(recipients, NULL);
        g_ptr_array_add(entries, entry);
    }
    return entries;
}

json_t *
fl_outbox_dup_event(FlStore *store, gint64 event)
{
    return fl_select_object(store,
                            "SELECT e.id, p.name AS project, e.time, e.kind, e.cause, "
                            "(SELECT name FROM edition d CROSS JOIN edition_branch b "
                            "  ON (b.edition, b.branch) = (d.id, e.branch) "
                            "  WHERE (d.project, d.role) = (p.id, 'live')) AS branch, "
                            "e.data AS 'data:json' "
                            "FROM event e CROSS JOIN project p ON p.id = e.project WHERE e.id = ?1",
                            FL_INT(event));
}

gboolean
fl_outbox_is_overtaken(FlStore *store, const FlOutboxEntry *entry)
{
    return fl_select_int(store,
                         "SELECT n.delivered > o.event FROM outbox o"
                         " JOIN notifier_cursor n USING (notifier) WHERE o.id = ?1",
                         FL_INT(entry->id)) != 0;
}

void
fl_outbox_add(FlStore *store, const char *notifier, gint64 event, const json_t *recipients)
{
    fl_exec(store,
            "INSERT OR IGNORE INTO outbox (notifier, event, due, recipients) "
            "SELECT ?1, id, 0, ?3 FROM event WHERE id = ?2 AND NOT quiet",
            FL_TEXT(notifier), FL_INT(event), FL_JSON(recipients));
}

void
fl_outbox_note_delivery(FlStore *store, const FlOutboxEntry *entry, gint64 time)
{
    fl_exec(store,
            "UPDATE notifier_cursor SET delivered = max(delivered, ?2), last_success = ?3"
            " WHERE notifier = (SELECT notifier FROM outbox WHERE id = ?1)",
            FL_INT(entry->id), FL_INT(entry->event), FL_INT(time));
}

void
fl_outbox_note_loss(FlStore *store, const FlOutboxEntry *entry, gint64 time, const char *problem)
{
    fl_exec(store,
            "INSERT INTO undelivered (notifier, event, time, problem)"
            " SELECT notifier, event, ?2, ?3 FROM outbox WHERE id = ?1",
            FL_INT(entry->id), FL_INT(time), FL_TEXT(problem));
}

void
fl_outbox_keep(FlStore *store, const FlOutboxEntry *entry, const char *problem)
{
    fl_exec(store,
            "UPDATE outbox SET attempts = ?2, due = ?3, refused_since = nullif(?4, 0),"
            " settled = ?5, last_error = coalesce(?6, last_error) WHERE id = ?1",
            FL_INT(entry->id), FL_INT(entry->attempts), FL_INT(entry->due),
            FL_INT(entry->refused_since), FL_JSON(entry->settled), FL_TEXT(problem));
    fl_exec(store,
            "UPDATE notifier_cursor SET retired = NULL"
            " WHERE notifier = (SELECT notifier FROM outbox WHERE id = ?1)",
            FL_INT(entry->id));
}

void
fl_outbox_remove(FlStore *store, const FlOutboxEntry *entry)
{
    fl_exec(store, "DELETE FROM outbox WHERE id = ?1", FL_INT(entry->id));
}
