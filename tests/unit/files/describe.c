#include "tests/unit/files/describe.h"

#include <string.h>

#include "schema/records/error.h"

static gboolean
describe_result(const FlResult *result, gpointer text, GError **error)
{
    g_autoptr(GBytes) output = fl_result_dup_output(result);
    gsize size = g_bytes_get_size(output);

    g_string_append_printf(
        text, "%s%s%s %s [%.*s]\n", result->name, result->subproject != NULL ? "@" : "",
        result->subproject != NULL ? result->subproject : "", fl_status_to_string(result->status),
        (int)size, size > 0 ? (const char *)g_bytes_get_data(output, NULL) : "");
    return TRUE;
}

static gboolean
on_part(FlPart *part, gpointer data, GError **error)
{
    Seen *self = data;

    g_ptr_array_add(self->parts, part);
    return fl_part_foreach_result(part, describe_result, self->text, error);
}

static void
on_problem(const char *name, const GError *error, gpointer data)
{
    g_autofree char *base = g_path_get_basename(name);

    g_string_append_printf(((Seen *)data)->problems, "%s: %s\n", base, error->message);
}

Seen *
seen_new(void)
{
    Seen *self = g_new0(Seen, 1);

    self->collect = (FlCollect){.on_part = on_part, .on_problem = on_problem, .data = self};
    self->parts = g_ptr_array_new_with_free_func((GDestroyNotify)fl_part_free);
    self->text = g_string_new(NULL);
    self->problems = g_string_new(NULL);
    return self;
}

void
seen_free(Seen *self)
{
    g_ptr_array_unref(self->parts);
    g_string_free(self->text, TRUE);
    g_string_free(self->problems, TRUE);
    g_free(self);
}

void
seen_read(Seen *self, const char *text)
{
    g_autoptr(GError) error = NULL;

    fl_collect_bytes(&self->collect, text, strlen(text), "file", &error);
    g_assert_no_error(error);
}

const FlPart *
seen_get_part(const Seen *self, guint index)
{
    g_assert_cmpuint(index, <, self->parts->len);
    return g_ptr_array_index(self->parts, index);
}

void
assert_reads_as(const char *text, const char *expected)
{
    g_autoptr(Seen) seen = seen_new();

    seen_read(seen, text);
    g_assert_cmpstr(seen->text->str, ==, expected);
}

void
assert_refused(const char *bytes, gssize size, int code, const char *words)
{
    g_autoptr(Seen) seen = seen_new();
    g_autoptr(GError) error = NULL;

    g_assert_false(fl_collect_bytes(&seen->collect, bytes, size < 0 ? strlen(bytes) : (gsize)size,
                                    "file.xml", &error));
    g_assert_error(error, FL_ERROR, code);
    if (strstr(error->message, words) == NULL)
        g_assert_cmpstr(error->message, ==, words);
    g_assert_cmpuint(seen->parts->len, ==, 0);
}
