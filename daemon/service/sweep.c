#include "daemon/service/sweep.h"

#include "schema/facts/digests.h"
#include "schema/facts/results.h"
#include "schema/facts/retention.h"

/* Nothing leads from a digest to its passes, so all of those are read for each so many digests.
 * This bounds memory. */
#define ROUND_DIGESTS 1000000
/* One transaction's worth. */
#define BATCH_DIGESTS 500

typedef struct {
    FlStore *store;
    GCancellable *cancellable;
    GHashTable *doubtful; /* the digests that nothing has been found to need */
    gint64 open_part; /* the parts from this id on may have gained passes since they were read */
} Sweep;

static void
spare(Sweep *self, GHashTable *used)
{
    GHashTableIter iter;
    gpointer digest = NULL;

    for (g_hash_table_iter_init(&iter, used); g_hash_table_iter_next(&iter, &digest, NULL);)
        g_hash_table_remove(self->doubtful, digest);
}

static void
read_open_parts(Sweep *self)
{
    gint64 first = self->open_part;

    self->open_part = fl_store_get_first_open_part(self->store);

    g_autoptr(GArray) parts = fl_store_list_unpruned_parts(self->store, first);

    for (guint i = 0; i < parts->len && !g_cancellable_is_cancelled(self->cancellable); i++) {
        g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);

        fl_store_collect_digests(self->store, g_array_index(parts, gint64, i), used);
        spare(self, used);
    }
}

static gboolean
sweep(Sweep *self, const GArray *digests, GError **error)
{
    /* In this order, a build that another process prunes meanwhile is not missed. */
    read_open_parts(self);
    fl_store_remove_baseline_digests(self->store, self->doubtful);
    for (guint next = 0; next < digests->len && g_hash_table_size(self->doubtful) > 0;) {
        fl_store_begin(self->store);
        read_open_parts(self);
        if (g_cancellable_set_error_if_cancelled(self->cancellable, error)) {
            fl_store_rollback(self->store);
            return FALSE;
        }
        for (guint dropped = 0; next < digests->len && dropped < BATCH_DIGESTS; next++) {
            gint64 digest = g_array_index(digests, gint64, next);

            if (g_hash_table_remove(self->doubtful, GSIZE_TO_POINTER(digest))) {
                fl_store_drop_digest_lines(self->store, (guint32)digest);
                dropped++;
            }
        }
        if (!fl_store_commit(self->store, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
fl_sweep_digests(FlStore *store, GCancellable *cancellable, GError **error)
{
    for (gint64 last = 0;;) {
        g_autoptr(GArray) digests = fl_store_list_digests_with_lines(store, last, ROUND_DIGESTS);
        g_autoptr(GHashTable) doubtful = g_hash_table_new(NULL, NULL);

        if (digests->len == 0)
            return fl_store_check(store, error);
        for (guint i = 0; i < digests->len; i++) {
            last = g_array_index(digests, gint64, i);
            g_hash_table_add(doubtful, GSIZE_TO_POINTER(last));
        }
        if (!sweep(&(Sweep){store, cancellable, doubtful}, digests, error))
            return FALSE;
    }
}
