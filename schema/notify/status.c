#include "schema/notify/status.h"

#include "schema/db/query.h"
#include "schema/facts/roster.h"

/* Seconds for which a loss is shown: longer than a holiday. */
#define SHOWN_FOR ((gint64)30 * 86400)
/* They mostly share one reason, so a few tell the story. */
#define MOST_LOSSES_SHOWN 10

static json_t *
list_losses(FlStore *store, const char *notifier)
{
    return fl_select_array(
        store,
        "SELECT u.event, p.name AS project, e.kind, e.cause, json_extract(e.data, '$.title') AS "
        "title, u.time,"
        " u.problem AS error FROM undelivered u JOIN event e ON e.id = u.event"
        " JOIN project p ON p.id = e.project WHERE u.notifier = ?1 AND u.time > strftime('%s') - ?2"
        " ORDER BY u.id DESC LIMIT ?3",
        FL_TEXT(notifier), FL_INT(SHOWN_FOR), FL_INT(MOST_LOSSES_SHOWN));
}

json_t *
fl_read_notifiers(FlStore *store, FlNotifierChoice choice)
{
    /* A notifier also counts as removed once nobody tries its failed messages again. With one max()
     * in a query, SQLite takes the bare columns from that row. */
    json_t *notifiers = fl_select_array(
        store,
        "WITH queue AS (SELECT notifier, count(*) AS waiting, count(refused_since) AS rejected,"
        "  last_error, max(iif(last_error IS NULL, NULL, due)) AS due FROM outbox GROUP BY 1),"
        " losses AS (SELECT notifier, count(DISTINCT event) AS given_up, problem, event, max(id)"
        "  FROM undelivered WHERE time > strftime('%s') - ?1 GROUP BY 1),"
        " whole AS (SELECT notifier AS name, coalesce(waiting, 0) AS waiting,"
        "  coalesce(rejected, 0) AS rejected, coalesce(given_up, 0) AS given_up, last_success,"
        "  coalesce(last_error, problem) AS last_error,"
        "  coalesce(retired, iif(due < strftime('%s') - ?2, due, NULL)) AS removed,"
        "  last_error NOT NULL OR losses.event >= delivered AS failing FROM notifier_cursor"
        "  LEFT JOIN queue USING (notifier) LEFT JOIN losses USING (notifier))"
        " SELECT name, iif(removed, 'removed', iif(failing, 'failing', 'working')) AS state,"
        " waiting, rejected, given_up, last_success, last_error FROM whole"
        " WHERE iif(waiting + given_up > 0, removed IS NULL OR (?3 AND removed > strftime('%s') - "
        "?1),"
        "  removed IS NULL AND NOT ?4) ORDER BY name",
        FL_INT(SHOWN_FOR), FL_INT(FL_ABANDONED_AFTER), FL_INT(choice == FL_NOTIFIERS_ALL),
        FL_INT(choice == FL_NOTIFIERS_BEHIND));
    json_t *notifier = NULL;
    gsize i = 0;

    json_array_foreach (notifiers, i, notifier)
        json_object_set_new(notifier, "undelivered",
                            list_losses(store, fl_json_get_string(notifier, "name")));
    return notifiers;
}
