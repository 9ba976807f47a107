#include "daemon/prune.h"

#include "classifiers/excerpt.h"
#include "schema/retention.h"

static void
clear_use(gpointer data)
{
    g_free(((FlLogUse *)data)->cases);
}

/* The result borrows from ROWS. */
static GArray *
list_uses(const json_t *rows)
{
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(FlLogUse));

    g_array_set_clear_func(uses, clear_use);
    for (gsize i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const json_t *cases = json_object_get(row, "cases");
        FlLogUse use = {fl_json_get_string(row, "test"),
                        (FlStatus)fl_json_get_integer(row, "status"),
                        g_new0(const char *, json_array_size(cases) + 1)};

        for (gsize j = 0; j < json_array_size(cases); j++)
            use.cases[j] = json_string_value(json_array_get(cases, j));
        g_array_append_val(uses, use);
    }
    return uses;
}

static gboolean
prune_log(FlPruning *self, gint64 log, GError **error)
{
    g_autoptr(json_t) rows = fl_store_dup_log_uses(self->store, log);
    g_autoptr(GArray) uses = list_uses(rows);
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
prune_build(FlPruning *self, gint64 build, GError **error)
{
    g_autoptr(GArray) logs = fl_store_list_prunable_logs(self->store, build, self->before);

    for (guint i = 0; i < logs->len; i++) {
        if (g_cancellable_set_error_if_cancelled(self->cancellable, error) ||
            !prune_log(self, g_array_index(logs, gint64, i), error))
            return FALSE;
    }
    self->builds++;
    fl_store_begin(self->store);
    fl_store_prune_build(self->store, build);
    return fl_store_commit(self->store, error);
}

gboolean
fl_prune(FlPruning *self, GError **error)
{
    g_autoptr(GArray) builds = fl_store_list_unpruned_builds(self->store, self->before);

    fl_store_set_durable(self->store, FALSE);
    for (guint i = 0; i < builds->len; i++) {
        if (g_cancellable_set_error_if_cancelled(self->cancellable, error) ||
            !prune_build(self, g_array_index(builds, gint64, i), error))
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
