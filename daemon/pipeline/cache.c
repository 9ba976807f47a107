#include "daemon/pipeline/cache.h"

#include "classifiers/branches/lineage.h"
#include "schema/conclusions/configurations.h"
#include "schema/conclusions/occurrences.h"
#include "schema/facts/digests.h"
#include "schema/facts/settings.h"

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

struct FlCache {
    FlStore *store;
    FlRepos *repos;
    GHashTable *configurations; /* an id to its Known */
    gsize pair_bytes;           /* of the pairs kept with them, roughly */
    GHashTable *failing;        /* a configuration's id to what its last build shows */
    GHashTable *settings;
    GHashTable *digests; /* an id to its list of cases */
    GHashTable *cases;   /* a list and a name to an FlCaseStatus */
    GHashTable *marks;
};

FlCache *
fl_cache_new(FlStore *store, FlRepos *repos)
{
    FlCache *self = g_new0(FlCache, 1);

    self->store = store;
    self->repos = repos;
    self->configurations = g_hash_table_new_full(NULL, NULL, NULL, free_known);
    self->failing = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    self->settings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    self->digests = g_hash_table_new(NULL, NULL);
    self->cases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->marks = g_hash_table_new(NULL, NULL);
    return self;
}

void
fl_cache_free(FlCache *self)
{
    g_hash_table_unref(self->configurations);
    g_hash_table_unref(self->failing);
    g_hash_table_unref(self->settings);
    g_hash_table_unref(self->digests);
    g_hash_table_unref(self->cases);
    g_hash_table_unref(self->marks);
    g_free(self);
}

static Known *
get_known(FlCache *self, gint64 id)
{
    Known *known = g_hash_table_lookup(self->configurations, GSIZE_TO_POINTER(id));

    if (known == NULL) {
        FlProjectRepo *base = fl_repos_find(self->repos, "");

        known = g_new0(Known, 1);
        known->configuration = fl_store_dup_configuration(self->store, id);
        fl_lineage_complete(known->configuration, base != NULL ? base->name : NULL,
                            base != NULL ? fl_repos_get_graph(self->repos, base) : NULL);
        known->pairs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
        g_hash_table_insert(self->configurations, GSIZE_TO_POINTER(id), known);
    }
    return known;
}

const FlConfiguration *
fl_cache_get_configuration(FlCache *self, gint64 id)
{
    return get_known(self, id)->configuration;
}

void
fl_cache_forget_configuration(FlCache *self, gint64 id)
{
    const Known *known = g_hash_table_lookup(self->configurations, GSIZE_TO_POINTER(id));

    self->pair_bytes -= known != NULL ? known->pair_bytes : 0;
    g_hash_table_remove(self->configurations, GSIZE_TO_POINTER(id));
    g_hash_table_remove(self->failing, GSIZE_TO_POINTER(id));
}

const GArray *
fl_cache_get_failing(FlCache *self, const FlRhythm *configuration, gint64 signature)
{
    GHashTable *failing = g_hash_table_lookup(self->failing, GSIZE_TO_POINTER(configuration->id));

    if (failing == NULL) {
        failing = fl_store_dup_failing(self->store, configuration->last_build);
        g_hash_table_insert(self->failing, GSIZE_TO_POINTER(configuration->id), failing);
    }
    return g_hash_table_lookup(failing, GSIZE_TO_POINTER(signature));
}

GPtrArray *
fl_cache_get_pairs(FlCache *self, gint64 configuration, gint64 signature)
{
    return g_hash_table_lookup(get_known(self, configuration)->pairs, GSIZE_TO_POINTER(signature));
}

void
fl_cache_keep_pairs(FlCache *self, gint64 configuration, gint64 signature, GPtrArray *pairs)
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
fl_cache_get_settings(FlCache *self, gint64 id)
{
    GPtrArray *settings = g_hash_table_lookup(self->settings, GSIZE_TO_POINTER(id));

    if (settings == NULL) {
        settings = fl_store_list_settings(self->store, id);
        g_hash_table_insert(self->settings, GSIZE_TO_POINTER(id), settings);
    }
    return settings;
}

guint32
fl_cache_get_digest_cases(FlCache *self, guint32 digest)
{
    gpointer cases = NULL;

    if (digest != 0 &&
        !g_hash_table_lookup_extended(self->digests, GUINT_TO_POINTER(digest), NULL, &cases)) {
        if (g_hash_table_size(self->digests) >= CASES_KEPT)
            g_hash_table_remove_all(self->digests);
        cases = GUINT_TO_POINTER(fl_store_get_digest_cases(self->store, digest));
        g_hash_table_insert(self->digests, GUINT_TO_POINTER(digest), cases);
    }
    return GPOINTER_TO_UINT(cases);
}

FlCaseStatus
fl_cache_get_case_status(FlCache *self, guint32 cases, const char *name)
{
    g_autofree char *key = g_strdup_printf("%u %s", cases, name);
    gpointer status = NULL;

    if (!g_hash_table_lookup_extended(self->cases, key, NULL, &status)) {
        g_autofree char *list = fl_store_dup_cases(self->store, cases);

        if (g_hash_table_size(self->cases) >= CASES_KEPT)
            g_hash_table_remove_all(self->cases);
        status = GINT_TO_POINTER(fl_cases_get_status(list, name));
        g_hash_table_insert(self->cases, g_steal_pointer(&key), status);
    }
    return (FlCaseStatus)GPOINTER_TO_INT(status);
}

GHashTable *
fl_cache_get_marks(FlCache *self)
{
    if (g_hash_table_size(self->marks) >= CASES_KEPT)
        g_hash_table_remove_all(self->marks);
    return self->marks;
}

void
fl_cache_trim(FlCache *self)
{
    /* This makes room of what causes that are over have left behind. */
    if (self->pair_bytes >= PAIR_BYTES_KEPT) {
        g_hash_table_remove_all(self->configurations);
        self->pair_bytes = 0;
    }
    if (g_hash_table_size(self->settings) > SETTINGS_KEPT)
        g_hash_table_remove_all(self->settings);
}
