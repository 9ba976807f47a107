#include "daemon/staging.h"

#include <string.h>

#include "schema/results.h"

/* One transaction's worth. */
#define BATCH_RESULTS 5000
#define BATCH_BYTES ((gsize)4 << 20)

/* A result, ready to be written. */
typedef struct {
    FlResult result;  /* its output is a passing log to keep, or NULL */
    FlPackedLog *log; /* of a failure */
} Entry;

/* The results that wait for the next transaction. */
typedef struct {
    const FlStaging *to;
    GArray *entries;
    GStringChunk *strings;
    gsize bytes;
    guint ordinal; /* of the first, within the part */
} Batch;

static gint64
add_test(const FlStaging *self, const FlResult *result)
{
    gboolean plain = fl_status_is_test(result->status) && result->subproject == NULL;
    gint64 test =
        plain ? (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(self->tests, result->name)) : 0;

    if (test != 0)
        return test;
    test = fl_store_add_test(self->store, self->project, result);
    if (plain)
        g_hash_table_insert(self->tests, g_strdup(result->name), GSIZE_TO_POINTER(test));
    return test;
}

static gboolean
flush(Batch *batch, GError **error)
{
    FlStore *store = batch->to->store;

    if (batch->entries->len == 0)
        return TRUE;

    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(FlAttempt));

    fl_store_begin(store);
    for (guint i = 0; i < batch->entries->len; i++) {
        const Entry *entry = &g_array_index(batch->entries, Entry, i);
        gint64 test = add_test(batch->to, &entry->result);
        FlAttempt attempt = {test, entry->result.status,
                             fl_millis_from_seconds(entry->result.seconds)};

        if (test != 0)
            g_array_append_val(attempts, attempt);
        if (entry->log != NULL)
            fl_store_add_failure(store, batch->to->part, batch->ordinal + i, test, &entry->result,
                                 entry->log);
        if (entry->result.output != NULL)
            fl_store_add_passing_log(store, batch->to->configuration, test, batch->to->build,
                                     batch->to->time, &entry->result);
    }
    fl_store_add_attempts(store, batch->to->part, batch->ordinal, attempts);
    batch->ordinal += batch->entries->len;
    g_array_set_size(batch->entries, 0);
    g_string_chunk_clear(batch->strings);
    batch->bytes = 0;
    if (fl_store_commit(store, error))
        return TRUE;
    g_prefix_error(error, "cannot write to the database: ");
    return FALSE;
}

static const char *
keep(Batch *batch, const char *text)
{
    return text != NULL ? g_string_chunk_insert(batch->strings, text) : NULL;
}

static void
prepare_failure(Batch *batch, const FlResult *result, Entry *entry)
{
    g_autoptr(GBytes) output = g_bytes_new_static(result->output, result->output_size);

    entry->log = fl_packed_log_new(output);
    entry->result.detail = keep(batch, result->detail);
    entry->result.command = keep(batch, result->command);
    entry->result.directory = keep(batch, result->directory);
    entry->result.url = keep(batch, result->url);
    batch->bytes += g_bytes_get_size(entry->log->zstd) + strlen(result->command ?: "");
}

static void
prepare_pass(Batch *batch, const FlResult *result, Entry *entry)
{
    entry->result.packed = result->packed;
    entry->result.output_size = result->output_size;
    entry->result.output =
        g_string_chunk_insert_len(batch->strings, result->output, (gssize)result->output_size);
    batch->bytes += result->output_size;
}

static gboolean
wants_output(const char *test, FlStatus status, gpointer data)
{
    GHashTable *newer_passes = ((const Batch *)data)->to->newer_passes;

    return status == FL_STATUS_PASSED && newer_passes != NULL &&
           !g_hash_table_contains(newer_passes, test);
}

static gboolean
add_result(const FlResult *result, gpointer data, GError **error)
{
    Batch *batch = data;
    Entry entry = {{
        .name = keep(batch, result->name),
        .status = result->status,
        .seconds = result->seconds,
        .subproject = keep(batch, result->subproject),
    }};

    if (fl_status_is_failure(result->status))
        prepare_failure(batch, result, &entry);
    else if (result->output_size > 0)
        prepare_pass(batch, result, &entry);
    g_array_append_val(batch->entries, entry);
    return (batch->entries->len < BATCH_RESULTS && batch->bytes < BATCH_BYTES) ||
           flush(batch, error);
}

static void
clear_entry(gpointer data)
{
    g_clear_pointer(&((Entry *)data)->log, fl_packed_log_free);
}

gboolean
fl_staging_write(const FlStaging *self, FlPart *part, GError **error)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1U << 16);
    Batch batch = {self, entries, strings};

    g_array_set_clear_func(entries, clear_entry);
    return fl_redact_foreach_result(self->redactor, part, wants_output, add_result, &batch,
                                    error) &&
           flush(&batch, error);
}
