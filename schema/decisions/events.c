#include "schema/decisions/events.h"

#include <time.h>

#include "schema/db/ids.h"
#include "schema/db/query.h"

/* No branch can have this name. */
#define EVERYBODY "*"

/* clang-format off */
#define AWAITED(cause)                                                                             \
    "(SELECT json_group_array(id) FROM (SELECT b.id, max(b.start) FROM task t "                    \
    "  CROSS JOIN build b ON b.id = t.build AND b.on_branch "                                      \
    "  WHERE EXISTS (SELECT 1 FROM signature s CROSS JOIN signature_configuration x "              \
    "    ON (x.signature, x.configuration) = (s.id, b.configuration) WHERE s.cause = " cause ") "  \
    "  GROUP BY b.configuration))"
/* clang-format on */

void
fl_store_add_event(FlStore *store, const FlNewEvent *event)
{
    fl_store_skip_ids(store, "event");
    // clang-format off
    fl_exec(store,
        "INSERT INTO event (project, time, kind, cause, quiet, data, whole, branch, awaits) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, iif(?5 OR ?4 IS NULL, NULL, " AWAITED("?4") "))",
        FL_INT(event->project), FL_INT(time(NULL)), FL_TEXT(event->kind), FL_TEXT(event->cause),
        FL_INT(event->quiet), FL_JSON(event->data), FL_INT(event->audience.whole),
        FL_TEXT(event->audience.branch));
    // clang-format on
}

gboolean
fl_store_has_listeners(FlStore *store)
{
    return fl_select_int(store, "SELECT 1 FROM notifier_cursor WHERE retired IS NULL") != 0;
}

void
fl_store_add_assignment(FlStore *store, gint64 project, const char *cause, const json_t *data)
{
    fl_exec(store,
            "UPDATE event SET quiet = 1, awaits = NULL "
            "WHERE cause = ?1 AND kind = '" FL_EVENT_ASSIGNED "' AND awaits NOT NULL",
            FL_TEXT(cause));
    fl_store_skip_ids(store, "event");
    fl_exec(store,
            "INSERT INTO event (project, time, kind, cause, quiet, data, awaits, internal) "
            "VALUES (?1, ?2, '" FL_EVENT_ASSIGNED "', ?3, 0, ?4, '[]', 1)",
            FL_INT(project), FL_INT(time(NULL)), FL_TEXT(cause), FL_JSON(data));
}

gint64
fl_store_find_opening(FlStore *store, const char *cause, gint64 before)
{
    return fl_select_int(
        store,
        "SELECT iif(quiet, 0, id) FROM event WHERE cause = ?1 AND id < ?2 AND whole "
        "AND NOT internal AND (kind GLOB '*.new' OR kind GLOB '*.regressed') "
        "ORDER BY id DESC",
        FL_TEXT(cause), FL_INT(before));
}

void
fl_store_add_echo(FlStore *store, const char *cause)
{
    gint64 opening = fl_store_find_opening(store, cause, G_MAXINT64);

    if (opening == 0 ||
        fl_select_int(store,
                      "SELECT internal AND awaits NOT NULL AND kind != '" FL_EVENT_ASSIGNED "' "
                      "FROM event WHERE cause = ?1 ORDER BY id DESC",
                      FL_TEXT(cause)))
        return;
    fl_store_skip_ids(store, "event");
    fl_exec(store,
            "INSERT INTO event (project, time, kind, cause, quiet, data, awaits, internal) "
            "SELECT project, ?2, kind, ?3, 0, '{}', " AWAITED("?3") ", 1 FROM event WHERE id = ?1",
            FL_INT(opening), FL_INT(time(NULL)), FL_TEXT(cause));
}

gboolean
fl_store_shows_in_new_group(FlStore *store, const char *cause)
{
    // clang-format off
    return fl_select_int(store,
        "SELECT 1 FROM task t CROSS JOIN build b ON b.id = t.build AND b.on_branch "
        "WHERE b.group_name NOT IN (SELECT value FROM json_each((SELECT data FROM event "
        "  WHERE cause = ?1 AND whole ORDER BY id DESC), '$.groups')) "
        "AND EXISTS (SELECT 1 FROM signature s CROSS JOIN signature_build x "
        "  ON (x.signature, x.off_branch, x.start, x.build) = (s.id, 0, b.start, b.id) "
        "  WHERE s.cause = ?1)",
        FL_TEXT(cause)) != 0;
    // clang-format on
}

FlCauseStatus
fl_store_get_told(FlStore *store, const char *cause, FlAudience audience)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT state, test_count, configuration_count, last_seen, flaky FROM told "
                 "WHERE (cause, audience) = (?1, ?2)",
                 FL_TEXT(cause), FL_TEXT(audience.whole ? EVERYBODY : audience.branch));

    if (!fl_query_next(q))
        return (FlCauseStatus){FL_STATE_NONE};
    return (FlCauseStatus){fl_state_from_string(fl_query_text(q, 0)), (guint)fl_query_int(q, 1),
                           (guint)fl_query_int(q, 2), fl_query_int(q, 3), fl_query_int(q, 4) != 0};
}

void
fl_store_set_told(FlStore *store, const char *cause, FlAudience audience,
                  const FlCauseStatus *status)
{
    const char *names[] = {audience.whole ? EVERYBODY : NULL, audience.branch};

    if (audience.whole)
        fl_exec(store,
                "DELETE FROM told WHERE cause = ?1 "
                "AND audience NOT IN (SELECT branch FROM cause_branch WHERE cause = ?1)",
                FL_TEXT(cause));
    for (gsize i = 0; i < G_N_ELEMENTS(names) && status->state != FL_STATE_NONE; i++) {
        if (names[i] != NULL)
            fl_exec(store, "INSERT OR REPLACE INTO told VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
                    FL_TEXT(cause), FL_TEXT(names[i]), FL_TEXT(fl_state_to_string(status->state)),
                    FL_INT(status->test_count), FL_INT(status->configuration_count),
                    FL_INT(status->last_seen), FL_INT(status->flaky));
    }
}

GStrv
fl_store_dup_untold_causes(FlStore *store, gint64 project)
{
    // clang-format off
    return fl_select_strv(store,
        "SELECT i.id FROM cause_id i LEFT JOIN cause c ON c.id = i.id "
        "LEFT JOIN told t ON (t.cause, t.audience) = (i.id, '" EVERYBODY "') WHERE i.project = ?1 "
        "AND ((c.state, c.test_count, c.configuration_count, c.flaky OR c.perhaps_flaky) "
        "  IS NOT (t.state, t.test_count, t.configuration_count, t.flaky) "
        "  OR EXISTS (SELECT 1 FROM cause_branch WHERE cause = i.id AND branch != ''))",
        FL_INT(project));
    // clang-format on
}

gboolean
fl_store_was_told_by_another_id(FlStore *store, const char *cause)
{
    return fl_select_int(store,
                         "SELECT 1 FROM redirect r CROSS JOIN event e ON e.cause = r.id "
                         "WHERE r.cause = ?1 AND NOT e.internal AND (NOT EXISTS ("
                         "  SELECT 1 FROM signature WHERE cause = ?1 AND weakness IS NULL "
                         "  AND kind < ?2) "
                         "OR EXISTS (SELECT 1 FROM cause_id i CROSS JOIN signature s "
                         "  USING (fingerprint) WHERE i.id = r.id AND s.kin))",
                         FL_TEXT(cause), FL_INT(FL_FINDING_SLOWDOWN)) != 0;
}
