#include "schema/facts/roster.h"

#include "schema/db/query.h"

#define LISTED_BEFORE "(config = ?1 OR (by_daemon AND ?2))"

/* Format 1 did not record who lists what. Such a row is taken for the lister's own if that lists
 * others of its kind. */

void
fl_store_set_sources(FlStore *store, const FlLister *lister, const json_t *sources)
{
    fl_exec(store,
            "UPDATE source SET retired = ?3 WHERE retired IS NULL AND (" LISTED_BEFORE
            " OR (config IS NULL AND project IN (SELECT p.id FROM json_each(?4) s"
            " JOIN project p ON p.name = json_extract(s.value, '$.project'))))",
            FL_TEXT(lister->config), FL_INT(lister->daemon), FL_INT(lister->time),
            FL_JSON(sources));
    fl_exec(store,
            "INSERT INTO source"
            " (project, name, last_attempt, read_through, config, by_daemon, interval)"
            " SELECT p.id, json_extract(s.value, '$.name'), 0, 0, ?1, ?2, json_extract(s.value, "
            "'$.interval')"
            " FROM json_each(?3) s, project p WHERE p.name = json_extract(s.value, '$.project')"
            " ON CONFLICT DO UPDATE SET config = ?1, by_daemon = ?2, retired = NULL,"
            " interval = excluded.interval",
            FL_TEXT(lister->config), FL_INT(lister->daemon), FL_JSON(sources));
}

json_t *
fl_store_set_notifiers(FlStore *store, const FlLister *lister, const json_t *names)
{
    fl_exec(store,
            "INSERT INTO notifier_cursor (notifier, event, config, by_daemon)"
            " SELECT value, (SELECT coalesce(max(id), 0) FROM event), ?1, ?2"
            " FROM json_each(?3) WHERE true"
            " ON CONFLICT DO UPDATE SET config = ?1, by_daemon = ?2, retired = NULL",
            FL_TEXT(lister->config), FL_INT(lister->daemon), FL_JSON(names));
    return fl_select_array(
        store,
        "UPDATE notifier_cursor SET retired = ?3 WHERE retired IS NULL"
        " AND notifier NOT IN (SELECT value FROM json_each(?4))"
        " AND (" LISTED_BEFORE " OR (config IS NULL AND json_array_length(?4) > 0))"
        " RETURNING notifier AS name,"
        " (SELECT count(*) FROM outbox o WHERE o.notifier = notifier_cursor.notifier) AS waiting",
        FL_TEXT(lister->config), FL_INT(lister->daemon), FL_INT(lister->time), FL_JSON(names));
}
