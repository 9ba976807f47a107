/* What ctest prints, alone or within a CI log. */
#include <string.h>

#include "collectors/files/buildlog.h"
#include "collectors/files/cilog.h"
#include "collectors/files/lines.h"
#include "collectors/files/rounds.h"
#include "schema/records/error.h"

/* Far past any real run, so that memory is bounded whatever a log holds. */
#define MAX_RUNNING 4096
#define NAME_LIMIT 4096
#define VERDICT_LIMIT 4096
/* Shared by the tests that run at one time. */
#define OUTPUT_LIMIT (2 * FL_OUTPUT_LIMIT)
/* ctest prints this for a test that has no time limit. */
#define NO_LIMIT_SECONDS 1e7
#define LIMITS_SIZE ((gsize)4 << 20)

typedef struct {
    int number;
    char *name;
    char *command;
    GString *output;
    GString *verdict; /* "***Failed  0.01 sec" */
    gboolean verbose; /* its output comes as "12: text" */
    gboolean in_header;
    gboolean bad_command; /* the console says "Not Run" where every other format says failed */
} Test;

typedef struct {
    FlRun *run;
    FlRounds *rounds;
    FlBuildLog *build_log;
    GHashTable *running; /* Test by number */
    int last_started;
    Test *ended;     /* its verdict or output may go on */
    char *prefix;    /* "[linux] " in a parallel Jenkins stage */
    gboolean nested; /* in the output of a test that runs ctest itself */
    gboolean in_summary;
    gboolean tested; /* some test has begun */
    GString *limits; /* as in FL_NOTE_LIMITS */
    gboolean quiet;  /* the output of some test was not shown as it ran */
} Reader;

static Test *
test_new(int number)
{
    Test *self = g_new0(Test, 1);

    self->number = number;
    self->output = g_string_new(NULL);
    self->verdict = g_string_new(NULL);
    return self;
}

static void
test_free(Test *self)
{
    g_free(self->name);
    g_free(self->command);
    g_string_free(self->output, TRUE);
    g_string_free(self->verdict, TRUE);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Test, test_free)

static gpointer
as_key(int number)
{
    return GINT_TO_POINTER(number); /* NOLINT(performance-no-int-to-ptr) */
}

static char *
dup_name(const char *text, gsize size)
{
    return g_strstrip(g_utf8_make_valid(text, (gssize)MIN(size, NAME_LIMIT)));
}

static gboolean
finish_test(Reader *self, GError **error)
{
    g_autoptr(Test) test = g_steal_pointer(&self->ended);

    if (test == NULL)
        return TRUE;
    /* ctest follows the output with an empty line of its own. */
    while (g_str_has_suffix(test->output->str, "\n\n") || strcmp(test->output->str, "\n") == 0)
        g_string_truncate(test->output, test->output->len - 1);

    double seconds = fl_progress_take_seconds(test->verdict);

    g_string_truncate(test->verdict, VERDICT_LIMIT);
    g_string_replace(test->verdict, "***", " ", 0);

    g_autofree char *detail = dup_name(test->verdict->str, test->verdict->len);
    FlResult result = {
        .name = test->name,
        .status = test->bad_command ? FL_STATUS_FAILED : fl_progress_get_status(detail),
        .seconds = seconds,
        .command = test->command,
        .output = test->output->str,
        .output_size = test->output->len,
    };

    self->quiet |= !test->verbose;
    result.detail = result.status != FL_STATUS_PASSED ? detail : NULL;
    return fl_rounds_add(self->rounds, test->number, &result, error);
}

static int
compare_tests(gconstpointer a, gconstpointer b)
{
    return ((const Test *)a)->number - ((const Test *)b)->number;
}

/* The tests that are still running never ended. */
static gboolean
finish_round(Reader *self, GError **error)
{
    g_autoptr(GList) running = g_list_sort(g_hash_table_get_values(self->running), compare_tests);
    gboolean added = finish_test(self, error);

    for (const GList *link = running; link != NULL && added; link = link->next) {
        const Test *test = link->data;
        FlResult result = {.name = test->name, .status = FL_STATUS_UNFINISHED};

        added = fl_rounds_add(self->rounds, test->number, &result, error);
    }
    g_hash_table_remove_all(self->running);
    return added;
}

static gboolean
start_test(Reader *self, int number, const char *name, GError **error)
{
    if (g_hash_table_size(self->running) == MAX_RUNNING)
        return fl_fail(error, FL_ERROR_LIMIT, "more than %d tests run at once", MAX_RUNNING);

    Test *test = test_new(number);

    test->name = dup_name(name, strlen(name));
    self->tested = TRUE;
    fl_build_log_start_tests(self->build_log);
    g_hash_table_insert(self->running, as_key(number), test);
    self->last_started = number;
    return finish_test(self, error);
}

static gboolean
end_test(Reader *self, const FlProgress *progress, char *name, const char *verdict, GError **error)
{
    gpointer test = NULL;

    if (!finish_test(self, error)) {
        g_free(name);
        return FALSE;
    }
    g_hash_table_steal_extended(self->running, as_key(progress->number), NULL, &test);
    self->ended = test != NULL ? test : test_new(progress->number);
    self->tested = TRUE;
    g_free(self->ended->name);
    self->ended->name = name;
    self->last_started = -1;
    g_string_append_len(self->ended->verdict, verdict, (gssize)strnlen(verdict, VERDICT_LIMIT));
    fl_build_log_start_tests(self->build_log);
    return fl_rounds_count(self->rounds, progress, error);
}

/* TEXT is the rest of the line that ends a test's header. */
static void
read_limit(Reader *self, const Test *test, const char *text)
{
    double seconds = g_ascii_strtod(text + strspn(text, ": "), NULL);

    if (seconds > 0 && seconds < NO_LIMIT_SECONDS && self->limits->len < LIMITS_SIZE)
        g_string_append_printf(self->limits, "%.0f %s\n", seconds * 1000, test->name);
}

/* "12: text", from ctest -V. */
static gboolean
read_verbose(Reader *self, char *line)
{
    int number = g_ascii_isdigit(*line) ? fl_text_skip_number(&line) : -1;
    Test *test = number >= 0 ? g_hash_table_lookup(self->running, as_key(number)) : NULL;

    if (test == NULL || !fl_text_skip(&line, ":"))
        return FALSE;
    fl_text_skip(&line, " ");
    if (!test->verbose) {
        if (!fl_text_skip(&line, "Test command:") && !fl_text_skip(&line, "MemCheck command:"))
            return FALSE;
        test->command = dup_name(line, strlen(line));
        test->verbose = test->in_header = TRUE;
    } else if (test->in_header) {
        test->in_header = !fl_text_skip(&line, "Test timeout computed to be");
        if (!test->in_header)
            read_limit(self, test, line);
    } else {
        gsize share = OUTPUT_LIMIT / g_hash_table_size(self->running);

        fl_text_add_line(test->output, line, MIN(share, FL_OUTPUT_LIMIT));
    }
    return TRUE;
}

/* "  2 - name (Failed)" counts where the log has lost the test's own line. */
static gboolean
read_summary_row(Reader *self, char *line, GError **error)
{
    int number = fl_text_skip_number(&line);
    char *open = number >= 0 && fl_text_skip(&line, " - ") ? g_strrstr(line, " (") : NULL;

    self->in_summary = open != NULL;
    if (open == NULL || fl_rounds_has_counted(self->rounds, number))
        return TRUE;

    g_autofree char *name = dup_name(line, open - line);
    g_autofree char *detail = dup_name(open + 2, strcspn(open + 2, ")"));
    FlResult result = {.name = name, .status = fl_progress_get_status(detail), .detail = detail};

    return fl_rounds_add(self->rounds, number, &result, error);
}

static void
set_once(char **field, const char *text)
{
    if (*field == NULL)
        *field = dup_name(text, strlen(text));
}

/* The lines with which a dashboard run names its build. */
static void
read_identity(FlRun *run, char *line)
{
    char *group = NULL;
    char *tag = NULL;

    if (fl_text_skip(&line, "   Site: ")) {
        set_once(&run->site, line);
        return;
    }
    line += strspn(line, " ");
    if (fl_text_skip(&line, "Build name: ")) {
        set_once(&run->build, line);
    } else if (fl_text_skip(&line, "Create new tag: ") && (group = strstr(line, " - ")) != NULL) {
        g_autofree char *stamp = g_strdup_printf("%.*s-%s", (int)(group - line), line, group + 3);

        set_once(&run->stamp, stamp);
    } else if (fl_text_skip(&line, "Use ") && (tag = strstr(line, " tag: ")) != NULL &&
               fl_stamp_get_time(tag + strlen(" tag: ")) != 0) {
        g_autofree char *stamp =
            g_strdup_printf("%s-%.*s", g_strchomp(tag + strlen(" tag: ")), (int)(tag - line), line);

        set_once(&run->stamp, stamp);
    }
}

static gboolean
read_outside(Reader *self, char *line, GError **error)
{
    if (self->in_summary && *line != '\0' && !read_summary_row(self, line, error))
        return FALSE;
    if (g_str_has_prefix(line, "The following tests FAILED:") ||
        g_str_has_prefix(line, "The following tests did not run:")) {
        self->in_summary = TRUE;
        fl_build_log_start_tests(self->build_log);
    }
    read_identity(self->run, line);
    fl_build_log_add_line(self->build_log, line);
    return TRUE;
}

/* A line that is none of ctest's own belongs to the test that last ended or started, if any. */
static gboolean
read_other(Reader *self, char *line, GError **error)
{
    Test *started = g_hash_table_lookup(self->running, as_key(self->last_started));

    if (self->ended != NULL && !self->ended->verbose &&
        strstr(self->ended->verdict->str, "***") != NULL) {
        fl_text_add_line(self->ended->output, line, FL_OUTPUT_LIMIT);
    } else if (started != NULL && g_str_has_prefix(line, "Process not started")) {
        started->bad_command = TRUE;
    } else if (started != NULL && started->output->len < NAME_LIMIT &&
               (g_str_has_prefix(line, "Unable to find ") ||
                g_str_has_prefix(line, "Failed test dependencies") ||
                g_str_has_prefix(line, "Failed to change working directory"))) {
        fl_text_add_line(started->output, line, FL_OUTPUT_LIMIT);
    } else if (self->ended == NULL && g_hash_table_size(self->running) == 0) {
        return read_outside(self, line, error);
    }
    return TRUE;
}

static gboolean
start_project(Reader *self, const char *directory, gboolean memcheck, GError **error)
{
    if (!finish_round(self, error))
        return FALSE;
    set_once(&self->run->directory, directory);
    fl_rounds_start(self->rounds, directory, memcheck);
    return TRUE;
}

static char *
skip_prefix(Reader *self, char *line)
{
    char *project = *line == '[' ? strstr(line, "] Test project ") : NULL;

    if (project != NULL && self->ended == NULL) {
        g_free(self->prefix);
        self->prefix = g_strndup(line, project + 1 - line);
    }
    if (self->prefix != NULL && fl_text_skip(&line, self->prefix))
        fl_text_skip(&line, " ");
    return line;
}

/* A verdict may quote a regular expression with line breaks in it, or have one after its code. */
static gboolean
continue_verdict(Test *test, char *line)
{
    if (test == NULL || test->verdict->len >= VERDICT_LIMIT)
        return FALSE;

    const char *verdict = test->verdict->str;
    const char *open = strstr(verdict, "Regex=[") != NULL ? strrchr(verdict, '[') : NULL;

    if ((open == NULL && !g_str_has_prefix(verdict, FL_PROGRESS_EXCEPTION)) ||
        strstr(open ?: verdict, " sec") != NULL)
        return FALSE;
    g_string_append_printf(test->verdict, "\n%s", g_strchomp(line));
    return TRUE;
}

static gboolean
read_line(Reader *self, char *line, GError **error)
{
    char *rest = line;
    gsize name_size = 0;
    FlProgress progress = {0};
    char *verdict = fl_progress_parse_result(&rest, &progress)
                        ? fl_progress_find_verdict(rest, &name_size)
                        : NULL;

    if (verdict != NULL)
        return end_test(self, &progress, dup_name(rest, name_size), g_strchomp(verdict), error);

    int number = fl_progress_parse_start(&line);

    if (number >= 0)
        return start_test(self, number, line, error);
    /* ctest has waited for every test, so any that seems to run on has only lost its line. */
    if (fl_progress_is_total(line)) {
        g_hash_table_remove_all(self->running);
        return finish_test(self, error);
    }
    if (fl_text_skip(&line, "Test project "))
        return start_project(self, line, FALSE, error);
    if (fl_text_skip(&line, "Memory check project "))
        return start_project(self, line, TRUE, error);
    return continue_verdict(self->ended, line) || read_verbose(self, line) ||
           read_other(self, line, error);
}

static gboolean
on_line(char *raw, gpointer data, GError **error)
{
    Reader *self = data;
    Test *ended = self->ended;
    gint64 time = self->run->start;
    char *line = skip_prefix(self, fl_ci_log_clean_line(raw, &time));

    /* Once tests have begun, a timestamp may be a test's own. */
    if (!self->tested)
        self->run->start = time;
    if (ended != NULL && (self->nested || g_str_has_prefix(line, "Test project "))) {
        self->nested = !fl_progress_is_total(line) && strstr(ended->verdict->str, "***") != NULL;
        if (self->nested || fl_progress_is_total(line))
            return read_other(self, line, error);
    }
    return read_line(self, line, error);
}

gboolean
fl_console_read(FlInput *input, FlRun *run, GError **error)
{
    g_autoptr(FlBuildLog) build_log = fl_build_log_new();
    g_autoptr(GHashTable) running =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)test_free);
    g_autoptr(FlRounds) rounds = fl_rounds_new();
    g_autoptr(GString) limits = g_string_new(NULL);
    Reader self = {
        .run = run, .build_log = build_log, .running = running, .rounds = rounds, .limits = limits};
    gboolean read = fl_lines_read(input, on_line, &self, error) && finish_round(&self, error) &&
                    fl_rounds_finish(rounds, run, error) &&
                    fl_build_log_finish(build_log, run, error);

    for (guint i = 0; i < run->parts->len; i++)
        ((FlPart *)run->parts->pdata[i])->with_output = !self.quiet;
    if (read && limits->len > 0)
        fl_part_add_note(fl_run_add_part(run, FL_PART_NOTES), FL_NOTE_LIMITS, limits->str);
    g_clear_pointer(&self.ended, test_free);
    g_free(self.prefix);
    return read && (run->parts->len > 0 || fl_format_fail_unknown(error));
}
