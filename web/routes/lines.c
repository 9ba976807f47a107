#include "web/routes/lines.h"

#include "classifiers/log/lines.h"

#define LINE_LIMIT 10000

FlLines
fl_lines_of(GBytes *log)
{
    gsize size = log != NULL ? g_bytes_get_size(log) : 0;
    const char *data = size > 0 ? g_bytes_get_data(log, NULL) : "";

    return (FlLines){.rest = data, .end = data + size};
}

gboolean
fl_lines_next(FlLines *self)
{
    if (self->rest == self->end)
        return FALSE;

    const char *newline = memchr(self->rest, '\n', self->end - self->rest);

    self->start = self->rest;
    self->length = (newline != NULL ? newline : self->end) - self->start;
    self->rest = newline != NULL ? newline + 1 : self->end;
    self->number++;
    if (self->length > 0 && self->start[self->length - 1] == '\r')
        self->length--;
    return TRUE;
}

char *
fl_lines_dup_text(const FlLines *self)
{
    g_autoptr(GBytes) line = g_bytes_new_static(self->start, MIN(self->length, LINE_LIMIT));
    g_autofree char *text = fl_log_dup_readable(line);

    text[strcspn(text, "\n")] = '\0';
    return g_strconcat(text, self->length > LINE_LIMIT ? "…" : "", NULL);
}

json_t *
fl_lines_dup_json(const FlLines *self)
{
    g_autofree char *text = fl_lines_dup_text(self);

    return json_pack("{s:I, s:s}", "line", (json_int_t)self->number, "text", text);
}

json_t *
fl_lines_dup_window(FlLines *self, gint64 from, gint64 count)
{
    json_t *window = json_array();

    while ((gint64)json_array_size(window) < count && fl_lines_next(self)) {
        if (self->number >= from)
            json_array_append_new(window, fl_lines_dup_json(self));
    }
    return window;
}
