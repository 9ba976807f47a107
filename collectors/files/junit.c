/* JUnit XML, as ctest, GoogleTest, pytest and their like write it. */
#include <math.h>
#include <string.h>

#include "collectors/ctest/xml.h"
#include "collectors/files/formats.h"
#include "collectors/files/lines.h"
#include "schema/records/error.h"

#define DETAIL_SIZE 200 /* it is shown in a row; the log has the whole message */

enum {
    DOCUMENT,
    SUITES,
    SUITE,
    CASE,
    FAILURE,
    SKIPPED,
    OUTPUT
};

static const FlXmlElement elements[] = {
    [SUITES] = {DOCUMENT, "testsuites"},
    [SUITE] = {DOCUMENT, "testsuite"},
    [CASE] = {SUITE, "testcase"},
    [FAILURE] = {CASE, "failure", TRUE},
    [SKIPPED] = {CASE, "skipped"},
    [OUTPUT] = {CASE, "system-out", TRUE},
    {SUITES, "testsuite", .same_as = SUITE},
    {SUITES, "testcase", .same_as = CASE},
    {SUITE, "testsuite", .same_as = SUITE},
    {CASE, "error", .same_as = FAILURE},
    {CASE, "system-err", .same_as = OUTPUT},
};

typedef struct {
    FlRun *run;
    FlPart *part;
    gboolean from_ctest; /* of the case being read, as are the rest */
    gboolean from_gtest;
    FlStatus status;
    double seconds;
    GString *name;
    GString *message;
    GString *output;
    GString *failures;
} Reader;

static void
start_suite(Reader *self, const char **attributes)
{
    FlRun *run = self->run;
    gint64 start = fl_text_parse_time(fl_xml_get(attributes, "timestamp", ""));

    if (run->start == 0 && start > G_TIME_SPAN_DAY / G_USEC_PER_SEC)
        run->start = start; /* GoogleTest dates a suite that never ran 1970 */
    if (run->host == NULL)
        run->host = g_strdup(fl_xml_get(attributes, "hostname", NULL));
    if (run->format == FL_FORMAT_CTEST_JUNIT && run->build == NULL) {
        run->build = g_strdup(fl_xml_get(attributes, "name", NULL));
        run->site = g_strdup(run->host);
    }
}

static FlStatus
get_stated_status(const char *status, const char *result)
{
    if (strcmp(status, "disabled") == 0 || strcmp(result, "suppressed") == 0)
        return FL_STATUS_DISABLED;
    if (strcmp(status, "notrun") == 0 || strcmp(status, "skipped") == 0 ||
        strcmp(result, "skipped") == 0)
        return FL_STATUS_SKIPPED;
    return g_str_has_prefix(status, "fail") || strcmp(status, "error") == 0 ? FL_STATUS_FAILED
                                                                            : FL_STATUS_PASSED;
}

static gboolean
start_case(Reader *self, const char **attributes, GError **error)
{
    const char *name = fl_xml_get(attributes, "name", "");
    const char *suite = fl_xml_get(attributes, "classname", "");
    const char *status = fl_xml_get(attributes, "status", "");
    const char *result = fl_xml_get(attributes, "result", "");

    if (*name == '\0' && *suite == '\0')
        return fl_fail(error, FL_ERROR_INVALID, "a <testcase> has no name");
    self->from_gtest = *result != '\0';
    self->from_ctest = *status != '\0' && !self->from_gtest && strcmp(name, suite) == 0;
    self->status = get_stated_status(status, result);
    self->seconds = g_ascii_strtod(fl_xml_get(attributes, "time", ""), NULL);
    g_string_assign(self->name, strcmp(name, suite) != 0 ? suite : "");
    if (self->name->len > 0 && *name != '\0')
        g_string_append_c(self->name, '.');
    g_string_append(self->name, name);
    g_string_truncate(self->message, 0);
    g_string_truncate(self->output, 0);
    g_string_truncate(self->failures, 0);
    return TRUE;
}

static gboolean
on_start(gpointer data, int element, const char **attributes, GError **error)
{
    Reader *self = data;
    const char *message = fl_xml_get(attributes, "message", "");

    if (element == CASE)
        return start_case(self, attributes, error);
    if (element == SUITES || element == SUITE) {
        start_suite(self, attributes);
    } else if (element == FAILURE) {
        self->status = self->from_ctest ? fl_status_of_failed(message) : FL_STATUS_FAILED;
        g_string_assign(self->message, message);
    } else if (element == SKIPPED && self->status < FL_STATUS_FAILED) {
        /* ctest calls a test that it could not run skipped too. */
        if (self->from_ctest && *message != '\0')
            self->status = fl_status_of_not_run(message);
        else if (self->status != FL_STATUS_DISABLED)
            self->status = FL_STATUS_SKIPPED;
        g_string_assign(self->message, message);
    }
    return TRUE;
}

static void
add_text(GString *log, const char *text)
{
    if (*text == '\0')
        return;
    if (log->len > 0 && log->str[log->len - 1] != '\n')
        g_string_append_c(log, '\n');
    fl_text_add(log, text, strlen(text), FL_OUTPUT_LIMIT);
}

static void
end_failure(Reader *self, GString *text)
{
    gsize place = strcspn(text->str, "\n");

    /* GoogleTest's XML drops the word that marks a failure on its console. */
    if (self->from_gtest && place < text->len)
        g_string_insert(text, (gssize)place, ": Failure");
    if (text->str[strspn(text->str, " \t\n")] != '\0')
        add_text(self->failures, text->str);
    else if (!self->from_ctest)
        add_text(self->failures, self->message->str);
}

static gboolean
end_case(Reader *self, GError **error)
{
    g_autofree char *detail =
        g_utf8_make_valid(self->message->str, (gssize)MIN(self->message->len, DETAIL_SIZE));

    add_text(self->output, self->failures->str);
    fl_text_unmark(self->output);

    FlResult result = {
        .name = self->name->str,
        .status = self->status,
        .seconds = isfinite(self->seconds) ? MAX(self->seconds, 0) : 0,
        .detail = *detail != '\0' ? detail : NULL,
        .output = self->output->str,
        .output_size = self->output->len,
    };

    if (self->part == NULL)
        self->part = fl_run_add_part(self->run, FL_PART_TEST);
    return fl_part_add_result(self->part, &result, error);
}

static gboolean
on_end(gpointer data, int element, GString *text, GError **error)
{
    Reader *self = data;

    if (element == OUTPUT)
        add_text(self->output, text->str);
    else if (element == FAILURE)
        end_failure(self, text);
    return element != CASE || end_case(self, error);
}

gboolean
fl_junit_read(FlInput *input, FlRun *run, GError **error)
{
    static const FlXmlFormat format = {elements, G_N_ELEMENTS(elements), on_start, on_end};
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) message = g_string_new(NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GString) failures = g_string_new(NULL);
    Reader self = {
        .run = run, .name = name, .message = message, .output = output, .failures = failures};

    return fl_xml_read(&format, input, &self, error);
}
