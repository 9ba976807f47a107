#include "web/text/account.h"

#include "web/text/brief.h"
#include "web/text/investigation.h"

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
write_line(FlPage *page, const json_t *line, const json_t *evidence)
{
    gint64 number = fl_json_get_integer(line, "line");
    gboolean marked = number == fl_json_get_integer(evidence, "line");
    const char *text = fl_json_get_string(line, "text") ?: "";
    g_autofree char *margin = g_strdup_printf("%c%5" G_GINT64_FORMAT, marked ? '>' : ' ', number);

    /* What matters in a long line may lie past the cut. */
    if (marked && g_utf8_strlen(text, -1) > FL_QUOTE_LENGTH)
        text = fl_json_get_string(evidence, "text");
    fl_page_write(page, marked ? FL_BLOCK_MARKED_LINE : FL_BLOCK_LINE, "$  ", margin);
    fl_page_hang(page);
    fl_page_add(page, "$", text);
}

static void
write_stack(FlPage *page, const json_t *frames)
{
    for (gsize i = 0, shown = 0; i < json_array_size(frames) && shown < SHOWN_FRAMES; i++) {
        const json_t *frame = json_array_get(frames, i);
        const char *function = fl_json_get_string(frame, "function");
        const char *file = fl_json_get_string(frame, "file");
        gint64 line = fl_json_get_integer(frame, "line");

        if (function == NULL && file == NULL)
            continue;
        if (shown++ == 0)
            fl_page_write(page, FL_BLOCK_HEADING,
                          "Stack, innermost first (* is the project's own)");
        fl_page_write(page, FL_BLOCK_LINE, fl_json_get_boolean(frame, "own") ? "* $" : "  $",
                      function ?: "??");
        if (file != NULL)
            fl_page_add(page, line > 0 ? " at $:#" : " in $", file, line);
    }
}

/* It has no log. */
static void
write_slowdown(FlPage *page, const json_t *cause)
{
    double cost =
        json_number_value(fl_json_get(fl_json_get(cause, "slowdown"), "seconds_per_night"));

    write_member(page, "$", fl_json_get(cause, "evidence"), "text");
    write_member(page, "~", cause, "reason");
    if (cost >= 1)
        fl_page_write(page, FL_BLOCK_DETAIL, "It costs # second(s) of machine time each night.",
                      (gint64)cost);
}

void
fl_account_write_evidence(FlPage *page, const json_t *finding)
{
    const json_t *evidence = fl_json_get(finding, "evidence");
    const json_t *context = fl_json_get(finding, "context");
    const char *test = fl_json_get_string(finding, "test");

    fl_page_write(page, FL_BLOCK_HEADING, test != NULL ? "Evidence, from $" : "Evidence", test);
    for (gsize i = 0; i < json_array_size(context); i++)
        write_line(page, json_array_get(context, i), evidence);
    if (fl_json_get(finding, "slowdown") != NULL)
        write_slowdown(page, finding);
    else
        write_member(page, evidence != NULL ? "Why this line: ~" : "Why no line: ~", finding,
                     "reason");
    write_member(page, "This may be wrong: ~", finding, "caveat");
    if (fl_json_get_boolean(finding, "weak") || fl_json_get(finding, "weakness") != NULL)
        fl_page_write(page, FL_BLOCK_DETAIL,
                      "This evidence does not tell one defect from another.");
    write_member(page, "Advice: ~", finding, "advice");
    write_stack(page, fl_json_get(finding, "frames"));
}

static void
write_build(FlPage *page, const char *words, const json_t *build)
{
    if (build != NULL)
        fl_page_write(page, FL_BLOCK_DETAIL, "~: $ on $, $", words,
                      fl_json_get_string(build, "name"), fl_json_get_string(build, "site"),
                      fl_json_get_string(build, "stamp"));
}

void
fl_account_write_suspects(FlPage *page, const json_t *suspects, gboolean clear)
{
    if (json_array_size(suspects) > 0)
        fl_page_write(page, FL_BLOCK_HEADING,
                      clear ? "Suspects: the first stands out"
                            : "No clear suspect: this order is weak evidence");
    for (gsize i = 0; i < MIN(json_array_size(suspects), SHOWN_SUSPECTS); i++) {
        const json_t *reasons = fl_json_get(json_array_get(suspects, i), "reasons");

        fl_page_begin(page, FL_BLOCK_DETAIL);
        fl_brief_add_commit(page, json_array_get(suspects, i));
        for (gsize j = 0; j < json_array_size(reasons); j++) {
            fl_page_write(page, FL_BLOCK_REASON, "~",
                          json_string_value(json_array_get(reasons, j)));
        }
    }
    if (json_array_size(suspects) > SHOWN_SUSPECTS)
        fl_page_write(page, FL_BLOCK_DETAIL, "and # more",
                      (gint64)json_array_size(suspects) - SHOWN_SUSPECTS);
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
    if (culprit != NULL) {
        fl_brief_write_suspect(page, cause);
    } else if (fl_brief_blames_commits(newest)) {
        write_member(page, "Suspects: ~", newest, "suspects_problem");
        fl_account_write_suspects(page, fl_json_get(newest, "suspects"),
                                  fl_json_get_boolean(newest, "clear_suspect"));
    }
    for (gsize i = 1; i < MIN(json_array_size(incidents), SHOWN_INCIDENTS); i++) {
        const json_t *incident = json_array_get(incidents, i);

        fl_page_write(
            page, FL_BLOCK_HEADING, "Also from @ to @ (~)", fl_json_get_integer(incident, "onset"),
            fl_json_get_integer(incident, "last_seen"), fl_json_get_string(incident, "state"));
        if (fl_json_get(cause, "branch_summary") != NULL)
            write_member(page, "Branch: $", incident, "branch");
        fl_brief_write_ranges(page, incident);
    }
    if (json_array_size(incidents) > SHOWN_INCIDENTS)
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "And # more incident(s).",
                      (gint64)json_array_size(incidents) - SHOWN_INCIDENTS);
}

static void
write_tests(FlPage *page, const json_t *cause)
{
    const json_t *tests = fl_json_get(cause, "tests");
    gint64 count = MAX(fl_json_get_integer(cause, "test_count"), (gint64)json_array_size(tests));

    if (json_array_size(tests) == 0)
        return;
    fl_page_write(page, FL_BLOCK_HEADING, "Tests");
    for (gsize i = 0; i < MIN(json_array_size(tests), SHOWN_TESTS); i++)
        fl_page_write(page, FL_BLOCK_DETAIL,
                      fl_json_get(cause, "slowdown") != NULL ? "$ (# slow run(s))"
                      : g_strcmp0(fl_json_get_string(cause, "kind"), "warning") == 0
                          ? "$ (# sighting(s))"
                          : "$ (# failure(s))",
                      fl_json_get_string(json_array_get(tests, i), "name"),
                      fl_json_get_integer(json_array_get(tests, i), "failures"));
    if (count > SHOWN_TESTS)
        fl_page_write(page, FL_BLOCK_DETAIL, "and # more", count - SHOWN_TESTS);
}

void
fl_account_write(FlPage *page, const json_t *cause)
{
    const json_t *scope = fl_json_get(cause, "scope");

    fl_page_write(page, FL_BLOCK_TITLE, "$: $", fl_json_get_string(cause, "id"),
                  fl_json_get_string(cause, "title"));
    fl_brief_write_status(page, cause);
    if (fl_json_get(fl_json_get(cause, "triage"), "owner") == NULL)
        write_member(page, "No owner. ~", fl_json_get(cause, "triage"), "owner_reason");
    write_member(page, "~", json_array_get(fl_json_get(cause, "incidents"), 0), "state_reason");
    for (gsize i = 0; i < json_array_size(scope); i++)
        fl_page_write(page, FL_BLOCK_DETAIL, "Scope: ~",
                      json_string_value(json_array_get(scope, i)));
    write_member(page, "Rule: $", cause, "rule");
    fl_account_write_evidence(page, cause);
    write_incidents(page, cause);
    fl_investigation_write(page, cause);
    write_tests(page, cause);
}
