#include "daemon/pipeline/index.h"

#include "schema/conclusions/search.h"
#include "schema/facts/logs.h"

/* One transaction's worth, which takes some 0.1 s: so many logs, or terms of about this size. */
#define BATCH_LOGS 1000
#define BATCH_BYTES ((gsize)1 << 20)

/* Compacting writes the whole index, so it waits until one part in so many is waste. */
#define WASTE_PARTS 10

typedef struct {
    gint64 log;
    gsize size;
    FlTerms *terms;
} Entry;

static void
clear_entry(gpointer data)
{
    fl_terms_free(((Entry *)data)->terms);
}

/* Of Entry. */
static GArray *
read_batch(FlStore *store, GHashTable *vocabulary, GCancellable *cancellable)
{
    g_autoptr(GArray) logs = fl_store_list_unindexed_logs(store, BATCH_LOGS);
    GArray *batch = g_array_new(FALSE, FALSE, sizeof(Entry));
    gsize bytes = 0;

    g_array_set_clear_func(batch, clear_entry);
    for (guint i = 0;
         i < logs->len && bytes < BATCH_BYTES && !g_cancellable_is_cancelled(cancellable); i++) {
        gint64 log = g_array_index(logs, gint64, i);
        g_autoptr(GBytes) text = fl_store_dup_log(store, log) ?: g_bytes_new_static("", 0);
        Entry entry = {log, fl_store_get_log_size(store, log), fl_terms_new(text, vocabulary)};

        bytes += entry.terms->text->len +
                 (entry.terms->filter != NULL ? g_bytes_get_size(entry.terms->filter) : 0);
        g_array_append_val(batch, entry);
    }
    return batch;
}

gboolean
fl_index_catch_up(FlStore *store, GCancellable *cancellable, GError **error)
{
    for (;;) {
        fl_store_begin_read(store);

        g_autoptr(GHashTable) vocabulary = fl_vocabulary_new();
        g_autoptr(GArray) batch = read_batch(store, vocabulary, cancellable);

        if (!fl_store_commit(store, error) ||
            g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        if (batch->len == 0)
            return TRUE;
        fl_store_begin(store);
        fl_store_add_words(store, vocabulary);
        for (guint i = 0; i < batch->len; i++) {
            const Entry *entry = &g_array_index(batch, Entry, i);

            fl_store_index_log(store, entry->log, entry->size, entry->terms);
        }
        if (!fl_store_commit(store, error))
            return FALSE;
    }
}

static gboolean
forget_words(FlStore *store, GCancellable *cancellable, GError **error)
{
    g_autofree char *next = g_strdup("");

    while (next != NULL) {
        g_autofree char *after = g_steal_pointer(&next);

        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        fl_store_begin(store);
        next = fl_store_forget_words(store, after);
        if (!fl_store_commit(store, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
fl_index_compact(FlStore *store, GCancellable *cancellable, GError **error)
{
    gint64 waste = fl_store_get_index_waste(store);

    if (waste == 0 || waste * WASTE_PARTS < fl_store_get_index_size(store))
        return fl_store_check(store, error);
    for (gboolean first = TRUE, more = TRUE; more; first = FALSE) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        fl_store_begin(store);
        more = fl_store_compact_index(store, first);
        if (!fl_store_commit(store, error))
            return FALSE;
    }
    return forget_words(store, cancellable, error);
}
