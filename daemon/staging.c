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

static const char *
keep_redacted(Batch *batch, const char *text)
{
    g_autofree char *redacted = fl_redactor_dup_string(batch->to->redactor, text);

    return keep(batch, redacted);
}

FlPackedLog *
fl_staging_pack(const FlRedactor *redactor, GBytes *text)
{
    g_autoptr(GBytes) redacted = fl_redactor_apply_bytes(redactor, text);

    return fl_packed_log_new(redacted);
}

static void
prepare_failure(Batch *batch, const FlResult *result, Entry *entry)
{
    g_autoptr(GBytes) output = fl_result_dup_output(result);

    entry->log = fl_staging_pack(batch->to->redactor, output);
    entry->result.detail = keep_redacted(batch, result->detail);
    entry->result.command = keep_redacted(batch, result->command);
    entry->result.directory = keep(batch, result->directory);
    entry->result.url = keep(batch, result->url);
    batch->bytes += g_bytes_get_size(entry->log->zstd) + strlen(result->command ?: "");
}

/* A passing log stays packed as it came, unless it has a secret to hide. */
static void
prepare_pass(Batch *batch, const FlResult *result, Entry *entry)
{
    g_autoptr(GBytes) output = fl_result_dup_output(result);
    gsize size = 0;
    const char *text = g_bytes_get_data(output, &size);
    g_autoptr(GString) redacted = fl_redactor_apply(batch->to->redactor, text ?: "", size);

    entry->result.packed = result->packed && redacted == NULL;
    entry->result.output_size = redacted != NULL ? redacted->len : result->output_size;
    entry->result.output =
        g_string_chunk_insert_len(batch->strings, redacted != NULL ? redacted->str : result->output,
                                  (gssize)entry->result.output_size);
    batch->bytes += entry->result.output_size;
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
    else if (result->status == FL_STATUS_PASSED && result->output_size > 0 &&
             batch->to->newer_passes != NULL &&
             !g_hash_table_contains(batch->to->newer_passes, result->name))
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
    return fl_part_foreach_result(part, add_result, &batch, error) && flush(&batch, error);
}
