#include "daemon/pipeline/causes/events.h"

#include "classifiers/causes/news.h"
#include "schema/conclusions/causes.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/events.h"
#include "schema/read/causes.h"

/* One transaction's worth. */
#define BATCH_CAUSES 50

void
fl_announce(const FlEdition *edition, const char *cause, gint64 news)
{
    FlStore *store = edition->store;

    if (!edition->live)
        return;

    FlCauseStatus told = fl_store_get_told(store, cause);
    FlCauseStatus now = fl_store_get_cause_status(store, cause);

    if (now.state == told.state && now.test_count == told.test_count &&
        now.configuration_count == told.configuration_count)
        return;

    FlNews event = fl_news_judge(&told, &now, news, fl_store_was_told_by_another_id(store, cause));

    if (event.kind != NULL) {
        g_autoptr(json_t) data = fl_read_event_data(store, cause);

        fl_store_add_event(store, edition->project, event.kind, cause, event.quiet, data);
    } else {
        now.last_seen = told.last_seen;
    }
    fl_store_set_told(store, cause, &now);
}

gboolean
fl_announce_all(FlEdition *edition, GError **error)
{
    g_autoptr(GArray) tasks = fl_store_list_tasks(edition->store, FL_TASK_ANNOUNCE);

    if (tasks->len == 0)
        return TRUE;

    g_auto(GStrv) causes = fl_store_dup_untold_causes(edition->store, edition->project);

    for (char **next = causes; *next != NULL;) {
        fl_store_begin(edition->store);
        for (guint i = 0; i < BATCH_CAUSES && *next != NULL; i++)
            fl_announce(edition, *next++, 0);
        if (!fl_edition_commit(edition, error))
            return FALSE;
    }
    fl_store_begin(edition->store);
    fl_store_end_tasks(edition->store, tasks);
    return fl_edition_commit(edition, error);
}
