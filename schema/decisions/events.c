#include "schema/decisions/events.h"

#include <time.h>

#include "schema/db/ids.h"
#include "schema/db/query.h"

void
fl_store_add_event(FlStore *store, gint64 project, const char *kind, const char *cause,
                   gboolean quiet, const json_t *data)
{
    fl_store_skip_ids(store, "event");
    fl_exec(store,
            "INSERT INTO event (project, time, kind, cause, quiet, data) "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
            FL_INT(project), FL_INT(time(NULL)), FL_TEXT(kind), FL_TEXT(cause), FL_INT(quiet),
            FL_JSON(data));
}

FlCauseStatus
fl_store_get_told(FlStore *store, const char *cause)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT state, test_count, configuration_count, last_seen FROM told WHERE cause = ?1",
        FL_TEXT(cause));

    if (!fl_query_next(q))
        return (FlCauseStatus){FL_STATE_NONE};
    return (FlCauseStatus){fl_state_from_string(fl_query_text(q, 0)), (guint)fl_query_int(q, 1),
                           (guint)fl_query_int(q, 2), fl_query_int(q, 3)};
}

void
fl_store_set_told(FlStore *store, const char *cause, const FlCauseStatus *status)
{
    if (status->state == FL_STATE_NONE)
        fl_exec(store, "DELETE FROM told WHERE cause = ?1", FL_TEXT(cause));
    else
        fl_exec(store, "INSERT OR REPLACE INTO told VALUES (?1, ?2, ?3, ?4, ?5)", FL_TEXT(cause),
                FL_TEXT(fl_state_to_string(status->state)), FL_INT(status->test_count),
                FL_INT(status->configuration_count), FL_INT(status->last_seen));
}

GStrv
fl_store_dup_untold_causes(FlStore *store, gint64 project)
{
    return fl_select_strv(store,
                          "SELECT i.id FROM cause_id i LEFT JOIN cause c ON c.id = i.id "
                          "LEFT JOIN told t ON t.cause = i.id WHERE i.project = ?1 "
                          "AND (c.state, c.test_count, c.configuration_count) "
                          "IS NOT (t.state, t.test_count, t.configuration_count)",
                          FL_INT(project));
}

gboolean
fl_store_was_told_by_another_id(FlStore *store, const char *cause)
{
    return fl_select_int(store,
                         "SELECT 1 FROM redirect r CROSS JOIN event e ON e.cause = r.id "
                         "WHERE r.cause = ?1 AND NOT EXISTS ("
                         "  SELECT 1 FROM signature WHERE cause = ?1 AND weakness IS NULL)",
                         FL_TEXT(cause)) != 0;
}
