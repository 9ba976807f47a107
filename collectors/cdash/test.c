#include "collectors/cdash/test.h"

#include "collectors/cdash/reply.h"
#include "collectors/ctest/wording.h"
#include "collectors/transfer.h"
#include "schema/records/error.h"

void
fl_cdash_test_free(FlCdashTest *self)
{
    g_free(self->name);
    g_free(self->detail);
    g_free(self->subproject);
    g_free(self->labels);
    g_free(self->page);
    g_free(self->request);
    g_free(self->command);
    g_free(self->output);
    g_free(self);
}

/* CDash joins CTest's Completion Status and Exit Code: "Completed (SEGFAULT)". */
static char *
dup_exit_code(const char *details)
{
    const char *open = strrchr(details, '(');

    if (open == NULL || !g_str_has_suffix(open, ")"))
        return g_strdup(details);
    return g_strndup(open + 1, strlen(open) - 2);
}

static gboolean
read_status(FlCdashTest *test, const char *status, char *details)
{
    if (g_ascii_strcasecmp(status, "passed") == 0) {
        test->status = FL_STATUS_PASSED;
    } else if (g_ascii_strcasecmp(status, "failed") == 0) {
        test->detail = details != NULL ? dup_exit_code(g_strstrip(details)) : NULL;
        test->status = fl_status_of_failed(test->detail);
    } else if (g_str_equal(status, "Not Run") || g_str_equal(status, "NOT_RUN")) {
        test->detail = details != NULL ? g_strdup(g_strstrip(details)) : NULL;
        test->status = fl_status_of_not_run(test->detail);
    } else {
        return FALSE;
    }
    return TRUE;
}

FlCdashTest *
fl_cdash_test_new(const json_t *row, GError **error)
{
    g_autoptr(FlCdashTest) test = g_new0(FlCdashTest, 1);
    g_autofree char *status = fl_cdash_dup_text(row, "status");
    g_autofree char *details = fl_cdash_dup_text(row, "details");

    test->name = fl_cdash_dup_text(row, "name");
    test->numeric_name = json_is_number(json_object_get(row, "name"));
    if (test->name == NULL)
        test->name = g_strdup("(unnamed)");
    if (!read_status(test, status ?: "", details)) {
        g_autofree char *quote = fl_transfer_dup_quote(status ?: "");

        fl_fail(error, FL_ERROR_INVALID, "a test has the unknown status \"%s\"", quote);
        return NULL;
    }
    return g_steal_pointer(&test);
}

void
fl_cdash_test_read_labels(FlCdashTest *self, const json_t *labels)
{
    GString *lines = g_string_new(NULL);

    for (gsize i = 0; i < json_array_size(labels); i++) {
        g_autofree char *label = fl_cdash_dup_value(json_array_get(labels, i));

        if (label != NULL && g_strcmp0(g_strstrip(label), self->subproject) != 0)
            g_string_append_printf(lines, "%s%s", lines->len > 0 ? "\n" : "", label);
    }
    self->labels = g_string_free(lines, lines->len == 0);
}

static char *
dup_measurement(const json_t *measurements, const char *name)
{
    const json_t *measurement;
    gsize i;

    json_array_foreach (measurements, i, measurement) {
        if (fl_cdash_text_is(measurement, "name", name))
            return fl_cdash_dup_text(measurement, "value");
    }
    return NULL;
}

void
fl_cdash_test_read_log(FlCdashTest *self, const json_t *log, const json_t *measurements)
{
    g_autofree char *value = dup_measurement(measurements, "Exit Value");
    g_autofree char *reason = dup_measurement(measurements, "Fail Reason");

    self->has_log = TRUE;
    self->command = fl_cdash_dup_text(log, "command");
    self->output = fl_cdash_dup_text(log, "output");
    if (self->status < FL_STATUS_FAILED)
        return;

    g_autofree char *text = fl_ctest_dup_detail(self->detail, value, reason);
    GString *detail = g_string_new(text);

    g_string_replace(detail, "<br />\n", "\n", 0);
    g_free(self->detail);
    self->detail = g_string_free(detail, FALSE);
}
