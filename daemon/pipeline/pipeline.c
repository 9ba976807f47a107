#include "daemon/pipeline/pipeline.h"

#include <string.h>

#include "daemon/lock.h"
#include "daemon/pipeline/stages.h"
#include "schema/builds.h"
#include "schema/projects.h"
#include "schema/signatures.h"
#include "schema/tasks.h"

struct FlPipeline {
    FlStore *store;
    FlRulebook *rulebook;
    GCancellable *cancellable;
    GHashTable *projects; /* an id to its FlProject */
    char *last_pass;      /* its mark; another one means that another process has been at work */
};

FlPipeline *
fl_pipeline_new(const char *database, FlRulebook *rulebook, GCancellable *cancellable,
                GError **error)
{
    FlStore *store = fl_store_new(database, FALSE, error);

    if (store == NULL)
        return NULL;

    FlPipeline *self = g_new0(FlPipeline, 1);

    fl_store_set_durable(store, FALSE);
    fl_store_tune_for_passes(store);
    self->store = store;
    self->rulebook = rulebook;
    self->cancellable = cancellable;
    self->projects = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)fl_project_free);
    return self;
}

void
fl_pipeline_free(FlPipeline *self)
{
    g_hash_table_unref(self->projects);
    fl_store_free(self->store);
    g_free(self->last_pass);
    g_free(self);
}

/* Turns the requests to reclassify into work on builds. The rules are refreshed afterwards, so they
 * are at least as new as any request. */
static gboolean
start_reclassifying(FlStore *store, gint64 project, GError **error)
{
    g_autoptr(GArray) tasks = fl_store_list_tasks(store, FL_TASK_RECLASSIFY, project);

    if (tasks->len == 0)
        return TRUE;
    fl_store_begin(store);
    fl_store_reread_builds(store, project);
    fl_store_mark_project(store, project);
    fl_store_add_task(store, FL_TASK_REVISIONS, project, 0);
    fl_store_add_task(store, FL_TASK_REGROUP, project, 0);
    fl_store_end_tasks(store, tasks);
    return fl_store_commit(store, error);
}

static gboolean
run_project(FlPipeline *self, gint64 id, GError **error)
{
    FlProject *project = g_hash_table_lookup(self->projects, GSIZE_TO_POINTER(id));

    if (project == NULL) {
        project = fl_project_new(self->store, id, self->cancellable);
        g_hash_table_insert(self->projects, GSIZE_TO_POINTER(id), project);
    }
    if (!start_reclassifying(self->store, id, error) ||
        !fl_rulebook_refresh(self->rulebook, self->store, error))
        return FALSE;

    const FlRules *rules = fl_rulebook_hold(self->rulebook);
    gboolean done = fl_stage_builds(project, rules, error) && fl_stage_timelines(project, error) &&
                    fl_stage_causes(project, error);

    fl_rulebook_release(self->rulebook, rules);
    fl_project_end_pass(project);
    return done;
}

static gboolean
begin_pass(FlPipeline *self, GError **error)
{
    g_autofree char *stored = fl_store_dup_mark(self->store, "pass");

    if (g_strcmp0(stored, self->last_pass) != 0)
        g_hash_table_remove_all(self->projects);
    g_free(self->last_pass);
    self->last_pass = g_uuid_string_random();
    fl_store_begin(self->store);
    fl_store_set_mark(self->store, "pass", self->last_pass);
    return fl_store_commit(self->store, error);
}

gboolean
fl_pipeline_run(FlPipeline *self, GError **error)
{
    g_autoptr(FlLock) lock = fl_lock_wait(self->store, "classify", self->cancellable, error);

    if (lock == NULL || !fl_rulebook_adopt(self->rulebook, self->store, error))
        return FALSE;

    g_autoptr(GArray) projects = fl_store_list_waiting_projects(self->store);
    g_autoptr(GError) first_error = NULL;

    if (projects->len > 0 && !begin_pass(self, error))
        return FALSE;
    /* A project that fails does not hold up the others. */
    for (guint i = 0; i < projects->len; i++) {
        gint64 id = g_array_index(projects, gint64, i);

        if (!run_project(self, id, first_error == NULL ? &first_error : NULL)) {
            fl_store_rollback(self->store);
            g_hash_table_remove(self->projects, GSIZE_TO_POINTER(id));
        }
    }
    if (first_error == NULL)
        return fl_store_check(self->store, error);
    g_propagate_prefixed_error(error, g_steal_pointer(&first_error), "cannot classify: ");
    return FALSE;
}

gboolean
fl_classify(const char *database, GError **error)
{
    g_autoptr(FlRulebook) rulebook = fl_rulebook_new();
    g_autoptr(FlPipeline) pipeline = fl_pipeline_new(database, rulebook, NULL, error);

    return pipeline != NULL && fl_pipeline_run(pipeline, error);
}

char *
fl_dup_mirrors_folder(FlStore *store)
{
    return g_strconcat(fl_store_get_path(store), ".mirrors", NULL);
}
