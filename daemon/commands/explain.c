#include "classifiers/log/explain.h"
#include "daemon/command.h"
#include "daemon/rule-files.h"
#include "daemon/suspects.h"
#include "schema/records/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_PIPED                                                                                  \
    ((gsize)2 << 30) /* a file is mapped and may be any size; a pipe is held in memory */
#define LINES_BEFORE 3
#define LINES_AFTER 5
#define SHOWN_WIDTH 240
#define SHOWN_FRAMES 12
#define SHOWN_FINDINGS 5 /* in full; the others get a line each */
#define SHOWN_SUSPECTS 5
#define WRAP_WIDTH 96

typedef struct {
    gboolean json;
    char *test;
    char *status;
    char *build;
    char *repo;
    char *range;
    char *config;
    GStrv rules;
} Options;

static void
options_clear(Options *self)
{
    g_free(self->test);
    g_free(self->status);
    g_free(self->build);
    g_free(self->repo);
    g_free(self->range);
    g_free(self->config);
    g_strfreev(self->rules);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static GBytes *
read_descriptor(int descriptor, GError **error)
{
    struct stat status;
    char block[1 << 16];
    ssize_t length = 0;

    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
        g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(descriptor, FALSE, error);

        return file != NULL ? g_mapped_file_get_bytes(file) : NULL;
    }

    g_autoptr(GString) text = g_string_new(NULL);
    while ((length = read(descriptor, block, sizeof block)) > 0 && text->len + length < MAX_PIPED)
        g_string_append_len(text, block, length);
    if (length < 0)
        fl_fail(error, FL_ERROR_INVALID, "%s", g_strerror(errno));
    else if (length > 0)
        fl_fail(error, FL_ERROR_LIMIT,
                "more than 2 GiB came through a pipe; save it and name the file");
    return length == 0 ? g_string_free_to_bytes(g_steal_pointer(&text)) : NULL;
}

static GBytes *
read_log(const char *path, GError **error)
{
    int descriptor = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    GBytes *log = NULL;

    if (descriptor < 0) {
        fl_fail(error, FL_ERROR_NOT_FOUND, "%s", g_strerror(errno));
    } else {
        log = read_descriptor(descriptor, error);
        close(descriptor);
    }
    if (log == NULL)
        g_prefix_error(error, "cannot read %s: ", path);
    return log;
}

static json_t *
describe_finding(const FlFinding *finding)
{
    static const char *const kinds[] = {"plain", "launcher", "unbuilt", "silent", "follow-on"};
    json_t *frames = json_array();

    for (guint i = 0; i < finding->frames->len; i++) {
        const FlFrame *frame = finding->frames->pdata[i];

        json_array_append_new(
            frames, json_pack("{s:s?, s:s?, s:o, s:I, s:b}", "function", frame->function, "file",
                              frame->file, "line",
                              frame->line > 0 ? json_integer(frame->line) : json_null(), "log_line",
                              (json_int_t)frame->log_line, "own", frame->own));
    }
    return json_pack("{s:s?, s:s, s:o?, s:s, s:s, s:s, s:s?, s:s?, s:s?, s:s?, s:s?, s:s?, s:o}",
                     "rule", finding->rule, "fingerprint", finding->fingerprint, "evidence",
                     finding->line > 0 ? json_pack("{s:I, s:s}", "line", (json_int_t)finding->line,
                                                   "text", finding->text)
                                       : NULL,
                     "title", finding->title, "category", finding->category, "kind",
                     kinds[finding->kind], "weakness", finding->weakness, "reason", finding->reason,
                     "caveat", finding->caveat, "advice", finding->advice, "case",
                     finding->test_case, "target", finding->target, "frames", frames);
}

static void
print_json(const GPtrArray *findings, json_t *suspects, const GError *problem)
{
    g_autoptr(json_t) answer = describe_finding(findings->pdata[0]);
    json_t *others = json_array();

    for (guint i = 1; i < findings->len; i++)
        json_array_append_new(others, describe_finding(findings->pdata[i]));
    json_object_set_new(answer, "suspects",
                        suspects != NULL ? json_incref(suspects) : json_array());
    json_object_set_new(answer, "suspects_problem",
                        json_pack("s?", problem != NULL ? problem->message : NULL));
    json_object_set_new(answer, "other_findings", others);
    json_dumpf(answer, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
    putchar('\n');
}

/* Prints "LABEL: TEXT", wrapped; nothing if TEXT is NULL. */
static void
print_paragraph(const char *label, const char *text)
{
    if (text == NULL)
        return;

    g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
    int column = printf("%s:", label);
    for (GStrv word = words; *word != NULL; word++) {
        if (column + strlen(*word) >= WRAP_WIDTH)
            column = printf("\n ") - 1;
        column += printf(" %s", *word);
    }
    putchar('\n');
}

static void
print_context(GBytes *log, const FlFinding *finding)
{
    guint first = finding->line - MIN(finding->line - 1, LINES_BEFORE);
    g_auto(GStrv) lines = fl_log_dup_lines(log, first, finding->line - first + 1 + LINES_AFTER);

    for (guint i = 0; lines[i] != NULL; i++) {
        gboolean evidence = first + i == finding->line;
        gboolean cut = g_utf8_strlen(lines[i], -1) > SHOWN_WIDTH;

        if (cut)
            *g_utf8_offset_to_pointer(lines[i], SHOWN_WIDTH) = '\0';
        printf("%c %6u | %s%s\n", evidence ? '>' : ' ', first + i,
               evidence && cut ? finding->text : lines[i], cut && !evidence ? "..." : "");
    }
    putchar('\n');
}

static void
print_frames(const GPtrArray *frames)
{
    puts("Stack, innermost first (* marks the project's own frames):");
    for (guint i = 0, shown = 0; i < frames->len && shown < SHOWN_FRAMES; i++) {
        const FlFrame *frame = frames->pdata[i];

        if (frame->function == NULL && frame->file == NULL)
            continue;
        shown++;
        printf("  %c %s  %s", frame->own ? '*' : ' ',
               frame->function != NULL ? frame->function : "?",
               frame->file != NULL ? frame->file : "");
        if (frame->line > 0)
            printf(":%u", frame->line);
        putchar('\n');
    }
    putchar('\n');
}

static void
print_finding(GBytes *log, const FlFinding *finding)
{
    printf("%s\n\n", finding->title);
    if (finding->line > 0)
        print_context(log, finding);
    if (finding->frames->len > 0)
        print_frames(finding->frames);
    print_paragraph("Case", finding->test_case);
    print_paragraph("Target", finding->target);
    print_paragraph(finding->line > 0 ? "Why this line" : "Why no line", finding->reason);
    print_paragraph("Caution", finding->caveat);
    print_paragraph("Advice", finding->advice);
    printf("Rule: %s (%s)\n", finding->rule != NULL ? finding->rule : "none", finding->category);
    printf("Fingerprint: %s%s\n", finding->fingerprint, finding->weakness != NULL ? " (weak)" : "");
}

static void
print_suspects(const json_t *suspects)
{
    puts(fl_json_get_boolean(json_array_get(suspects, 0), "clear")
             ? "\nSuspects:"
             : "\nNo clear suspect. The commits, likeliest first:");
    for (gsize i = 0; i < MIN(json_array_size(suspects), SHOWN_SUSPECTS); i++) {
        const json_t *suspect = json_array_get(suspects, i);
        const json_t *reasons = json_object_get(suspect, "reasons");
        g_autofree char *subject = g_strdup(fl_json_get_string(suspect, "subject"));

        printf("  %.10s %s\n", fl_json_get_string(suspect, "commit"),
               subject != NULL ? g_strdelimit(subject, "\033\r\b", ' ') : "");
        for (gsize j = 0; j < json_array_size(reasons); j++)
            printf("             %s\n", json_string_value(json_array_get(reasons, j)));
    }
    if (json_array_size(suspects) > SHOWN_SUSPECTS)
        printf("  and %zu more\n", json_array_size(suspects) - SHOWN_SUSPECTS);
}

static void
print_text(GBytes *log, const GPtrArray *findings, const json_t *suspects, const GError *problem)
{
    for (guint i = 0; i < findings->len; i++) {
        const FlFinding *finding = findings->pdata[i];

        if (findings->len > 1)
            printf("%s[%u of %u] ", i > 0 && i <= SHOWN_FINDINGS ? "\n" : "", i + 1, findings->len);
        if (i < SHOWN_FINDINGS)
            print_finding(log, finding);
        else
            printf("%s (line %u)\n", finding->title, finding->line);
    }
    if (json_array_size(suspects) > 0)
        print_suspects(suspects);
    if (problem != NULL)
        printf("\nNo suspects: %s\n", problem->message);
}

static json_t *
find_suspects(const Options *options, GBytes *log, GPtrArray *findings, GError **error)
{
    if (options->repo == NULL)
        return json_array();

    g_autofree char *readable = fl_log_dup_readable(log);
    /* A build's name is weaker evidence than a test's, but all there is for a build error. */
    const char *tests[] = {options->test != NULL ? options->test : options->build, NULL};
    return fl_suspects_of_range(options->repo, options->range,
                                &(FlClues){.findings = findings, .log = readable, .tests = tests},
                                error);
}

static gboolean
check_options(const Options *options, int argc, FlStatus *status, GError **error)
{
    g_autofree char *word =
        g_ascii_strdown(options->status != NULL ? options->status : "failed", -1);

    if (argc != 2)
        return fl_fail(error, FL_ERROR_USAGE, "name one log, or - for standard input");
    if ((options->repo == NULL) != (options->range == NULL))
        return fl_fail(error, FL_ERROR_USAGE, "--repo and --range go together");
    if (!fl_status_from_string(word, status) || !fl_status_is_failure(*status))
        return fl_fail(error, FL_ERROR_USAGE,
                       "--status is one of failed, segfault, aborted, timeout, not-run, "
                       "build-error and configure-error, not \"%s\"",
                       options->status);
    return TRUE;
}

static int
run(int argc, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &options.json, "Print JSON", NULL},
        {"test", 0, 0, G_OPTION_ARG_STRING, (void *)&options.test, "The test that wrote the log",
         "NAME"},
        {"status", 0, 0, G_OPTION_ARG_STRING, (void *)&options.status,
         "How it ended: failed (the default), segfault, aborted, timeout, not-run, build-error or "
         "configure-error",
         "STATUS"},
        {"build", 0, 0, G_OPTION_ARG_STRING, (void *)&options.build,
         "The build's name, a clue to suspects when there is no test", "NAME"},
        {"repo", 0, 0, G_OPTION_ARG_FILENAME, (void *)&options.repo,
         "Rank suspects in this repository", "PATH"},
        {"range", 0, 0, G_OPTION_ARG_STRING, (void *)&options.range, "The commits to rank",
         "GOOD..BAD"},
        {"rules", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&options.rules,
         "Also use these rules; repeatable", "FILE"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, (void *)&options.config,
         "Also use this configuration's rules", "FILE"},
        {NULL},
    };
    FlStatus status = FL_STATUS_FAILED;

    if (!fl_command_parse(&fl_command_explain, entries, &argc, &argv, error) ||
        !check_options(&options, argc, &status, error))
        return FL_EXIT_USAGE;

    g_autoptr(FlRules) rules = fl_rule_files_load(options.config, options.rules, error);
    g_autoptr(GBytes) log = rules != NULL ? read_log(argv[1], error) : NULL;
    if (log == NULL)
        return FL_EXIT_FAILURE;

    g_autoptr(GPtrArray) findings = fl_explain(rules, log, options.test, status);
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) suspects = find_suspects(&options, log, findings, &problem);
    if (options.json)
        print_json(findings, suspects, problem);
    else
        print_text(log, findings, suspects, problem);
    /* A range too large or a git that hangs leaves a partial answer; a mistyped one is an error. */
    if (problem == NULL || g_error_matches(problem, FL_ERROR, FL_ERROR_LIMIT) ||
        g_error_matches(problem, FL_ERROR, FL_ERROR_UNAVAILABLE))
        return 0;
    g_propagate_error(error, g_steal_pointer(&problem));
    return FL_EXIT_FAILURE;
}

const FlCommand fl_command_explain = {
    .name = "explain",
    .arguments = "LOG|-",
    .summary = "Say why one log failed; needs no database",
    .examples = "  faultline explain job.log\n"
                "  ctest --output-on-failure 2>&1 | faultline explain -\n"
                "  faultline explain --json --test Solver_MPI_4 --status timeout solver.log\n"
                "  faultline explain --repo . --range v1.2..HEAD job.log\n",
    .run = run,
};
