#include "schema/conclusions/investigations.h"

#include "schema/conclusions/tasks.h"
#include "schema/db/query.h"

static void
drop_answers(FlStore *store, const char *cause)
{
    fl_exec(store, "DELETE FROM edition_trial_answer WHERE (edition, cause) = (edition(), ?1)",
            FL_TEXT(cause));
}

void
fl_store_reopen_trials(FlStore *store, const char *cause)
{
    g_autoptr(GArray) builds =
        fl_select_ints(store,
                       "SELECT x.build FROM signature s CROSS JOIN signature_build x "
                       "ON (x.signature, x.off_branch) = (s.id, 0) CROSS JOIN investigation i ON "
                       "i.build = x.build "
                       "WHERE s.cause = ?1 AND EXISTS (SELECT 1 FROM investigation)",
                       FL_TEXT(cause));

    drop_answers(store, cause);
    /* Otherwise the outcome stands until the new one takes its place. */
    if (builds->len == 0)
        fl_store_clear_investigated(store, cause);
    for (guint i = 0; i < builds->len; i++)
        fl_store_add_own_task(store, FL_TASK_TRIALS, g_array_index(builds, gint64, i), FALSE);
}

void
fl_store_drop_trial_conclusions(FlStore *store, const char *cause)
{
    drop_answers(store, cause);
    fl_store_clear_investigated(store, cause);
}

void
fl_store_set_trial_answer(FlStore *store, const char *cause, gint64 trial, FlAnswer answer,
                          const char *reason)
{
    fl_exec(store, "INSERT OR REPLACE INTO edition_trial_answer VALUES (edition(), ?1, ?2, ?3, ?4)",
            FL_TEXT(cause), FL_INT(trial), FL_INT(answer), FL_TEXT(reason));
}

gboolean
fl_store_is_investigated(FlStore *store, const char *cause)
{
    return fl_select_int(store, "SELECT 1 FROM investigated WHERE cause = ?1", FL_TEXT(cause)) != 0;
}

void
fl_store_clear_investigated(FlStore *store, const char *cause)
{
    fl_exec(store, "DELETE FROM edition_investigated WHERE (edition, cause) = (edition(), ?1)",
            FL_TEXT(cause));
}

void
fl_store_set_investigated(FlStore *store, const char *cause, gint64 first_bad, gint64 investigation,
                          const json_t *summary)
{
    const json_t *culprit = json_object_get(summary, "culprit");

    fl_exec(
        store,
        "INSERT OR REPLACE INTO edition_investigated VALUES (edition(), ?1, ?2, ?3, ?4, ?5, ?6)",
        FL_TEXT(cause), FL_INT(first_bad), FL_INT(investigation),
        FL_TEXT(fl_json_get_string(culprit, "repo")),
        FL_TEXT(fl_json_get_string(culprit, "commit")), FL_JSON(summary));
}
