#include "daemon/service/prune.h"

#include "classifiers/log/excerpt.h"
#include "daemon/pipeline/timelines/passes.h"
#include "schema/conclusions/editions.h"
#include "schema/facts/projects.h"
#include "schema/facts/retention.h"

static void
clear_use(gpointer data)
{
    g_free((char *)((FlLogUse *)data)->test);
}

static void
add_use(const char *test, FlStatus status, gpointer uses)
{
    g_array_append_vals(uses, &(FlLogUse){g_strdup(test), status}, 1);
}

static gboolean
prune_log(FlPruning *self, gint64 log, GError **error)
{
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(FlLogUse));

    g_array_set_clear_func(uses, clear_use);
    fl_store_foreach_log_use(self->store, log, add_use, uses);

    g_autoptr(GBytes) whole = fl_store_dup_log(self->store, log);
    g_autoptr(GBytes) excerpt = whole != NULL ? fl_excerpt_new(self->rules, whole, uses) : NULL;

    if (excerpt == NULL)
        return fl_store_check(self->store, error);
    self->logs++;
    fl_store_begin(self->store);
    fl_store_prune_log(self->store, log, whole, excerpt);
    return fl_store_commit(self->store, error);
}

static gboolean
prune_build(FlPruning *self, gint64 project, gint64 build, GError **error)
{
    g_autoptr(GArray) logs = fl_store_list_prunable_logs(self->store, build, self->before);

    for (guint i = 0; i < logs->len; i++) {
        if (g_cancellable_set_error_if_cancelled(self->cancellable, error) ||
            !prune_log(self, g_array_index(logs, gint64, i), error))
            return FALSE;
    }
    self->builds++;
    fl_store_begin(self->store);
    fl_store_use_live_edition(self->store, project);
    fl_passes_thin_build(self->store, build);
    fl_store_prune_build(self->store, build);
    return fl_store_commit(self->store, error);
}

static gboolean
prune_project(FlPruning *self, gint64 project, GError **error)
{
    fl_store_use_live_edition(self->store, project);

    g_autoptr(GArray) builds = fl_store_list_unpruned_builds(self->store, self->before);

    for (guint i = 0; i < builds->len; i++) {
        if (g_cancellable_set_error_if_cancelled(self->cancellable, error) ||
            !prune_build(self, project, g_array_index(builds, gint64, i), error))
            return FALSE;
    }
    return TRUE;
}

gboolean
fl_prune(FlPruning *self, GError **error)
{
    g_autoptr(GArray) projects = fl_store_list_projects(self->store);

    fl_store_set_durable(self->store, FALSE);
    for (guint i = 0; i < projects->len; i++) {
        if (!prune_project(self, g_array_index(projects, gint64, i), error))
            return FALSE;
    }
    for (gboolean shrunk = TRUE; shrunk && !g_cancellable_is_cancelled(self->cancellable);) {
        fl_store_begin(self->store);
        shrunk = fl_store_shrink(self->store);
        if (!fl_store_commit(self->store, error))
            return FALSE;
    }
    return TRUE;
}
