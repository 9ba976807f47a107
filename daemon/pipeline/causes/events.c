#include "daemon/pipeline/causes/events.h"

#include "classifiers/causes/news.h"
#include "schema/conclusions/causes.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/events.h"
#include "web/routes/events.h"

/* One transaction's worth. */
#define BATCH_CAUSES 50

static gboolean
is_as_told(const FlCauseStatus *a, const FlCauseStatus *b)
{
    return a->state == b->state && a->test_count == b->test_count &&
           a->configuration_count == b->configuration_count && a->flaky == b->flaky;
}

static void
announce_to(const FlEdition *edition, const char *cause, gint64 news, FlAudience audience)
{
    FlStore *store = edition->store;
    FlCauseStatus told = fl_store_get_told(store, cause, audience);
    FlCauseStatus now = audience.whole ? fl_store_get_cause_status(store, cause)
                                       : fl_store_get_branch_status(store, cause, audience.branch);

    if (is_as_told(&told, &now) && !now.perhaps_flaky && !(told.flaky && now.regression))
        return;

    FlNews event = fl_news_judge(&told, &now, news, fl_store_was_told_by_another_id(store, cause));

    if (event.kind != NULL) {
        g_autoptr(json_t) data = fl_dup_event_data(store, cause, audience);
        g_autofree char *name = fl_news_dup_name(event.kind, now.kind);

        fl_store_add_event(
            store, &(FlNewEvent){edition->project, name, cause, audience, event.quiet, data});
    }
    fl_store_set_told(store, cause, audience, &event.told);
}

/* Whether the cause may now concern people whom it did not. */
static gboolean
has_grown(FlStore *store, const char *cause)
{
    FlCauseStatus told = fl_store_get_told(store, cause, (FlAudience){TRUE});
    FlCauseStatus now = fl_store_get_cause_status(store, cause);

    return told.state == FL_STATE_ACTIVE && now.state == FL_STATE_ACTIVE &&
           (now.test_count > told.test_count ||
            now.configuration_count > told.configuration_count ||
            fl_store_shows_in_new_group(store, cause));
}

void
fl_announce(const FlEdition *edition, const char *cause, gint64 news)
{
    if (!edition->live)
        return;

    g_auto(GStrv) branches = fl_store_dup_cause_branches(edition->store, cause);
    gboolean several = g_strv_length(branches) > 1;
    gboolean grown =
        news != 0 && fl_store_has_listeners(edition->store) && has_grown(edition->store, cause);

    announce_to(edition, cause, news, (FlAudience){TRUE, several ? NULL : branches[0]});
    for (char **branch = branches; several && *branch != NULL; branch++)
        announce_to(edition, cause, news, (FlAudience){FALSE, *branch});
    if (grown)
        fl_store_add_echo(edition->store, cause);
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
