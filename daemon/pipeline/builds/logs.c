#include "daemon/pipeline/builds/logs.h"

#include <string.h>

#include "classifiers/builds/parts.h"
#include "daemon/system/cores.h"
#include "schema/conclusions/comparisons.h"
#include "schema/conclusions/findings.h"
#include "schema/conclusions/needs.h"
#include "schema/conclusions/tasks.h"
#include "schema/facts/digests.h"
#include "schema/facts/parts.h"
#include "schema/records/room.h"
#include "web/routes/comparison.h"

/* One transaction's worth of logs: so many, or about this size. */
#define BATCH_LOGS 512
#define BATCH_BYTES ((gsize)4 << 20)

/* Fewer logs are read sooner than a thread is started. */
#define LOGS_PER_THREAD 16

/* Notes past this size in all are not read. The small ones, which name revisions, go first. */
#define NOTES_LIMIT ((gint64)48 << 20)

typedef struct {
    FlFailure *failure;
    GBytes *log;
    GPtrArray *findings; /* NULL if those that it has still hold */
    GArray *lessons;
    char *cases;
    GStringChunk *strings; /* of its lessons and its comparison */
} Reading;

typedef struct {
    const FlEdition *edition;
    const GArray *batch; /* of Reading */
    int next;
} Readers;

static void
clear_reading(gpointer data)
{
    Reading *reading = data;

    g_bytes_unref(reading->log);
    g_clear_pointer(&reading->findings, g_ptr_array_unref);
    g_array_unref(reading->lessons);
    g_free(reading->cases);
    g_string_chunk_free(reading->strings);
}

static Reading
load_log(FlStore *store, FlFailure *failure)
{
    return (Reading){failure, fl_store_dup_log(store, failure->log) ?: g_bytes_new_static("", 0),
                     .lessons = g_array_new(FALSE, FALSE, sizeof(FlLesson)),
                     .strings = g_string_chunk_new(256)};
}

static void
read_log(const FlEdition *edition, Reading *reading)
{
    FlFailure *failure = reading->failure;

    if (failure->stale)
        reading->findings = fl_compare_log(
            edition->store, edition->rules, reading->log,
            &(FlLogUse){failure->test, failure->status, failure->detail}, failure->test_id,
            &failure->comparison, reading->lessons, reading->strings);
    if (!failure->has_cases)
        reading->cases = fl_cases_dup_list(reading->log);
}

static gpointer
read_logs(gpointer data)
{
    Readers *readers = data;

    for (guint i; (i = (guint)g_atomic_int_add(&readers->next, 1)) < readers->batch->len;)
        read_log(readers->edition, &g_array_index(readers->batch, Reading, i));
    return NULL;
}

static gboolean
store_batch(FlEdition *edition, gint64 build, const GArray *batch, GError **error)
{
    FlStore *store = edition->store;
    g_autoptr(FlFindingWriter) writer = fl_finding_writer_new(store);
    gboolean again = FALSE;

    fl_store_begin(store);
    for (guint i = 0; i < batch->len; i++) {
        const Reading *reading = &g_array_index(batch, Reading, i);
        const FlFailure *failure = reading->failure;

        if (failure->stale && failure->explained) {
            fl_store_drop_findings(store, failure->id);
            again = TRUE;
        }
        if (failure->stale && failure->test_id != 0)
            fl_store_set_comparison(store, failure->id, failure->test_id, &failure->comparison);
        for (guint j = 0; reading->findings != NULL && j < reading->findings->len; j++)
            fl_finding_writer_add(writer, failure->id, j, reading->findings->pdata[j]);
        if (!failure->has_cases)
            fl_store_set_failure_cases(store, failure->id,
                                       fl_store_add_cases(store, reading->cases));
    }
    /* Afterwards, since the batch was read with the old lessons and may itself become stale. */
    for (guint i = 0; i < batch->len; i++) {
        const Reading *reading = &g_array_index(batch, Reading, i);
        const FlFailure *failure = reading->failure;

        if (failure->stale && failure->test_id != 0)
            fl_store_set_lessons(store, failure->id, failure->test_id, reading->lessons,
                                 failure->explained);
    }
    /* A finding may keep its signature, and yet show another line. */
    if (again) {
        fl_store_raise_needs_of_build(store, build, FL_NEED_ANALYSIS, 0);
        fl_store_add_own_task(store, FL_TASK_RESULTS, build, FALSE);
    }
    return fl_edition_commit(edition, error);
}

gboolean
fl_logs_explain(FlEdition *edition, gint64 build, const GPtrArray *failures, GError **error)
{
    for (guint next = 0; next < failures->len;) {
        g_autoptr(GArray) batch = g_array_new(FALSE, FALSE, sizeof(Reading));

        g_array_set_clear_func(batch, clear_reading);
        fl_store_begin_read(edition->store);
        for (gsize size = 0;
             next < failures->len && batch->len < BATCH_LOGS && size < BATCH_BYTES;) {
            Reading reading = load_log(edition->store, failures->pdata[next++]);

            size += g_bytes_get_size(reading.log);
            g_array_append_val(batch, reading);
        }
        fl_cores_share(batch->len / LOGS_PER_THREAD, FL_ROOM_TO_INGEST, read_logs,
                       &(Readers){edition, batch});
        if (!fl_edition_commit(edition, error) || !store_batch(edition, build, batch, error))
            return FALSE;
    }
    return TRUE;
}

typedef struct {
    char *name;
    gint64 log;
    gint64 size;
    guint place; /* in an order that does not depend on arrival */
} Note;

typedef struct {
    const FlStoredPart *part;
    GHashTable *taken;
    GArray *notes;
} Choice;

static void
clear_note(gpointer data)
{
    g_free(((Note *)data)->name);
}

static void
choose_note(const char *name, gint64 log, gint64 size, gpointer data)
{
    const Choice *choice = data;

    if (!fl_parts_take_note(choice->part, name, choice->taken))
        return;
    /* Each subproject may bring a copy of one note. */
    for (guint i = 0; i < choice->notes->len; i++) {
        const Note *other = &g_array_index(choice->notes, Note, i);

        if (other->log == log && strcmp(other->name, name) == 0)
            return;
    }
    g_array_append_vals(choice->notes, &(Note){g_strdup(name), log, size, choice->notes->len}, 1);
}

static int
compare_notes(gconstpointer left, gconstpointer right)
{
    const Note *a = left;
    const Note *b = right;

    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return strcmp(a->name, b->name) ?: (int)a->place - (int)b->place;
}

GPtrArray *
fl_logs_list_notes(FlStore *store, const GPtrArray *parts)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(Note));
    GPtrArray *notes = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);
    gint64 size = 0;

    g_array_set_clear_func(chosen, clear_note);
    for (guint i = 0; i < parts->len; i++) {
        Choice choice = {parts->pdata[i], taken, chosen};

        fl_store_foreach_note(store, choice.part->id, choose_note, &choice);
    }
    g_array_sort(chosen, compare_notes);
    for (guint i = 0; i < chosen->len; i++) {
        const Note *note = &g_array_index(chosen, Note, i);
        g_autoptr(GBytes) text =
            (size += note->size) <= NOTES_LIMIT ? fl_store_dup_log(store, note->log) : NULL;

        if (text != NULL)
            g_ptr_array_add(notes, fl_note_new(note->name, g_bytes_get_data(text, NULL) ?: ""));
    }
    return notes;
}
