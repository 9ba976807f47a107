#include "schema/notify/collected.h"

#include "schema/db/ids.h"
#include "schema/db/query.h"
#include "schema/decisions/events.h"

gint64
fl_collected_get_time(FlStore *store, const char *notifier)
{
    return fl_select_int(store, "SELECT digest_time FROM notifier_cursor WHERE notifier = ?1",
                         FL_TEXT(notifier));
}

GArray *
fl_collected_list(FlStore *store, const char *notifier)
{
    return fl_select_ints(store, "SELECT event FROM collected_event WHERE notifier = ?1 ORDER BY 1",
                          FL_TEXT(notifier));
}

void
fl_collected_set_time(FlStore *store, const char *notifier, gint64 time)
{
    fl_exec(store, "UPDATE notifier_cursor SET digest_time = ?2 WHERE notifier = ?1",
            FL_TEXT(notifier), FL_INT(time));
}

void
fl_collected_add(FlStore *store, const char *notifier, gint64 event)
{
    fl_exec(store,
            "INSERT OR IGNORE INTO collected_event SELECT ?1, id FROM event "
            "WHERE id = ?2 AND NOT quiet",
            FL_TEXT(notifier), FL_INT(event));
}

void
fl_collected_clear(FlStore *store, const char *notifier)
{
    fl_exec(store, "DELETE FROM collected_event WHERE notifier = ?1", FL_TEXT(notifier));
}

void
fl_collected_post(FlStore *store, const char *notifier, const char *project, const json_t *data,
                  gint64 time)
{
    fl_store_skip_ids(store, "event");
    fl_exec(store,
            "INSERT INTO event (project, time, kind, quiet, data, internal) "
            "SELECT id, ?2, '" FL_EVENT_DIGEST "', 1, ?3, 1 FROM project WHERE name = ?1",
            FL_TEXT(project), FL_INT(time), FL_JSON(data));
    fl_exec(store, "INSERT INTO outbox (notifier, event, due) VALUES (?1, ?2, 0)",
            FL_TEXT(notifier), FL_INT(fl_store_get_new_id(store)));
}
