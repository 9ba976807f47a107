#include "daemon/pipeline/project.h"

#include "schema/builds.h"
#include "schema/findings.h"
#include "schema/logs.h"
#include "schema/tracks.h"

/* Entries kept between passes. A CMake cache can hold thousands of settings. */
#define SETTINGS_KEPT 64
#define CASES_KEPT 100000

/* For fewer, filling a twin's caches takes longer than it saves. */
#define READS_WORTH_A_THREAD 32

FlProject *
fl_project_new(FlStore *store, gint64 id, GCancellable *cancellable)
{
    FlProject *self = g_new0(FlProject, 1);

    self->store = store;
    self->id = id;
    self->cancellable = cancellable;
    self->repos = fl_repos_new(store, id, cancellable);
    self->configurations =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)fl_configuration_free);
    self->settings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    self->cases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->case_runs = json_array();
    return self;
}

void
fl_project_free(FlProject *self)
{
    if (self->twin != NULL) {
        fl_store_free(self->twin->store);
        fl_project_free(self->twin);
    }
    fl_repos_free(self->repos);
    g_hash_table_unref(self->configurations);
    g_hash_table_unref(self->settings);
    g_hash_table_unref(self->cases);
    json_decref(self->case_runs);
    g_free(self);
}

const FlConfiguration *
fl_project_get_configuration(FlProject *self, gint64 id)
{
    FlConfiguration *configuration =
        g_hash_table_lookup(self->configurations, GSIZE_TO_POINTER(id));

    if (configuration == NULL) {
        configuration = fl_store_dup_configuration(self->store, id);
        g_hash_table_insert(self->configurations, GSIZE_TO_POINTER(id), configuration);
    }
    return configuration;
}

void
fl_project_forget_configuration(FlProject *self, gint64 id)
{
    for (; self != NULL; self = self->twin)
        g_hash_table_remove(self->configurations, GSIZE_TO_POINTER(id));
}

const GPtrArray *
fl_project_get_settings(FlProject *self, gint64 id)
{
    GPtrArray *settings = g_hash_table_lookup(self->settings, GSIZE_TO_POINTER(id));

    if (settings == NULL) {
        settings = fl_store_list_settings(self->store, id);
        g_hash_table_insert(self->settings, GSIZE_TO_POINTER(id), settings);
    }
    return settings;
}

FlCaseStatus
fl_project_get_case_status(FlProject *self, gint64 build, gint64 test, const char *name)
{
    gint64 id = fl_store_find_failure_log(self->store, build, test);
    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT " %s", id, name);
    gpointer known = NULL;

    if (g_hash_table_lookup_extended(self->cases, key, NULL, &known))
        return (FlCaseStatus)GPOINTER_TO_INT(known);

    g_autoptr(GBytes) log = fl_store_dup_log(self->store, id);
    FlCaseStatus status = log != NULL ? fl_log_get_case_status(log, name) : FL_CASE_UNKNOWN;

    g_hash_table_insert(self->cases, g_steal_pointer(&key), GINT_TO_POINTER(status));
    return status;
}

typedef struct {
    FlProject *project;
    FlReadFunc func;
    gpointer data;
    int count;
    int next;
} Reads;

/* Returns a GError, or NULL. */
static gpointer
read_share(Reads *reads, FlProject *reader)
{
    GError *error = NULL;

    fl_store_begin_read(reader->store);
    for (int index = 0; !g_cancellable_is_cancelled(reader->cancellable) &&
                        (index = g_atomic_int_add(&reads->next, 1)) < reads->count;)
        reads->func(reader, (guint)index, reads->data);
    fl_project_commit(reader, &error);
    return error;
}

static gpointer
read_in_twin(gpointer data)
{
    Reads *reads = data;

    fl_repos_reload(reads->project->twin->repos, FALSE);
    return read_share(reads, reads->project->twin);
}

static gboolean
make_twin(FlProject *self, GError **error)
{
    FlStore *store = fl_store_new(fl_store_get_path(self->store), FALSE, error);

    if (store == NULL)
        return FALSE;
    fl_store_enlarge_cache(store);
    self->twin = fl_project_new(store, self->id, self->cancellable);
    return TRUE;
}

gboolean
fl_project_read_each(FlProject *self, guint count, FlReadFunc func, gpointer data, GError **error)
{
    Reads reads = {self, func, data, (int)count};
    gboolean shared = count >= READS_WORTH_A_THREAD;

    if (shared && self->twin == NULL && !make_twin(self, error))
        return FALSE;

    GThread *thread = shared ? g_thread_new("classify", read_in_twin, &reads) : NULL;
    g_autoptr(GError) ours = read_share(&reads, self);
    g_autoptr(GError) theirs = shared ? g_thread_join(thread) : NULL;

    if (shared) {
        json_array_extend(self->case_runs, self->twin->case_runs);
        json_array_clear(self->twin->case_runs);
    }
    if (ours == NULL && theirs == NULL)
        return TRUE;
    g_propagate_error(error, g_error_copy(ours ?: theirs));
    return FALSE;
}

void
fl_project_end_pass(FlProject *self)
{
    for (; self != NULL; self = self->twin) {
        if (g_hash_table_size(self->settings) > SETTINGS_KEPT)
            g_hash_table_remove_all(self->settings);
        if (g_hash_table_size(self->cases) > CASES_KEPT)
            g_hash_table_remove_all(self->cases);
    }
}

gboolean
fl_project_commit(FlProject *self, GError **error)
{
    /* After a cancellation git's answers are missing, and must not be stored as if they were. */
    if (!g_cancellable_set_error_if_cancelled(self->cancellable, error))
        return fl_store_commit(self->store, error);
    fl_store_rollback(self->store);
    return FALSE;
}
