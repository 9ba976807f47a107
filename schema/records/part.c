#include "schema/records/part.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "schema/records/error.h"
#include "schema/records/scratch.h"
#include "schema/records/text.h"

#define SPILL_SIZE (4U << 20)
#define N_STRINGS 6

/* Results as blocks of records: the full blocks in FILE, each after its size, the last in TAIL. */
struct FlSpool {
    GByteArray *tail;
    FILE *file;
    GChecksum *sum; /* of the records, without their labels, which format 1 did not read */
};

/* Followed by the strings that are not NULL, with their terminators, then the output, then the
 * labels with their terminator. */
typedef struct {
    double seconds;
    guint32 status;
    guint32 packed;
    guint32 string_sizes[N_STRINGS];
    guint64 output_size;
} Record;

FlNote *
fl_note_new(const char *name, const char *text)
{
    FlNote *self = g_new0(FlNote, 1);

    self->name = g_utf8_make_valid(name, -1);
    self->text = fl_text_dup_valid(text, strlen(text));
    return self;
}

void
fl_note_free(FlNote *self)
{
    g_free(self->name);
    g_free(self->text);
    g_free(self);
}

FlPart *
fl_part_new(FlPartKind kind)
{
    FlPart *self = g_new0(FlPart, 1);

    self->kind = kind;
    self->notes = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);
    self->results = g_new0(FlSpool, 1);
    self->results->tail = g_byte_array_new();
    self->results->sum = g_checksum_new(G_CHECKSUM_MD5);
    return self;
}

void
fl_part_drop_contents(FlPart *self)
{
    if (self->results->file != NULL)
        (void)fclose(g_steal_pointer(&self->results->file));
    g_free(g_byte_array_steal(self->results->tail, NULL));
    g_ptr_array_set_size(self->notes, 0);
    g_clear_pointer(&self->warnings, fl_warnings_free);
}

void
fl_part_free(FlPart *self)
{
    fl_part_drop_contents(self);
    g_byte_array_unref(self->results->tail);
    g_checksum_free(self->results->sum);
    g_free(self->results);
    g_ptr_array_unref(self->notes);
    g_free(self->site);
    g_free(self->name);
    g_free(self->stamp);
    g_free(self->group);
    g_free(self->change_id);
    g_free(self->host);
    g_free(self->url);
    g_free(self->subproject);
    g_free(self->revision);
    g_free(self->ref);
    g_free(self->base);
    g_free(self);
}

void
fl_part_add_note(FlPart *self, const char *name, const char *text)
{
    g_ptr_array_add(self->notes, fl_note_new(name, text));
}

static gboolean
spool_failed(GError **error)
{
    return fl_fail(error, FL_ERROR_STORAGE, "cannot keep results in %s: %s", g_get_tmp_dir(),
                   g_strerror(errno));
}

static gboolean
spill(FlSpool *spool, GError **error)
{
    guint size = spool->tail->len;

    if (spool->file == NULL) {
        int fd = fl_open_scratch_file(NULL, error);

        if (fd < 0)
            return FALSE;
        spool->file = fdopen(fd, "a+");
    }
    if (fwrite(&size, sizeof size, 1, spool->file) != 1 ||
        fwrite(spool->tail->data, size, 1, spool->file) != 1 || fflush(spool->file) != 0)
        return spool_failed(error);
    g_byte_array_set_size(spool->tail, 0);
    return TRUE;
}

gboolean
fl_part_add_result(FlPart *self, const FlResult *result, GError **error)
{
    const char *strings[N_STRINGS] = {result->name,    result->detail,    result->subproject,
                                      result->command, result->directory, result->url};
    const char *labels = result->labels ?: "";
    GByteArray *tail = self->results->tail;
    guint start = tail->len;
    Record record = {result->seconds, result->status, result->packed, {0}, result->output_size};

    for (int i = 0; i < N_STRINGS; i++)
        record.string_sizes[i] = strings[i] != NULL ? strlen(strings[i]) + 1 : 0;
    g_byte_array_append(tail, (const guint8 *)&record, sizeof record);
    for (int i = 0; i < N_STRINGS; i++) {
        if (strings[i] != NULL)
            g_byte_array_append(tail, (const guint8 *)strings[i], record.string_sizes[i]);
    }
    if (result->output_size > 0)
        g_byte_array_append(tail, (const guint8 *)result->output, result->output_size);
    g_checksum_update(self->results->sum, tail->data + start, tail->len - start);
    g_byte_array_append(tail, (const guint8 *)labels, strlen(labels) + 1);
    return tail->len < SPILL_SIZE || spill(self->results, error);
}

static gboolean
walk_block(const GByteArray *block, FlResultFunc func, gpointer data, GError **error)
{
    for (gsize offset = 0; offset < block->len;) {
        const char *strings[N_STRINGS];
        Record record;

        memcpy(&record, block->data + offset, sizeof record);
        offset += sizeof record;
        for (int i = 0; i < N_STRINGS; i++) {
            strings[i] = record.string_sizes[i] > 0 ? (const char *)block->data + offset : NULL;
            offset += record.string_sizes[i];
        }
        FlResult result = {
            .name = strings[0],
            .status = (FlStatus)record.status,
            .seconds = record.seconds,
            .detail = strings[1],
            .subproject = strings[2],
            .command = strings[3],
            .directory = strings[4],
            .url = strings[5],
            .output = (const char *)block->data + offset,
            .output_size = record.output_size,
            .packed = (gboolean)record.packed,
        };
        const char *labels = result.output + record.output_size;

        result.labels = *labels != '\0' ? labels : NULL;
        offset += record.output_size + strlen(labels) + 1;
        if (!func(&result, data, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
fl_part_foreach_result(FlPart *self, FlResultFunc func, gpointer data, GError **error)
{
    FILE *file = self->results->file;

    if (file != NULL) {
        g_autoptr(GByteArray) block = g_byte_array_new();
        guint size = 0;

        rewind(file);
        while (fread(&size, sizeof size, 1, file) == 1) {
            g_byte_array_set_size(block, size);
            if (fread(block->data, size, 1, file) != 1)
                return spool_failed(error);
            if (!walk_block(block, func, data, error))
                return FALSE;
        }
        if (ferror(file))
            return spool_failed(error);
    }
    return walk_block(self->results->tail, func, data, error);
}

static void
hash_string(GChecksum *sum, const char *text)
{
    text = text != NULL ? text : "";
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

char *
fl_part_dup_hash(FlPart *self)
{
    g_autoptr(GChecksum) sum = g_checksum_copy(self->results->sum);
    g_autofree char *numbers = g_strdup_printf("%d %" G_GINT64_FORMAT " %u", self->pulled,
                                               self->start, self->build_errors);
    const char *fields[] = {numbers,   self->group,      self->change_id, self->host,
                            self->url, self->subproject, self->revision};

    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        hash_string(sum, fields[i]);
    if (self->earlier || self->partial == FL_PARTIAL_STOPPED)
        hash_string(sum, self->earlier ? "earlier" : "stopped");
    for (guint i = 0; i < self->notes->len; i++) {
        const FlNote *note = g_ptr_array_index(self->notes, i);

        hash_string(sum, note->name);
        hash_string(sum, note->text);
    }
    return g_strdup(g_checksum_get_string(sum));
}

gint64
fl_stamp_get_time(const char *stamp)
{
    if (strlen(stamp) < 13 || stamp[8] != '-')
        return 0;

    g_autofree char *iso = g_strdup_printf("%.8sT%.4s00Z", stamp, stamp + 9);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(iso, NULL);

    return time != NULL ? g_date_time_to_unix(time) : 0;
}

const char *
fl_stamp_get_group(const char *stamp)
{
    return fl_stamp_get_time(stamp) != 0 && stamp[13] == '-' ? stamp + 14 : "";
}
