#include "daemon/pipeline/slowdowns/rises.h"

#include <string.h>

#include "classifiers/slowdowns/pool.h"
#include "classifiers/slowdowns/words.h"
#include "schema/conclusions/configurations.h"
#include "schema/conclusions/laps.h"
#include "schema/facts/tests.h"

typedef struct {
    FlStore *store;
    gint64 configuration;
    char *branch;
    GHashTable *builds;
    GHashTable *lap_builds; /* a configuration to those of its laps */
    GArray *unpooled;       /* of FlRise: one of each test and kind that is to be pooled again */
} Update;

static int
compare_rises(gconstpointer left, gconstpointer right)
{
    const FlRise *a = left;
    const FlRise *b = right;
    gint64 order = a->test - b->test ?: a->near_limit - b->near_limit ?: a->first - b->first;

    return (order > 0) - (order < 0);
}

/* Marks the laps of POOLED's configuration from FIRST to LAST. */
static void
mark_laps(const Update *self, const FlPooledRise *pooled, gint64 first, gint64 last,
          FlEffect effect)
{
    gpointer key = GSIZE_TO_POINTER(pooled->configuration);
    GArray *builds = g_hash_table_lookup(self->lap_builds, key);

    if (builds == NULL) {
        builds = fl_store_list_lap_builds(self->store, pooled->configuration);
        g_hash_table_insert(self->lap_builds, key, builds);
    }
    for (gint64 number = first; number <= MIN(last, builds->len); number++) {
        gpointer build = GSIZE_TO_POINTER(g_array_index(builds, gint64, number - 1));

        if (GPOINTER_TO_INT(g_hash_table_lookup(self->builds, build)) < (int)effect)
            g_hash_table_insert(self->builds, build, GINT_TO_POINTER(effect));
    }
}

static void
mark_whole(const Update *self, const FlPooledRise *pooled)
{
    const FlRise *rise = &pooled->rise;

    if (pooled->episode == 0)
        return;
    mark_laps(self, pooled, rise->first, rise->back != 0 ? rise->last : G_MAXINT64,
              FL_EFFECT_FINDINGS);
    mark_laps(self, pooled, rise->first, rise->first, FL_EFFECT_HISTORY);
}

static void
write_rise(const Update *self, const FlPooledRise *pooled)
{
    g_autofree char *test = NULL;
    g_autofree char *package = NULL;

    if (pooled->episode != 0)
        fl_store_describe_test(self->store, pooled->rise.test, &test, &package);

    g_autofree char *fingerprint = fl_rise_dup_fingerprint(pooled, test, self->branch);

    fl_store_set_rise(self->store, pooled, fingerprint);
}

/* Rises come sorted, so those that are pooled together follow each other. */
static void
plan_pooling(const Update *self, const FlRise *rise)
{
    guint count = self->unpooled->len;
    const FlRise *last = count > 0 ? &g_array_index(self->unpooled, FlRise, count - 1) : NULL;

    if (last == NULL || last->test != rise->test || last->near_limit != rise->near_limit)
        g_array_append_vals(self->unpooled, rise, 1);
}

static void
change_rise(const Update *self, const FlPooledRise *old, const FlRise *rise)
{
    const FlRise *was = &old->rise;
    FlPooledRise now = *old;

    if (memcmp(was, rise, sizeof *rise) == 0)
        return;
    now.rise = *rise;
    write_rise(self, &now);
    if (!fl_pool_is_alike(was, rise))
        plan_pooling(self, rise);
    if (was->good != rise->good || was->usual != rise->usual || was->limit != rise->limit ||
        was->limit_source != rise->limit_source ||
        memcmp(&was->likeliest, &rise->likeliest, sizeof rise->likeliest) != 0) {
        mark_whole(self, old);
        mark_whole(self, &now);
    } else if (old->episode != 0 &&
               (was->back != rise->back || (rise->back != 0 && was->last != rise->last))) {
        mark_laps(self, old, MIN(was->last, rise->last) + 1, G_MAXINT64, FL_EFFECT_HISTORY);
    }
}

/* Both are sorted. */
static void
replace_rises(const Update *self, const GArray *before, const GArray *rises)
{
    for (guint i = 0, j = 0; i < before->len || j < rises->len;) {
        const FlPooledRise *old = i < before->len ? &g_array_index(before, FlPooledRise, i) : NULL;
        const FlRise *rise = j < rises->len ? &g_array_index(rises, FlRise, j) : NULL;

        if (old != NULL && (rise == NULL || compare_rises(&old->rise, rise) < 0)) {
            fl_store_drop_rise(self->store, old);
            mark_whole(self, old);
            plan_pooling(self, &old->rise);
            i++;
        } else if (old != NULL && compare_rises(&old->rise, rise) == 0) {
            change_rise(self, old, rise);
            i++;
            j++;
        } else if (rise != NULL) {
            write_rise(self, &(FlPooledRise){self->configuration, *rise});
            plan_pooling(self, rise);
            j++;
        }
    }
}

static void
pool(const Update *self, const FlRise *like)
{
    g_autoptr(GArray) before = fl_store_list_like_rises(self->store, self->configuration, like);
    g_autoptr(GArray) rises = g_array_copy(before);

    fl_pool_rises(rises);
    for (guint i = 0; i < rises->len; i++) {
        const FlPooledRise *old = &g_array_index(before, FlPooledRise, i);
        const FlPooledRise *now = &g_array_index(rises, FlPooledRise, i);

        if (memcmp(old, now, sizeof *now) == 0)
            continue;
        write_rise(self, now);
        mark_whole(self, old);
        mark_whole(self, now);
    }
}

void
fl_rises_update(FlStore *store, gint64 configuration, FlReplay *replay, GHashTable *builds)
{
    g_autoptr(GArray) before = fl_store_list_rises(store, configuration, replay->first);
    g_autofree char *branch = fl_store_dup_configuration_branch(store, configuration);
    g_autoptr(GHashTable) lap_builds =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) unpooled = g_array_new(FALSE, FALSE, sizeof(FlRise));
    const Update self = {store, configuration, branch, builds, lap_builds, unpooled};

    g_array_sort(replay->rises, compare_rises);
    replace_rises(&self, before, replay->rises);
    for (guint i = 0; i < unpooled->len; i++)
        pool(&self, &g_array_index(unpooled, FlRise, i));
}
