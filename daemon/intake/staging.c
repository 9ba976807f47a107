#include "daemon/intake/staging.h"

#include <string.h>

#include "classifiers/builds/names.h"
#include "classifiers/builds/tests.h"
#include "classifiers/log/cases.h"
#include "classifiers/log/digest.h"
#include "collectors/redact-records.h"
#include "daemon/system/lock.h"
#include "schema/facts/abandoned.h"
#include "schema/facts/digests.h"
#include "schema/facts/parts.h"
#include "schema/facts/passes.h"
#include "schema/facts/projects.h"
#include "schema/facts/results.h"
#include "schema/facts/tests.h"

/* One transaction's worth, which takes some 20 ms. */
#define BATCH_BYTES ((gsize)4 << 20)
/* What a row costs beside its text, in those terms. */
#define RESULT_BYTES 400
#define FAILURE_BYTES 1500
#define PART_BYTES 16000

/* Whoever has hidden parts shares this lock, so with it taken alone they are all abandoned. */
#define LOCK "intake"

/* The digest of one or more passes in a batch. */
typedef struct {
    FlDigest *digest;
    guint32 id; /* 0 until it is written */
} Digest;

/* A result or a note, ready to be written. */
typedef struct {
    guint part; /* its place among the parts */
    guint ordinal;
    gboolean is_note;
    FlResult result;    /* without its output; of a note, only its name */
    FlPackedLog *log;   /* of a failure or a note */
    const char *cases;  /* of a failure */
    Digest *digest;     /* of a pass with output */
    FlPassTexts *texts; /* of the last pass of a group: the output of them all */
} Entry;

struct FlStaging {
    FlStore *store;
    const char *project;
    FlRedactor *redactor;
    FlLock *lock;
    GArray *parts;
    GStringChunk *packages;
    GHashTable *tests; /* a name to its id, for tests that there is nothing more to tell of */
    /* The batch. */
    GArray *entries;
    GStringChunk *strings;
    GHashTable *digests; /* a set of Digest */
    gsize bytes;
    /* The part that is being read. */
    guint ordinal;
    FlPassTexts *texts;
    guint last_pass; /* the entry of the last log in TEXTS */
};

static void
clear_part(gpointer data)
{
    FlStagedPart *staged = data;

    fl_part_free(staged->part);
    g_free(staged->hash);
    g_array_unref(staged->tests);
    g_clear_pointer(&staged->warnings, fl_packed_warnings_free);
}

static void
clear_entry(gpointer data)
{
    g_clear_pointer(&((Entry *)data)->log, fl_packed_log_free);
    g_clear_pointer(&((Entry *)data)->texts, fl_pass_texts_free);
}

static guint
hash_digest(gconstpointer data)
{
    guint hash = 0;

    memcpy(&hash, ((const Digest *)data)->digest->hash, sizeof hash);
    return hash;
}

static gboolean
are_digests_equal(gconstpointer a, gconstpointer b)
{
    const FlDigest *first = ((const Digest *)a)->digest;

    return memcmp(first->hash, ((const Digest *)b)->digest->hash, sizeof first->hash) == 0;
}

static void
free_digest(gpointer data)
{
    fl_digest_free(((Digest *)data)->digest);
    g_free(data);
}

FlStaging *
fl_staging_new(FlStore *store, const char *project, FlRedactor *redactor)
{
    FlStaging staging = {
        store,
        project,
        redactor,
        .parts = g_array_new(FALSE, FALSE, sizeof(FlStagedPart)),
        .packages = g_string_chunk_new(256),
        .tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
        .strings = g_string_chunk_new(1U << 16),
        .digests = g_hash_table_new_full(hash_digest, are_digests_equal, free_digest, NULL),
    };

    g_array_set_clear_func(staging.parts, clear_part);
    g_array_set_clear_func(staging.entries, clear_entry);
    return g_memdup2(&staging, sizeof staging);
}

void
fl_staging_free(FlStaging *self)
{
    if (self->lock != NULL) {
        fl_lock_free(self->lock);
        /* If it cannot be done now, the next start or the daemon's housekeeping does it. */
        fl_staging_clean_up(self->store, NULL);
    }
    g_array_unref(self->parts);
    g_string_chunk_free(self->packages);
    g_hash_table_unref(self->tests);
    g_array_unref(self->entries);
    g_string_chunk_free(self->strings);
    g_hash_table_unref(self->digests);
    g_clear_pointer(&self->texts, fl_pass_texts_free);
    g_free(self);
}

gboolean
fl_staging_clean_up(FlStore *store, GError **error)
{
    g_autoptr(FlLock) lock =
        fl_store_has_hidden_parts(store) ? fl_lock_try(store, LOCK, NULL) : NULL;

    if (lock == NULL)
        return fl_store_check(store, error);
    fl_store_begin(store);
    fl_store_drop_hidden_parts(store);
    return fl_store_commit(store, error);
}

static gint64
write_test(FlStaging *self, gint64 project, FlStagedPart *staged, const FlResult *result)
{
    if (!fl_status_is_test(result->status))
        return 0;

    FlNamedTest test = {(gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(self->tests, result->name))};
    gboolean provisional = FALSE;

    if (test.id == 0) {
        g_autofree char *package = fl_names_dup_package(result->name);

        test.id = fl_store_add_test(self->store, project, result->name, package, &provisional);
        g_hash_table_insert(self->tests, g_strdup(result->name), GSIZE_TO_POINTER(test.id));
    }
    if (result->subproject != NULL)
        test.subproject = g_string_chunk_insert_const(self->packages, result->subproject);
    if (result->labels != NULL)
        test.labels = g_string_chunk_insert_const(self->packages, result->labels);
    if (provisional || test.subproject != NULL || test.labels != NULL)
        g_array_append_val(staged->tests, test);
    return test.id;
}

/* Writes the entries from *NEXT on that are of STAGED, the part at PLACE. */
static void
write_entries(FlStaging *self, gint64 project, FlStagedPart *staged, guint place, guint *next)
{
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(FlAttempt));
    g_autoptr(GArray) passes = g_array_new(FALSE, FALSE, sizeof(gint64));
    guint first = 0;

    for (; *next < self->entries->len; ++*next) {
        const Entry *entry = &g_array_index(self->entries, Entry, *next);

        if (entry->part != place)
            break;
        if (entry->is_note) {
            fl_store_add_note(self->store, staged->id, entry->ordinal, entry->result.name,
                              entry->log);
            continue;
        }

        FlAttempt attempt = {write_test(self, project, staged, &entry->result),
                             entry->result.status, fl_millis_from_seconds(entry->result.seconds)};

        if (entry->log != NULL)
            fl_store_add_failure(self->store, staged->id, entry->ordinal, attempt.test,
                                 &entry->result, entry->log,
                                 fl_store_add_cases(self->store, entry->cases));
        if (entry->digest != NULL) {
            if (entry->digest->id == 0)
                entry->digest->id = fl_store_add_digest(self->store, entry->digest->digest);
            if (entry->digest->digest->cut)
                fl_store_mark_cut_passes(self->store, staged->id);
            attempt.digest = entry->digest->id;
            g_array_append_val(passes, attempt.test);
        }
        if (entry->texts != NULL) {
            fl_store_add_pass_texts(self->store, staged->id, passes, entry->texts);
            g_array_set_size(passes, 0);
        }
        first = attempts->len == 0 ? entry->ordinal : first;
        if (attempt.test != 0)
            g_array_append_val(attempts, attempt);
    }
    fl_store_add_attempts(self->store, staged->id, first, attempts);
}

const GArray *
fl_staging_write(FlStaging *self)
{
    gint64 project = fl_store_reserve_project(self->store, self->project);
    guint next = 0;

    for (guint i = 0; i < self->parts->len; i++) {
        FlStagedPart *staged = &g_array_index(self->parts, FlStagedPart, i);

        if (staged->id == 0)
            staged->id = fl_store_open_part(self->store, staged->part, staged->hash);
        write_entries(self, project, staged, i, &next);
    }
    g_array_set_size(self->entries, 0);
    g_string_chunk_clear(self->strings);
    g_hash_table_remove_all(self->digests);
    self->bytes = 0;
    return self->parts;
}

static void
end_group(FlStaging *self)
{
    if (self->texts == NULL)
        return;
    fl_pass_texts_seal(self->texts);
    g_array_index(self->entries, Entry, self->last_pass).texts = g_steal_pointer(&self->texts);
}

/* Nothing here waits for the disk: publishing does. */
static gboolean
make_room(FlStaging *self, GError **error)
{
    if (self->bytes < BATCH_BYTES)
        return TRUE;
    end_group(self);
    self->lock = self->lock ?: fl_lock_share(self->store, LOCK, error);
    if (self->lock == NULL)
        return FALSE;
    fl_store_set_durable(self->store, FALSE);
    fl_store_begin(self->store);
    fl_staging_write(self);

    gboolean written = fl_store_commit(self->store, error);

    fl_store_set_durable(self->store, TRUE);
    if (!written)
        g_prefix_error(error, "cannot write to the database: ");
    return written;
}

static const char *
keep(FlStaging *self, const char *text)
{
    if (text == NULL)
        return NULL;
    self->bytes += strlen(text);
    return g_string_chunk_insert(self->strings, text);
}

static FlPackedLog *
pack(FlStaging *self, GBytes *text)
{
    FlPackedLog *log = fl_packed_log_new(text);

    self->bytes += FAILURE_BYTES + g_bytes_get_size(log->zstd);
    return log;
}

static void
prepare_failure(FlStaging *self, const FlResult *result, GBytes *output, Entry *entry)
{
    g_autofree char *cases = fl_cases_dup_list(output);

    entry->log = pack(self, output);
    entry->cases = keep(self, cases);
    entry->result.detail = keep(self, result->detail);
    entry->result.command = keep(self, result->command);
    entry->result.directory = keep(self, result->directory);
    entry->result.url = keep(self, result->url);
}

/* Returns whether its group has room for another. */
static gboolean
prepare_pass(FlStaging *self, const FlResult *result, GBytes *output, Entry *entry)
{
    Digest digest = {fl_digest_new(output)};

    entry->digest = g_hash_table_lookup(self->digests, &digest);
    if (entry->digest != NULL) {
        fl_digest_free(digest.digest);
    } else {
        entry->digest = g_memdup2(&digest, sizeof digest);
        g_hash_table_add(self->digests, entry->digest);
        self->bytes += digest.digest->lines->len + strlen(digest.digest->cases ?: "");
    }
    self->bytes += result->output_size / 4; /* about what it compresses to */
    self->last_pass = self->entries->len;
    self->texts = self->texts ?: fl_pass_texts_new();
    return fl_pass_texts_add(self->texts, result->output, result->output_size);
}

static gboolean
add_result(const FlResult *result, gpointer data, GError **error)
{
    FlStaging *self = data;
    g_autoptr(GBytes) output = g_bytes_new_static(result->output, result->output_size);
    g_autofree char *steady = fl_test_dup_steady_name(result->name);
    Entry entry = {self->parts->len - 1, self->ordinal++,
                   .result = {.name = keep(self, steady ?: result->name),
                              .status = result->status,
                              .seconds = result->seconds,
                              .subproject = keep(self, result->subproject),
                              .labels = keep(self, result->labels)}};
    gboolean room = TRUE;

    if (fl_status_is_failure(result->status))
        prepare_failure(self, result, output, &entry);
    else if (result->output_size > 0)
        room = prepare_pass(self, result, output, &entry);
    g_array_append_val(self->entries, entry);
    if (!room)
        end_group(self);
    self->bytes += RESULT_BYTES;
    return make_room(self, error);
}

static gboolean
add_contents(FlStaging *self, FlPart *part, GError **error)
{
    for (guint i = 0; i < part->notes->len; i++) {
        const FlNote *note = part->notes->pdata[i];
        g_autoptr(GBytes) text = g_bytes_new_static(note->text, strlen(note->text));
        Entry entry = {self->parts->len - 1, i, TRUE, {keep(self, note->name)}, pack(self, text)};

        g_array_append_val(self->entries, entry);
    }
    self->ordinal = 0;
    self->bytes += PART_BYTES;
    if (!fl_redact_foreach_result(self->redactor, part, add_result, self, error))
        return FALSE;
    end_group(self);
    return make_room(self, error);
}

gboolean
fl_staging_add(FlStaging *self, FlPart *part, char *hash, gint64 id, GError **error)
{
    FlStagedPart staged = {part, hash, id, g_array_new(FALSE, FALSE, sizeof(FlNamedTest))};

    if (part->warnings != NULL) {
        staged.warnings = fl_packed_warnings_new(part->warnings);
        self->bytes += part->warnings->text->len;
    }
    g_array_append_val(self->parts, staged);
    if (id == 0 && !add_contents(self, part, error))
        return FALSE;
    fl_part_drop_contents(part);
    return TRUE;
}

/* Half a batch, so that the next file seldom overflows it. */
gboolean
fl_staging_is_full(const FlStaging *self)
{
    return self->lock != NULL || self->bytes >= BATCH_BYTES / 2;
}
