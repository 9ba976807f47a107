#include "collectors/ctest/input.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "schema/records/error.h"

gssize
fl_input_read(FlInput *self, char *buffer, gsize size, GError **error)
{
    gsize done = MIN(size, self->head_size - self->head_used);

    memcpy(buffer, self->head + self->head_used, done);
    self->head_used += done;
    while (done < size && self->read != NULL) {
        gssize count = self->read(self->data, buffer + done, size - done, error);

        if (count < 0)
            return -1;
        if (count == 0)
            self->read = NULL;
        done += count;
    }
    return (gssize)done;
}

gboolean
fl_input_init(FlInput *self, FlReadFunc func, gpointer data, GError **error)
{
    char head[FL_INPUT_HEAD];

    *self = (FlInput){.read = func, .data = data};

    gssize count = fl_input_read(self, head, sizeof head, error);

    if (count < 0)
        return FALSE;
    memcpy(self->head, head, count);
    self->head_size = count;
    return TRUE;
}

static gssize
read_fd(gpointer data, char *buffer, gsize size, GError **error)
{
    gssize count = TEMP_FAILURE_RETRY(read(*(const int *)data, buffer, size));

    if (count < 0)
        fl_fail(error, FL_ERROR_STORAGE, "cannot be read: %s", g_strerror(errno));
    return count;
}

gboolean
fl_input_init_fd(FlInput *self, const int *fd, GError **error)
{
    struct stat status;

    if (!fl_input_init(self, read_fd, (gpointer)fd, error))
        return FALSE;
    if (fstat(*fd, &status) == 0 && S_ISREG(status.st_mode)) {
        self->size = status.st_size;
        self->mtime = status.st_mtime;
    }
    return TRUE;
}

static gssize
read_span(gpointer data, char *buffer, gsize size, GError **error)
{
    FlSpan *span = data;
    gsize count = MIN(size, span->size);

    if (count > 0) {
        memcpy(buffer, span->data, count);
        span->data += count;
        span->size -= count;
    }
    return (gssize)count;
}

void
fl_input_init_span(FlInput *self, FlSpan *span)
{
    gint64 size = (gint64)span->size;

    fl_input_init(self, read_span, span, NULL);
    self->size = size;
}

/* Plain bytes added to a UTF-16 log decode without error, into nonsense that holds no results. */
static gboolean
check_unmixed(const FlTextInput *self, const char *block, gsize size, GError **error)
{
    static const char ctest[] = "Test project ";

    if (!fl_decoder_is_wide(self->decoder) || memmem(block, size, ctest, strlen(ctest)) == NULL)
        return TRUE;
    return fl_fail(
        error, FL_ERROR_INVALID,
        "the log begins as UTF-16, but ctest's output is not: write all of it in one encoding");
}

static gssize
read_decoded(gpointer data, char *buffer, gsize size, GError **error)
{
    FlTextInput *self = data;

    while (self->ready_used == self->ready->len && !self->ended) {
        char block[FL_INPUT_HEAD];
        gssize count = fl_input_read(self->raw, block, sizeof block, error);

        self->ended = count < (gssize)sizeof block;
        self->ready_used = 0;
        g_string_truncate(self->ready, 0);
        if (count < 0 || !check_unmixed(self, block, count, error) ||
            !fl_decoder_add(self->decoder, block, count, self->ended, self->ready, error))
            return -1;
    }
    size = MIN(size, self->ready->len - self->ready_used);
    memcpy(buffer, self->ready->str + self->ready_used, size);
    self->ready_used += size;
    return (gssize)size;
}

FlInput *
fl_text_input_open(FlTextInput *self, FlInput *raw, GError **error)
{
    self->decoder = fl_decoder_new(raw->head, raw->head_size);
    if (self->decoder == NULL)
        return raw;
    self->raw = raw;
    self->ready = g_string_new(NULL);
    if (!fl_input_init(&self->input, read_decoded, self, error))
        return NULL;
    self->input.mtime = raw->mtime;
    self->input.decoded = TRUE;
    return &self->input;
}

void
fl_text_input_clear(FlTextInput *self)
{
    g_clear_pointer(&self->decoder, fl_decoder_free);
    if (self->ready != NULL)
        g_string_free(g_steal_pointer(&self->ready), TRUE);
}

char *
fl_input_dup_head(const FlInput *self)
{
    g_autoptr(FlDecoder) decoder = fl_decoder_new(self->head, self->head_size);
    GString *text = g_string_new(decoder == NULL ? self->head : NULL);

    if (decoder != NULL)
        fl_decoder_add(decoder, self->head, self->head_size, FALSE, text, NULL);
    return g_string_free(text, FALSE);
}
