#include "daemon/pipeline/pass.h"

#include "daemon/pipeline/builds/stage.h"
#include "daemon/pipeline/causes/stage.h"
#include "daemon/pipeline/places/stage.h"
#include "daemon/pipeline/slowdowns/stage.h"
#include "daemon/pipeline/timelines/passes.h"
#include "daemon/pipeline/timelines/stage.h"
#include "daemon/pipeline/trials/stage.h"
#include "schema/conclusions/editions.h"
#include "schema/open.h"

FlStore *
fl_pass_open_store(const char *database, GError **error)
{
    FlStore *store = fl_store_new(database, FALSE, error);

    if (store != NULL) {
        fl_store_set_durable(store, FALSE);
        fl_store_tune_for_passes(store);
    }
    return store;
}

FlLock *
fl_pass_lock(FlStore *store, gint64 project, GCancellable *cancellable, GError **error)
{
    g_autofree char *name = g_strdup_printf("classify-%" G_GINT64_FORMAT, project);

    return fl_lock_wait(store, name, cancellable, error);
}

/* What is cached no longer holds if another process has made a pass in between. */
static gboolean
begin(FlEdition *edition, GError **error)
{
    fl_store_begin(edition->store);

    gint64 passes = fl_store_count_pass(edition->store);

    if (passes != edition->passes + 1) {
        fl_cache_free(edition->cache);
        edition->cache = fl_cache_new(edition->store, edition->repos);
    }
    edition->passes = passes;
    return fl_edition_commit(edition, error);
}

static gboolean
conclude(FlEdition *edition, GHashTable *touched, GError **error)
{
    for (gboolean again = TRUE; again;) {
        if (!fl_stage_builds(edition, error) || !fl_stage_slowdowns(edition, error) ||
            !fl_stage_timelines(edition, touched, error) ||
            !fl_stage_causes(edition, &again, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
fl_pass_run(FlEdition *edition, GError **error)
{
    g_autoptr(GHashTable) touched = g_hash_table_new(NULL, NULL);
    gboolean done = begin(edition, error) && fl_stage_places(edition, error) &&
                    conclude(edition, touched, error) && fl_stage_trials(edition, error) &&
                    fl_passes_thin(edition, touched, error);

    fl_cache_trim(edition->cache);
    fl_store_release_memory(edition->store);
    if (!done)
        g_prefix_error(error, "cannot classify: ");
    return done;
}
