#include "daemon/pipeline/slowdowns/stage.h"

#include "daemon/pipeline/slowdowns/findings.h"
#include "daemon/pipeline/slowdowns/laps.h"
#include "daemon/pipeline/slowdowns/rises.h"
#include "schema/conclusions/configurations.h"
#include "schema/conclusions/laps.h"
#include "schema/conclusions/tasks.h"

/* CHANGED is the set of builds that wait. NEWS: one of the configuration's is no backfill. */
static gboolean
follow(FlEdition *edition, gint64 configuration, GHashTable *changed, gboolean news, GError **error)
{
    FlStore *store = edition->store;
    g_autoptr(GHashTable) builds = g_hash_table_new(NULL, NULL);
    GHashTableIter iter;
    gpointer build = NULL;
    gpointer effect = NULL;

    fl_store_begin_read(store);

    g_auto(FlReplay) replay = fl_laps_replay(edition, configuration, changed);

    if (!fl_edition_commit(edition, error))
        return FALSE;
    if (replay.builds->len == 0)
        return TRUE;
    fl_store_begin(store);
    fl_store_set_laps(store, configuration, replay.first, replay.laps);
    for (guint i = 0; i < replay.builds->len; i++)
        g_hash_table_insert(builds, GSIZE_TO_POINTER(g_array_index(replay.builds, gint64, i)),
                            GINT_TO_POINTER(FL_EFFECT_FINDINGS));
    fl_rises_update(store, configuration, &replay, builds);
    g_hash_table_iter_init(&iter, builds);
    while (g_hash_table_iter_next(&iter, &build, &effect)) {
        gint64 id = (gint64)GPOINTER_TO_SIZE(build);

        fl_findings_of_lap_set(edition, id, news);
        if (GPOINTER_TO_INT(effect) == FL_EFFECT_HISTORY)
            fl_store_add_own_task(store, FL_TASK_TIMELINE, id, news);
    }
    return fl_edition_commit(edition, error);
}

gboolean
fl_stage_slowdowns(FlEdition *edition, GError **error)
{
    g_autoptr(GArray) tasks = fl_store_list_tasks(edition->store, FL_TASK_TIMELINE);
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    /* A configuration to whether there is news of it. */
    g_autoptr(GHashTable) touched = g_hash_table_new(NULL, NULL);
    GHashTableIter iter;
    gpointer configuration = NULL;
    gpointer news = NULL;

    for (guint i = 0; i < tasks->len; i++) {
        const FlTask *task = &g_array_index(tasks, FlTask, i);
        g_autoptr(GArray) configurations =
            fl_store_list_build_configurations(edition->store, task->build);

        g_hash_table_add(changed, GSIZE_TO_POINTER(task->build));
        for (guint j = 0; j < configurations->len; j++) {
            gpointer key = GSIZE_TO_POINTER(g_array_index(configurations, gint64, j));

            g_hash_table_insert(touched, key,
                                GINT_TO_POINTER(task->news || g_hash_table_lookup(touched, key)));
        }
    }
    g_hash_table_iter_init(&iter, touched);
    while (g_hash_table_iter_next(&iter, &configuration, &news)) {
        if (!follow(edition, (gint64)GPOINTER_TO_SIZE(configuration), changed, news != NULL, error))
            return FALSE;
    }
    return TRUE;
}
