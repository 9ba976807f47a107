#include "daemon/pipeline/project.h"

#include "schema/builds.h"
#include "schema/findings.h"
#include "schema/logs.h"
#include "schema/tracks.h"

/* Entries kept between passes. A CMake cache can hold thousands of settings. */
#define SETTINGS_KEPT 64
#define CASES_KEPT 100000
#define PAIR_BYTES_KEPT ((gsize)48 << 20)
#define PAIR_OVERHEAD 256

typedef struct {
    FlConfiguration *configuration;
    GHashTable *pairs; /* a signature to its pairs */
    gsize pair_bytes;
} Known;

static void
free_known(gpointer data)
{
    Known *known = data;

    g_hash_table_unref(known->pairs);
    fl_configuration_free(known->configuration);
    g_free(known);
}

FlProject *
fl_project_new(FlStore *store, gint64 id, GCancellable *cancellable)
{
    FlProject *self = g_new0(FlProject, 1);

    self->store = store;
    self->id = id;
    self->cancellable = cancellable;
    self->repos = fl_repos_new(store, id, cancellable);
    self->configurations = g_hash_table_new_full(NULL, NULL, NULL, free_known);
    self->settings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    self->cases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->case_runs = json_array();
    return self;
}

void
fl_project_free(FlProject *self)
{
    fl_repos_free(self->repos);
    g_hash_table_unref(self->configurations);
    g_hash_table_unref(self->settings);
    g_hash_table_unref(self->cases);
    json_decref(self->case_runs);
    g_free(self);
}

static Known *
get_known(FlProject *self, gint64 id)
{
    Known *known = g_hash_table_lookup(self->configurations, GSIZE_TO_POINTER(id));

    if (known == NULL) {
        known = g_new0(Known, 1);
        known->configuration = fl_store_dup_configuration(self->store, id);
        known->pairs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
        g_hash_table_insert(self->configurations, GSIZE_TO_POINTER(id), known);
    }
    return known;
}

const FlConfiguration *
fl_project_get_configuration(FlProject *self, gint64 id)
{
    return get_known(self, id)->configuration;
}

void
fl_project_forget_configuration(FlProject *self, gint64 id)
{
    const Known *known = g_hash_table_lookup(self->configurations, GSIZE_TO_POINTER(id));

    self->pair_bytes -= known != NULL ? known->pair_bytes : 0;
    g_hash_table_remove(self->configurations, GSIZE_TO_POINTER(id));
}

GPtrArray *
fl_project_get_pairs(FlProject *self, gint64 configuration, gint64 signature)
{
    return g_hash_table_lookup(get_known(self, configuration)->pairs, GSIZE_TO_POINTER(signature));
}

void
fl_project_keep_pairs(FlProject *self, gint64 configuration, gint64 signature, GPtrArray *pairs)
{
    Known *known = get_known(self, configuration);
    gsize bytes = PAIR_OVERHEAD;

    if (self->pair_bytes >= PAIR_BYTES_KEPT)
        return;
    for (guint i = 0; i < pairs->len; i++)
        bytes += PAIR_OVERHEAD + ((FlPair *)pairs->pdata[i])->streaks->len * sizeof(FlStreak);
    g_hash_table_insert(known->pairs, GSIZE_TO_POINTER(signature), g_ptr_array_ref(pairs));
    known->pair_bytes += bytes;
    self->pair_bytes += bytes;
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

void
fl_project_end_pass(FlProject *self)
{
    /* This makes room of what causes that are over have left behind. */
    if (self->pair_bytes >= PAIR_BYTES_KEPT) {
        g_hash_table_remove_all(self->configurations);
        self->pair_bytes = 0;
    }
    if (g_hash_table_size(self->settings) > SETTINGS_KEPT)
        g_hash_table_remove_all(self->settings);
    if (g_hash_table_size(self->cases) > CASES_KEPT)
        g_hash_table_remove_all(self->cases);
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
