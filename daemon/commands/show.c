#include "daemon/cli/brief.h"
#include "daemon/cli/lookup.h"
#include "daemon/command.h"

#define SHOWN_FRAMES 12
#define SHOWN_SUSPECTS 5
#define SHOWN_TESTS 10
#define SHOWN_INCIDENTS 5

/* A detail, unless OBJECT has no KEY. FORMAT takes one text. */
static void
write_member(FlPage *page, const char *format, const json_t *object, const char *key)
{
    if (fl_json_get_string(object, key) != NULL)
        fl_page_write(page, FL_BLOCK_DETAIL, format, fl_json_get_string(object, key));
}

static void
write_evidence(FlPage *page, const json_t *cause)
{
    gint64 evidence = fl_json_get_integer(fl_json_get(cause, "evidence"), "line");
    json_t *item = NULL;
    gsize i = 0;

    fl_page_write(page, FL_BLOCK_HEADING, "Evidence, from $",
                  fl_json_get_string(cause, "test") ?: "the build");
    json_array_foreach (json_object_get(cause, "context"), i, item) {
        gint64 line = fl_json_get_integer(item, "line");
        g_autofree char *margin =
            g_strdup_printf("%c%5" G_GINT64_FORMAT, line == evidence ? '>' : ' ', line);

        fl_page_write(page, line == evidence ? FL_BLOCK_EVIDENCE : FL_BLOCK_DETAIL, "$  ", margin);
        fl_page_hang(page);
        fl_page_add(page, "$", fl_json_get_string(item, "text"));
    }
    write_member(page, "Why: ~", cause, "reason");
    write_member(page, "This may be wrong: ~", cause, "caveat");
    if (fl_json_get_boolean(cause, "weak"))
        fl_page_write(page, FL_BLOCK_DETAIL,
                      "This evidence does not tell one defect from another.");
    write_member(page, "Advice: ~", cause, "advice");
}

static void
write_stack(FlPage *page, const json_t *frames)
{
    if (json_array_size(frames) > 0)
        fl_page_write(page, FL_BLOCK_HEADING, "Stack (* is the project's own)");
    for (gsize i = 0; i < MIN(json_array_size(frames), SHOWN_FRAMES); i++) {
        const json_t *frame = json_array_get(frames, i);

        fl_page_write(page, FL_BLOCK_DETAIL, fl_json_get_boolean(frame, "own") ? "* $" : "  $",
                      fl_json_get_string(frame, "function") ?: "??");
        if (fl_json_get_string(frame, "file") != NULL)
            fl_page_add(page, fl_json_get_integer(frame, "line") > 0 ? " at $:#" : " in $",
                        fl_json_get_string(frame, "file"), fl_json_get_integer(frame, "line"));
    }
}

static void
write_build(FlPage *page, const char *words, const json_t *build)
{
    if (build != NULL)
        fl_page_write(page, FL_BLOCK_DETAIL, "~: $ on $, $", words,
                      fl_json_get_string(build, "name"), fl_json_get_string(build, "site"),
                      fl_json_get_string(build, "stamp"));
}

static void
write_suspects(FlPage *page, const json_t *incident)
{
    const json_t *suspects = fl_json_get(incident, "suspects");

    write_member(page, "Suspects: ~", incident, "suspects_problem");
    if (json_array_size(suspects) > 0)
        fl_page_write(page, FL_BLOCK_HEADING,
                      fl_json_get_boolean(incident, "clear_suspect")
                          ? "Suspects: the first stands out"
                          : "No clear suspect: this order is weak evidence");
    for (gsize i = 0; i < MIN(json_array_size(suspects), SHOWN_SUSPECTS); i++) {
        const json_t *reasons = fl_json_get(json_array_get(suspects, i), "reasons");

        fl_page_write(page, FL_BLOCK_DETAIL, "#. ", (gint64)i + 1);
        fl_brief_add_commit(page, json_array_get(suspects, i));
        for (gsize j = 0; j < json_array_size(reasons); j++) {
            fl_page_write(page, FL_BLOCK_DETAIL, "   - ");
            fl_page_hang(page);
            fl_page_add(page, "~", json_string_value(json_array_get(reasons, j)));
        }
    }
}

static void
write_incidents(FlPage *page, const json_t *cause)
{
    const json_t *incidents = fl_json_get(cause, "incidents");
    const json_t *newest = json_array_get(incidents, 0);
    const json_t *culprit = fl_json_get(fl_json_get(cause, "triage"), "culprit");

    if (newest == NULL)
        return;
    fl_page_write(page, FL_BLOCK_HEADING, "Origin: ~", fl_json_get_string(newest, "origin"));
    write_member(page, "~", newest, "origin_reason");
    write_build(page, "Last good", fl_json_get(newest, "last_good"));
    write_build(page, "First bad", fl_json_get(newest, "first_bad"));
    write_build(page, "Compared with", fl_json_get(newest, "compared_with"));
    fl_brief_write_ranges(page, newest);
    if (culprit != NULL)
        fl_brief_write_suspect(page, cause);
    else
        write_suspects(page, newest);
    for (gsize i = 1; i < MIN(json_array_size(incidents), SHOWN_INCIDENTS); i++) {
        const json_t *incident = json_array_get(incidents, i);

        fl_page_write(
            page, FL_BLOCK_HEADING, "Also from @ to @ (~)", fl_json_get_integer(incident, "onset"),
            fl_json_get_integer(incident, "last_seen"), fl_json_get_string(incident, "state"));
        fl_brief_write_ranges(page, incident);
    }
}

static void
write_tests(FlPage *page, const json_t *cause)
{
    const json_t *tests = fl_json_get(cause, "tests");
    gint64 count = MAX(fl_json_get_integer(cause, "test_count"), (gint64)json_array_size(tests));

    if (json_array_size(tests) > 0)
        fl_page_write(page, FL_BLOCK_HEADING, "Tests");
    for (gsize i = 0; i < MIN(json_array_size(tests), SHOWN_TESTS); i++)
        fl_page_write(page, FL_BLOCK_DETAIL, "$ (# failure(s))",
                      fl_json_get_string(json_array_get(tests, i), "name"),
                      fl_json_get_integer(json_array_get(tests, i), "failures"));
    if (count > SHOWN_TESTS)
        fl_page_write(page, FL_BLOCK_DETAIL, "and # more", count - SHOWN_TESTS);
}

static void
write_notes(FlPage *page, const json_t *cause)
{
    json_t *verdict = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(cause, "verdicts"), i, verdict) {
        if (g_strcmp0(fl_json_get_string(verdict, "kind"), "note") == 0 &&
            fl_json_get(verdict, "undone_time") == NULL)
            fl_page_write(page, FL_BLOCK_DETAIL, "Note by $ on @: ~",
                          fl_json_get_string(verdict, "author"),
                          fl_json_get_integer(verdict, "time"),
                          fl_json_get_string(fl_json_get(verdict, "value"), "text"));
    }
}

static gboolean
print_cause(const FlBackend *backend, const json_t *cause, GError **error)
{
    g_autoptr(FlPage) page = fl_page_new(FL_PAGE_TERMINAL);
    g_autofree char *link = fl_backend_dup_link(backend, fl_json_get_string(cause, "id"));
    const char *reproduce = fl_json_get_string(fl_json_get(cause, "commands"), "reproduce");
    const char *bisect = fl_json_get_string(fl_json_get(cause, "commands"), "bisect");
    json_t *phrase = NULL;
    gsize i = 0;

    fl_page_write(page, FL_BLOCK_TITLE, "$: $", fl_json_get_string(cause, "id"),
                  fl_json_get_string(cause, "title"));
    fl_brief_write_status(page, cause);
    write_member(page, "~", json_array_get(fl_json_get(cause, "incidents"), 0), "state_reason");
    json_array_foreach (json_object_get(cause, "scope"), i, phrase)
        fl_page_write(page, FL_BLOCK_DETAIL, "Scope: ~", json_string_value(phrase));
    write_member(page, "Rule: $", cause, "rule");
    write_notes(page, cause);
    write_evidence(page, cause);
    write_stack(page, fl_json_get(cause, "frames"));
    write_incidents(page, cause);
    write_tests(page, cause);
    fl_page_write(page, FL_BLOCK_HEADING, "Next");
    if (reproduce != NULL)
        fl_page_write(page, FL_BLOCK_COMMAND, "~", reproduce);
    if (bisect != NULL && fl_json_get(fl_json_get(cause, "triage"), "culprit") == NULL)
        fl_page_write(page, FL_BLOCK_COMMAND, "~", bisect);
    if (link != NULL)
        fl_page_write(page, FL_BLOCK_COMMAND, "~", link);
    return fl_page_print(page, NULL, error);
}

static int
run(int argc, char **argv, GError **error)
{
    g_auto(FlBackendOptions) where = {0};
    gboolean json = FALSE;
    const GOptionEntry options[] = {
        FL_BACKEND_OPTIONS(&where),
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the cause as the API does", NULL},
        {NULL},
    };

    if (!fl_command_parse(&fl_command_show, options, &argc, &argv, error) ||
        !fl_command_require(argv[1], "a cause's id", error) ||
        !fl_command_expect_no_arguments(argc - 1, argv + 1, error))
        return FL_EXIT_FAILURE;

    g_autoptr(FlBackend) backend = where.project != NULL ? fl_backend_new_for_project(&where, error)
                                                         : fl_backend_new(&where, error);
    g_autoptr(json_t) cause = backend != NULL ? fl_lookup_cause(backend, argv[1], error) : NULL;

    if (cause == NULL)
        return FL_EXIT_FAILURE;
    return (json ? fl_print_json(cause, error) : print_cause(backend, cause, error))
               ? 0
               : FL_EXIT_FAILURE;
}

const FlCommand fl_command_show = {
    "show",
    "CAUSE",
    "Show a cause: its evidence, range, suspects and tests",
    "  faultline show --db ci.db 3fa9    # an id, or the start of one\n"
    "  faultline show --url https://faultline.example.org --json 3fa9 | jq .incidents\n",
    run,
};
