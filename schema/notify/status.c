#include "schema/notify/status.h"

#include "schema/db/query.h"

/* They mostly share one reason, so a few tell the story. */
#define MOST_LOSSES_SHOWN 10

GStrv
fl_read_notifier_names(FlStore *store)
{
    return fl_select_strv(store, "SELECT notifier FROM notifier_cursor ORDER BY 1");
}

static json_t *
list_losses(FlStore *store, const char *notifier, gint64 after)
{
    return fl_select_array(store,
                           "SELECT u.event, p.name AS project, e.kind, e.cause,"
                           " json_extract(e.data, '$.title') AS title, u.time, u.problem AS error"
                           " FROM undelivered u JOIN event e ON e.id = u.event"
                           " JOIN project p ON p.id = e.project WHERE u.notifier = ?1"
                           " AND u.time > ?2 ORDER BY u.id DESC LIMIT ?3",
                           FL_TEXT(notifier), FL_INT(after), FL_INT(MOST_LOSSES_SHOWN));
}

/* With one max() in a query, SQLite takes the bare columns from that row. */
#define WITH_MESSAGES                                                                              \
    " FROM notifier_cursor n, (SELECT count(*) AS waiting, count(refused_since) AS rejected,"      \
    "  last_error, max(iif(last_error IS NULL, NULL, due)) AS due"                                 \
    "  FROM outbox WHERE notifier = ?1) queue,"                                                    \
    " (SELECT count(DISTINCT event) AS given_up, problem, event, max(id)"                          \
    "  FROM undelivered WHERE notifier = ?1 AND time > ?2) losses WHERE n.notifier = ?1"

json_t *
fl_read_notifier(FlStore *store, const char *name, gint64 lost_after, FlNotifierRecord *record)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT retired, waiting + given_up, due NOT NULL, due, "
                                    "losses.event, delivered" WITH_MESSAGES,
                                    FL_TEXT(name), FL_INT(lost_after));

    if (!fl_query_next(q))
        return NULL;
    *record = (FlNotifierRecord){
        .retired = fl_query_int(q, 0),
        .behind = fl_query_int(q, 1) != 0,
        .retrying = fl_query_int(q, 2) != 0,
        .last_due = fl_query_int(q, 3),
        .last_lost = fl_query_int(q, 4),
        .last_delivered = fl_query_int(q, 5),
    };

    json_t *notifier =
        fl_select_object(store,
                         "SELECT ?1 AS name, waiting, rejected, given_up, last_success,"
                         " coalesce(last_error, problem) AS last_error" WITH_MESSAGES,
                         FL_TEXT(name), FL_INT(lost_after));

    json_object_set_new(notifier, "undelivered", list_losses(store, name, lost_after));
    return notifier;
}
