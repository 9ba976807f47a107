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
