#include "schema/decisions/verdicts.h"

#include <time.h>

#include "schema/conclusions/redirects.h"
#include "schema/db/query.h"

gint64
fl_store_add_verdict(FlStore *store, const FlVerdict *verdict)
{
    gint64 id = fl_select_int(
        store,
        "INSERT INTO verdict (project, kind, value, author, time, build, given_to, fingerprint, "
        "anchor, anchor_line) VALUES (?1, ?2, json_remove(?3, '$.kind'), ?4, ?5, ?6, ?7, ?8, ?9, "
        "iif(?9, ?10, NULL)) RETURNING id",
        FL_INT(verdict->project), FL_TEXT(verdict->kind), FL_JSON(verdict->value),
        FL_TEXT(verdict->author), FL_INT(time(NULL)), FL_ID(verdict->build),
        FL_TEXT(verdict->cause), FL_TEXT(verdict->anchor.fingerprint),
        FL_ID(verdict->anchor.failure), FL_INT(verdict->anchor.line));

    if (id != 0 && verdict->cause != NULL)
        fl_store_set_follower(store, &(FlFollower){.verdict = id}, verdict->cause);
    return id;
}

void
fl_store_undo_verdict(FlStore *store, gint64 verdict, const char *author)
{
    fl_exec(store, "UPDATE verdict SET undone_by = ?2, undone_time = ?3 WHERE id = ?1",
            FL_INT(verdict), FL_TEXT(author), FL_INT(time(NULL)));
}

gint64
fl_store_find_void(FlStore *store, gint64 build)
{
    return fl_select_int(
        store, "SELECT id FROM verdict WHERE build = ?1 AND kind = 'void' AND undone_time IS NULL",
        FL_INT(build));
}

gint64
fl_store_get_last_verdict(FlStore *store)
{
    return fl_select_int(store, "SELECT max(id) FROM verdict");
}

gint64
fl_store_bundle_verdicts(FlStore *store, gint64 last)
{
    gint64 first = fl_select_int(store, "SELECT min(id) FROM verdict WHERE id > ?1", FL_INT(last));

    fl_exec(store, "UPDATE verdict SET batch = ?2 WHERE id > ?1", FL_INT(last), FL_INT(first));
    return first;
}

GArray *
fl_store_list_batch(FlStore *store, gint64 verdict)
{
    return fl_select_ints(store,
                          "SELECT ?1 UNION SELECT id FROM verdict "
                          "WHERE batch = (SELECT batch FROM verdict WHERE id = ?1)",
                          FL_INT(verdict));
}
