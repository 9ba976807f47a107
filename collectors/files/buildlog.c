#include "collectors/files/buildlog.h"

#include <string.h>

#include "collectors/files/lines.h"

/* As CTest scrapes a build log, so that both give the same text. */
#define MAX_ERRORS 50
#define CONTEXT_LINES 10    /* around an error, as CTest keeps by default */
#define CONFIGURE_LINES 40  /* CMake's message and its call stack follow the first line */
#define KEPT_LINE_SIZE 8192 /* a compiler's command line fits */

typedef enum {
    LINE_PLAIN,
    LINE_PROGRESS,
    LINE_BUILD_FAILED,
    LINE_COMPILE_ERROR,
    LINE_CONFIGURE_ERROR,
    LINE_CONFIGURE_FAILED,
    LINE_CONFIGURED,
    LINE_CHECKOUT,
} LineKind;

/* A group for each kind after LINE_PLAIN, in order. */
static const char line_pattern[] =
    "^(?:(\\[[ \\d/%]++\\] (?:Building|Linking|Built target|Generating) )"
    "|(\\S{0,200}make(?:\\.exe)?(?:\\[\\d+\\])?: \\*\\*\\* |ninja: (?:build stopped|error)"
    "|Build FAILED\\.|Error\\(s\\) when building project)"
    "|(.{0,500}?(?:[\\d)] ?: {1,2}(?:fatal |catastrophic |internal compiler )?error[: ]"
    "|: undefined reference to |: multiple definition of |\\berror LNK\\d)"
    "|\\S{1,200}: (?:fatal )?error: |\\S{0,200}ld: cannot find |(?:nvcc|nvlink|ptxas) "
    "+(?:fatal|error)"
    "|(?:Fatal )?Error: .* at \\(1\\)|Undefined symbols for )"
    "|(CMake Error)"
    "|(-- Configuring incomplete, errors occurred|CMake Generate step failed"
    "|Error\\(s\\) when configuring the project)"
    "|(-- Build files have been written to)"
    "|(Checking out (?:Revision )?[0-9a-f]{7}|.{0,200}git(?:\\.exe\"?)? log -1 --format))";

struct FlBuildLog {
    GRegex *regex;
    GString *note;
    GString *errors;
    GString *configure_errors;
    FlWarnings *warnings;
    FlWarnings *configure_warnings;
    GQueue before; /* the last lines that ERRORS lacks */
    guint n_errors;
    guint lines_after;
    guint configure_lines_after;
    gboolean after_tests;
    gboolean seen[LINE_CHECKOUT + 1];
};

FlBuildLog *
fl_build_log_new(void)
{
    FlBuildLog *self = g_new0(FlBuildLog, 1);

    self->regex =
        g_regex_new(line_pattern, G_REGEX_RAW | G_REGEX_NEWLINE_LF | G_REGEX_OPTIMIZE, 0, NULL);
    self->note = g_string_new(NULL);
    self->errors = g_string_new(NULL);
    self->configure_errors = g_string_new(NULL);
    self->warnings = fl_warnings_new(FALSE);
    self->configure_warnings = fl_warnings_new(TRUE);
    return self;
}

void
fl_build_log_free(FlBuildLog *self)
{
    g_regex_unref(self->regex);
    g_string_free(self->note, TRUE);
    g_string_free(self->errors, TRUE);
    g_string_free(self->configure_errors, TRUE);
    g_clear_pointer(&self->warnings, fl_warnings_free);
    g_clear_pointer(&self->configure_warnings, fl_warnings_free);
    g_queue_clear_full(&self->before, g_free);
    g_free(self);
}

static void
scrape(FlBuildLog *self, const char *line, gboolean is_error)
{
    if (is_error && self->n_errors < MAX_ERRORS) {
        self->n_errors++;
        self->lines_after = CONTEXT_LINES + 1;
        while (self->before.length > 0) {
            g_autofree char *context = g_queue_pop_head(&self->before);

            fl_text_add_line(self->errors, context, FL_OUTPUT_LIMIT);
        }
    }
    if (self->lines_after > 0) {
        self->lines_after--;
        fl_text_add_line(self->errors, line, FL_OUTPUT_LIMIT);
        return;
    }
    g_queue_push_tail(&self->before, g_strndup(line, MIN(strlen(line), KEPT_LINE_SIZE)));
    if (self->before.length > CONTEXT_LINES)
        g_free(g_queue_pop_head(&self->before));
}

void
fl_build_log_add_line(FlBuildLog *self, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    LineKind kind = *line != '\0' && g_regex_match(self->regex, line, 0, &match)
                        ? (LineKind)(g_match_info_get_match_count(match) - 1)
                        : LINE_PLAIN;

    if (kind == LINE_PROGRESS)
        self->after_tests = FALSE;
    else
        fl_text_add_line(self->note, line, FL_CONSOLE_NOTE_LIMIT);
    fl_warnings_read(self->configure_warnings, line);
    if (!self->after_tests)
        fl_warnings_read(self->warnings, line);
    if (self->after_tests && (kind == LINE_BUILD_FAILED || kind == LINE_COMPILE_ERROR))
        return;
    self->seen[kind] = TRUE;
    if (!self->after_tests)
        scrape(self, line, kind == LINE_BUILD_FAILED || kind == LINE_COMPILE_ERROR);

    if (kind == LINE_CONFIGURE_ERROR || kind == LINE_CONFIGURE_FAILED)
        self->configure_lines_after = kind == LINE_CONFIGURE_ERROR ? CONFIGURE_LINES : 1;
    if (self->configure_lines_after > 0) {
        self->configure_lines_after--;
        fl_text_add_line(self->configure_errors, line, FL_CONSOLE_NOTE_LIMIT);
    }
}

void
fl_build_log_start_tests(FlBuildLog *self)
{
    self->after_tests = TRUE;
    self->lines_after = 0;
    self->configure_lines_after = 0;
    g_queue_clear_full(&self->before, g_free);
}

static gboolean
add_error(FlPart *part, FlStatus status, const GString *log, GError **error)
{
    FlResult result = {.name = "", .status = status, .output = log->str, .output_size = log->len};

    return fl_part_add_result(part, &result, error);
}

gboolean
fl_build_log_finish(FlBuildLog *self, FlRun *run, GError **error)
{
    gboolean unconfigured = self->seen[LINE_CONFIGURE_FAILED];
    /* When make runs CMake again, its failure only repeats CMake's. */
    gboolean failed =
        self->seen[LINE_BUILD_FAILED] && (self->seen[LINE_COMPILE_ERROR] || !unconfigured);
    gboolean built = (self->seen[LINE_PROGRESS] || self->warnings->text->len > 0) &&
                     !self->seen[LINE_COMPILE_ERROR] && !unconfigured;

    if (run->parts->len == 0 && !failed && !unconfigured && !built)
        return TRUE;
    fl_warnings_finish(self->warnings);
    run->names_checkout = self->seen[LINE_CHECKOUT];
    fl_part_add_note(fl_run_add_part(run, FL_PART_NOTES), FL_NOTE_CONSOLE, self->note->str);
    if (unconfigured || self->seen[LINE_CONFIGURED]) {
        FlPart *part = fl_run_add_part(run, FL_PART_CONFIGURE);

        part->warnings = g_steal_pointer(&self->configure_warnings);
        if (unconfigured &&
            !add_error(part, FL_STATUS_CONFIGURE_ERROR, self->configure_errors, error))
            return FALSE;
    }
    if (failed) {
        FlPart *part = fl_run_add_part(run, FL_PART_BUILD);

        part->warnings = g_steal_pointer(&self->warnings);
        part->build_errors = self->n_errors;
        return add_error(part, FL_STATUS_BUILD_ERROR, self->errors, error);
    }
    if (built)
        fl_run_add_part(run, FL_PART_BUILD)->warnings = g_steal_pointer(&self->warnings);
    return TRUE;
}
