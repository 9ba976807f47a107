#include "daemon/pipeline/causes/failing.h"

static guint
count_in(FlCache *cache, const FlRhythm *configuration, const GArray *members)
{
    if (members->len == 1) {
        const GArray *failures =
            fl_cache_get_failing(cache, configuration, g_array_index(members, gint64, 0));

        return failures != NULL ? failures->len : 0;
    }

    /* One failure may show several members. */
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < members->len; i++) {
        const GArray *failures =
            fl_cache_get_failing(cache, configuration, g_array_index(members, gint64, i));

        for (guint j = 0; failures != NULL && j < failures->len; j++)
            g_hash_table_add(seen, GSIZE_TO_POINTER(g_array_index(failures, gint64, j)));
    }
    return g_hash_table_size(seen);
}

guint
fl_failing_count(FlCache *cache, const GArray *configurations, const GArray *members)
{
    guint count = 0;

    for (guint i = 0; i < configurations->len; i++) {
        const FlRhythm *configuration = &g_array_index(configurations, FlRhythm, i);

        if (!configuration->stale)
            count += count_in(cache, configuration, members);
    }
    return count;
}
