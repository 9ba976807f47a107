#include "daemon/pipeline/rebuild.h"

#include "daemon/pipeline/pass.h"
#include "schema/conclusions/editions.h"
#include "schema/conclusions/tasks.h"
#include "schema/facts/retention.h"

/* New builds wait for its last pass. So it first catches up until that has few builds to take in,
 * or until it is plain that they come too fast for that. */
#define FEW_BUILDS 10
#define CATCH_UP_PASSES 5

typedef struct {
    FlStore *store;
    gint64 project;
    FlRulebook *rulebook;
    GCancellable *cancellable;
} Rebuild;

static gboolean
begin(const Rebuild *self, GError **error)
{
    if (fl_store_find_rebuild_request(self->store, self->project) == 0)
        return TRUE;
    /* So that the rules need no compiling within the transaction. */
    if (!fl_rulebook_refresh(self->rulebook, self->store, error))
        return FALSE;
    fl_store_begin(self->store);
    fl_store_begin_edition(self->store, self->project);
    return fl_edition_set_recipe(self->store, self->project, self->rulebook, error) &&
           fl_store_commit(self->store, error);
}

static gboolean
catch_up(FlEdition *edition, GError **error)
{
    for (guint i = 0; i < CATCH_UP_PASSES; i++) {
        if (!fl_pass_run(edition, error))
            return FALSE;

        g_autoptr(GArray) tasks = fl_store_list_tasks(edition->store, FL_TASK_BUILD);

        if (tasks->len <= FEW_BUILDS)
            break;
    }
    return TRUE;
}

/* With the live edition locked, the last pass takes in all that it has, and so no reader goes back.
 */
static gboolean
switch_in(FlEdition *edition, GError **error)
{
    g_autoptr(FlLock) lock =
        fl_pass_lock(edition->store, edition->project, edition->cancellable, error);

    if (lock == NULL)
        return FALSE;
    /* The live edition may have issued ids, and people may have given verdicts. */
    fl_store_add_own_task(edition->store, FL_TASK_REGROUP, 0, FALSE);
    if (!fl_pass_run(edition, error))
        return FALSE;
    fl_store_begin(edition->store);
    if (fl_store_find_rebuild_request(edition->store, edition->project) == 0)
        fl_store_switch_editions(edition->store, edition->project);
    return fl_edition_commit(edition, error);
}

static gboolean
drop_retired(const Rebuild *self, GError **error)
{
    for (gboolean more = TRUE; more;) {
        fl_store_begin(self->store);
        more = fl_store_drop_retired(self->store, self->project) || fl_store_shrink(self->store);
        if (!fl_store_commit(self->store, error) ||
            g_cancellable_set_error_if_cancelled(self->cancellable, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
attempt(const Rebuild *self, GError **error)
{
    if (!begin(self, error))
        return FALSE;
    if (fl_store_use_next_edition(self->store, self->project) == 0)
        return fl_store_check(self->store, error);

    g_autoptr(FlEdition) edition =
        fl_edition_new(self->store, self->project, FALSE, self->rulebook, self->cancellable, error);

    return edition != NULL && catch_up(edition, error) && switch_in(edition, error);
}

gboolean
fl_rebuild(const char *database, gint64 project, FlRulebook *rulebook, gboolean wait,
           GCancellable *cancellable, GError **error)
{
    g_autoptr(FlStore) store = fl_pass_open_store(database, error);
    g_autofree char *name = g_strdup_printf("rebuild-%" G_GINT64_FORMAT, project);
    g_autoptr(GError) problem = NULL;

    if (store == NULL)
        return FALSE;

    g_autoptr(FlLock) lock = wait ? fl_lock_wait(store, name, cancellable, &problem)
                                  : fl_lock_try(store, name, &problem);
    Rebuild self = {store, project, rulebook, cancellable};

    /* It starts again whenever the rules change under it. */
    while (lock != NULL && !attempt(&self, &problem) &&
           g_error_matches(problem, G_IO_ERROR, G_IO_ERROR_CANCELLED) &&
           !g_cancellable_is_cancelled(cancellable))
        g_clear_error(&problem);
    if (problem == NULL)
        return drop_retired(&self, error);
    if (g_error_matches(problem, G_IO_ERROR, G_IO_ERROR_BUSY))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}
