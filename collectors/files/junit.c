/* JUnit XML, as ctest, GoogleTest, pytest and their like write it. */
#include <math.h>
#include <string.h>

#include "collectors/ctest/xml.h"
#include "collectors/files/attempts.h"
#include "collectors/files/controls.h"
#include "collectors/files/lines.h"

#define DETAIL_SIZE 200 /* it is shown in a row; the log has the whole message */

enum {
    DOCUMENT,
    SUITES,
    SUITE,
    SUITE_FAILURE,
    CASE,
    FAILURE,
    SKIPPED,
    OUTPUT,
    RERUN, /* Surefire's form of a failed attempt */
    RERUN_TEXT,
    PROPERTIES,
    PROPERTY,
};

static const FlXmlElement elements[] = {
    [SUITES] = {DOCUMENT, "testsuites"},          [SUITE] = {DOCUMENT, "testsuite"},
    [SUITE_FAILURE] = {SUITE, "failure", TRUE},   [CASE] = {SUITE, "testcase"},
    [FAILURE] = {CASE, "failure", TRUE},          [SKIPPED] = {CASE, "skipped"},
    [OUTPUT] = {CASE, "system-out", TRUE},        [RERUN] = {CASE, "flakyFailure", TRUE},
    [RERUN_TEXT] = {RERUN, "stackTrace", TRUE},   [PROPERTIES] = {CASE, "properties"},
    [PROPERTY] = {PROPERTIES, "property"},        {SUITES, "testsuite", .same_as = SUITE},
    {SUITES, "testcase", .same_as = CASE},        {SUITE, "testsuite", .same_as = SUITE},
    {SUITE, "error", .same_as = SUITE_FAILURE},   {CASE, "error", .same_as = FAILURE},
    {CASE, "system-err", .same_as = OUTPUT},      {CASE, "flakyError", .same_as = RERUN},
    {CASE, "rerunFailure", .same_as = RERUN},     {CASE, "rerunError", .same_as = RERUN},
    {RERUN, "system-out", .same_as = RERUN_TEXT}, {RERUN, "system-err", .same_as = RERUN_TEXT},
};

typedef struct {
    GString *message;
    GString *output;
    GString *failures;
} Words;

typedef struct {
    FlRun *run;
    FlAttempts *attempts;
    GString *suite;
    gboolean all_may_fail; /* Catch2 counts no failure in this suite */
    /* Of the case being read. */
    gboolean from_ctest;
    gboolean from_gtest;
    gboolean may_fail;
    FlAgain again;
    FlStatus status;
    double seconds;
    GString *name;
    GString *labels;
    Words words;
    Words rerun;
} Reader;

static Words
words_new(void)
{
    return (Words){g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
}

static void
words_clear(Words *self)
{
    g_string_free(self->message, TRUE);
    g_string_free(self->output, TRUE);
    g_string_free(self->failures, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)

static void
start_words(Words *self, const char *message)
{
    g_string_assign(self->message, message);
    g_string_truncate(self->output, 0);
    g_string_truncate(self->failures, 0);
}

static gboolean
has(const char **attributes, const char *name, const char *value)
{
    return g_ascii_strcasecmp(fl_xml_get(attributes, name, ""), value) == 0;
}

static void
start_suite(Reader *self, const char **attributes)
{
    FlRun *run = self->run;
    gint64 start = fl_text_parse_time(fl_xml_get(attributes, "timestamp", ""));
    gboolean from_catch = has(attributes, "hostname", "tbd");

    g_string_assign(self->suite, fl_xml_get(attributes, "name", ""));
    self->all_may_fail =
        from_catch && has(attributes, "failures", "0") && has(attributes, "errors", "0");
    if (run->start == 0 && start > G_TIME_SPAN_DAY / G_USEC_PER_SEC)
        run->start = start; /* GoogleTest dates a suite that never ran 1970 */
    if (run->host == NULL && !from_catch)
        run->host = g_strdup(fl_xml_get(attributes, "hostname", NULL));
    if (run->format == FL_FORMAT_CTEST_JUNIT && run->build == NULL) {
        run->build = g_strdup(fl_xml_get(attributes, "name", NULL));
        run->site = g_strdup(run->host);
    }
}

static FlStatus
get_stated_status(const char **attributes)
{
    static const struct {
        const char *word;
        FlStatus status;
    } words[] = {
        {"disabled", FL_STATUS_DISABLED}, {"suppressed", FL_STATUS_DISABLED},
        {"notrun", FL_STATUS_SKIPPED},    {"skip", FL_STATUS_SKIPPED},
        {"ignored", FL_STATUS_SKIPPED},   {"pending", FL_STATUS_SKIPPED},
        {"untested", FL_STATUS_SKIPPED},  {"fail", FL_STATUS_FAILED},
        {"error", FL_STATUS_FAILED},      {"interrupted", FL_STATUS_UNFINISHED},
    };
    const char *status = fl_xml_get(attributes, "status", "");
    const char *result = fl_xml_get(attributes, "result", "");

    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strncasecmp(status, words[i].word, strlen(words[i].word)) == 0 ||
            g_ascii_strncasecmp(result, words[i].word, strlen(words[i].word)) == 0)
            return words[i].status;
    }
    return FL_STATUS_PASSED;
}

static void
start_case(Reader *self, const char *name, const char **attributes)
{
    const char *suite = fl_xml_get(attributes, "classname", "");
    gboolean stated = !has(attributes, "status", "");

    self->from_gtest = !has(attributes, "result", "");
    self->from_ctest = stated && !self->from_gtest && strcmp(name, suite) == 0;
    self->may_fail = self->all_may_fail;
    /* Those that give a status, such as Catch2 and doctest, list sections under one name. */
    self->again = stated ? FL_AGAIN_NEVER : FL_AGAIN_MAYBE;
    self->status = get_stated_status(attributes);
    self->seconds = g_ascii_strtod(fl_xml_get(attributes, "time", ""), NULL);
    g_string_assign(self->name, strcmp(name, suite) != 0 ? suite : "");
    if (self->name->len > 0 && *name != '\0')
        g_string_append_c(self->name, '.');
    g_string_append(self->name, name);
    g_string_truncate(self->labels, 0);
    start_words(&self->words, "");
}

static void
start_failure(Reader *self, const char *message)
{
    g_string_assign(self->words.message, message);
    self->status = self->from_ctest ? fl_status_of_failed(message) : FL_STATUS_FAILED;
}

static void
start_skipped(Reader *self, const char *message)
{
    self->may_fail |= strstr(message, "!mayfail") != NULL;
    if (fl_status_is_failure(self->status))
        return;
    /* ctest calls a test that it could not run skipped too. */
    if (self->from_ctest && *message != '\0')
        self->status = fl_status_of_not_run(message);
    else if (self->status != FL_STATUS_DISABLED)
        self->status = FL_STATUS_SKIPPED;
    g_string_assign(self->words.message, message);
}

static gboolean
on_start(gpointer data, int element, const char **attributes, GError **error)
{
    Reader *self = data;
    const char *message = fl_xml_get(attributes, "message", "");

    if (element == SUITES || element == SUITE)
        start_suite(self, attributes);
    if (element == CASE || element == SUITE_FAILURE)
        start_case(self, fl_xml_get(attributes, "name", ""), attributes);
    if (element == FAILURE || element == SUITE_FAILURE)
        start_failure(self, message);
    if (element == SKIPPED)
        start_skipped(self, message);
    if (element == RERUN)
        start_words(&self->rerun, message);
    if (element == PROPERTY && has(attributes, "name", "cmake_labels"))
        g_strdelimit(g_string_assign(self->labels, fl_xml_get(attributes, "value", ""))->str, ";",
                     '\n');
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

static gboolean
is_blank(const GString *text)
{
    return text->str[strspn(text->str, " \t\n")] == '\0';
}

static void
end_failure(Reader *self, Words *words, GString *text)
{
    gsize place = strcspn(text->str, "\n");
    g_autofree char *gist =
        g_strstrip(g_strndup(words->message->str, strcspn(words->message->str, "\n")));
    /* One word, such as Boost.Test's "failure", adds nothing to a text. */
    gboolean quoted =
        !is_blank(text) && (strchr(gist, ' ') == NULL || strstr(text->str, gist) != NULL);

    /* GoogleTest's XML drops the word that marks a failure on its console. */
    if (self->from_gtest && place < text->len)
        g_string_insert(text, (gssize)place, ": Failure");
    if (!is_blank(text))
        add_text(words->failures, text->str);
    if (!quoted && !self->from_ctest)
        add_text(words->failures, words->message->str);
}

static gboolean
add_attempt(Reader *self, Words *words, FlStatus status, FlAgain again, GError **error)
{
    fl_text_unmark(words->message);
    add_text(words->output, words->failures->str);
    fl_text_unmark(words->output);

    g_autofree char *detail =
        g_utf8_make_valid(words->message->str, (gssize)strnlen(words->message->str, DETAIL_SIZE));
    FlResult result = {
        /* What fails outside any case, such as GoogleTest's set-up, is its suite's. */
        .name = self->name->len > 0    ? self->name->str
                : self->suite->len > 0 ? self->suite->str
                                       : "(unnamed)",
        .status = status,
        .seconds = isfinite(self->seconds) ? MAX(self->seconds, 0) : 0,
        .detail = *detail != '\0' ? detail : NULL,
        .output = words->output->str,
        .output_size = words->output->len,
        .labels = self->labels->str,
    };

    return fl_attempts_add(self->attempts, &result, self->suite->str, again, error);
}

static gboolean
end_case(Reader *self, GError **error)
{
    /* So pytest writes the case in which it was interrupted. */
    gboolean interrupted = self->name->len == 0 && self->status == FL_STATUS_PASSED;

    if (interrupted || self->status == FL_STATUS_UNFINISHED)
        fl_attempts_get_part(self->attempts)->partial = FL_PARTIAL_STOPPED;
    if (self->may_fail && fl_status_is_failure(self->status))
        self->status = FL_STATUS_SKIPPED;
    return interrupted || add_attempt(self, &self->words, self->status, self->again, error);
}

static gboolean
on_end(gpointer data, int element, GString *text, GError **error)
{
    Reader *self = data;

    if (element == OUTPUT)
        add_text(self->words.output, text->str);
    if (element == FAILURE || element == SUITE_FAILURE)
        end_failure(self, &self->words, text);
    if (element == RERUN_TEXT && !is_blank(text))
        add_text(self->rerun.output, text->str + strspn(text->str, " \t\n"));
    if (element == RERUN) {
        if (self->rerun.output->len == 0)
            end_failure(self, &self->rerun, text);
        return add_attempt(self, &self->rerun, FL_STATUS_FAILED, FL_AGAIN_DID, error);
    }
    return (element != CASE && element != SUITE_FAILURE) || end_case(self, error);
}

gboolean
fl_junit_read(FlInput *input, FlRun *run, GError **error)
{
    static const FlXmlFormat format = {elements, G_N_ELEMENTS(elements), on_start, on_end};
    g_autoptr(FlAttempts) attempts = fl_attempts_new();
    g_autoptr(GString) suite = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) labels = g_string_new(NULL);
    g_auto(Words) words = words_new();
    g_auto(Words) rerun = words_new();
    g_auto(FlMarkedInput) marking = {0};
    FlInput *marked = fl_marked_input_open(&marking, input, error);
    Reader self = {run,           attempts, suite, .name = name, .labels = labels, .words = words,
                   .rerun = rerun};

    return marked != NULL && fl_xml_read(&format, marked, &self, error) &&
           fl_attempts_finish(attempts, run, error);
}
