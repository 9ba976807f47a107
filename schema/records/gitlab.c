#include "schema/records/gitlab.h"

#include <string.h>

#define SECONDS_SIZE (sizeof "2026-01-31T10:00:00" - 1)
#define STREAM_SIZE (sizeof "01O+" - 1)
/* So many lines of other streams may come between two pieces of a line. */
#define MAX_HELD 32
/* A line stops growing here, so that what is held stays small. */
#define JOINED_LIMIT ((gsize)256 << 10)
/* GitLab stamps every line, but a saved log may have some others on top. */
#define PROBED_SIZE 4096

struct FlJoiner {
    FlJoinedFunc func;
    gpointer data;
    GQueue held; /* of GString */
    GString *plain;
    gboolean crlf; /* every line so far ends in a carriage return, so it is the file's */
};

/* The size of the timestamp and stream that LINE begins with, or 0. */
static gsize
measure_prefix(const char *line, gsize size)
{
    gsize at = SECONDS_SIZE;

    if (size <= at || line[4] != '-' || line[10] != 'T' || line[16] != ':')
        return 0;
    while (at < size && (line[at] == '.' || g_ascii_isdigit(line[at])))
        at++;
    if (size < at + 2 + STREAM_SIZE || line[at] != 'Z' || line[at + 1] != ' ')
        return 0;

    const char *stream = line + at + 2;

    if (!g_ascii_isxdigit(stream[0]) || !g_ascii_isxdigit(stream[1]) ||
        (stream[2] != 'O' && stream[2] != 'E') || (stream[3] != ' ' && stream[3] != '+'))
        return 0;
    return at + 2 + STREAM_SIZE;
}

gsize
fl_gitlab_measure_husk(const char *text, gsize size)
{
    gsize prefix = measure_prefix(text, size);

    return prefix > 0 && text[prefix - 1] == '+' && (prefix == size || text[prefix] == '\n')
               ? prefix
               : 0;
}

static void
free_line(gpointer line)
{
    g_string_free(line, TRUE);
}

FlJoiner *
fl_joiner_new(FlJoinedFunc func, gpointer data)
{
    FlJoiner *self = g_new(FlJoiner, 1);

    *self = (FlJoiner){func, data, G_QUEUE_INIT, g_string_new(NULL), TRUE};
    return self;
}

void
fl_joiner_free(FlJoiner *self)
{
    g_queue_clear_full(&self->held, free_line);
    free_line(self->plain);
    g_free(self);
}

static gboolean
release(FlJoiner *self, guint kept, GError **error)
{
    while (self->held.length > kept) {
        g_autoptr(GString) line = g_queue_pop_head(&self->held);

        if (!self->func(line, self->data, error))
            return FALSE;
    }
    return TRUE;
}

static GString *
find_last_line(const FlJoiner *self, const char *stream)
{
    for (const GList *link = self->held.tail; link != NULL; link = link->prev) {
        GString *line = link->data;
        const char *own = line->str + measure_prefix(line->str, line->len) - STREAM_SIZE;

        if (memcmp(own, stream, STREAM_SIZE - 1) == 0 &&
            fl_gitlab_measure_husk(line->str, line->len) == 0)
            return line;
    }
    return NULL;
}

gboolean
fl_joiner_add(FlJoiner *self, const char *line, gsize size, GError **error)
{
    self->crlf = self->crlf && size > 0 && line[size - 1] == '\r';
    size -= self->crlf;

    gsize prefix = measure_prefix(line, size);

    if (prefix == 0) {
        g_string_append_len(g_string_truncate(self->plain, 0), line, (gssize)size);
        return release(self, 0, error) && self->func(self->plain, self->data, error);
    }

    GString *start =
        line[prefix - 1] == '+' ? find_last_line(self, line + prefix - STREAM_SIZE) : NULL;

    if (start != NULL && start->len < JOINED_LIMIT) {
        g_string_append_len(start, line + prefix, (gssize)(size - prefix));
        size = prefix;
    }
    g_queue_push_tail(&self->held, g_string_new_len(line, (gssize)size));
    return release(self, MAX_HELD, error);
}

gboolean
fl_joiner_finish(FlJoiner *self, GError **error)
{
    return release(self, 0, error);
}

static gboolean
collect_line(GString *line, gpointer text, GError **error)
{
    g_string_append_c(g_string_append_len(text, line->str, (gssize)line->len), '\n');
    return TRUE;
}

static gboolean
is_stamped(const char *text, gsize size)
{
    for (gsize at = 0; at < MIN(size, PROBED_SIZE); at++) {
        if ((at == 0 || text[at - 1] == '\n') && measure_prefix(text + at, size - at) > 0)
            return TRUE;
    }
    return FALSE;
}

GBytes *
fl_gitlab_join(GBytes *log)
{
    gsize size = 0;
    const char *text = g_bytes_get_data(log, &size);

    if (!is_stamped(text, size))
        return g_bytes_ref(log);

    GString *joined = g_string_sized_new(size + 1);
    g_autoptr(FlJoiner) joiner = fl_joiner_new(collect_line, joined);

    for (gsize at = 0; at < size;) {
        const char *end = memchr(text + at, '\n', size - at) ?: text + size;

        fl_joiner_add(joiner, text + at, end - text - at, NULL);
        at = end - text + 1;
    }
    fl_joiner_finish(joiner, NULL);
    return g_string_free_to_bytes(joined);
}
