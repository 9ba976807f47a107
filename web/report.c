/* A cause as a bug report in Markdown. */
#include "schema/read/failures.h"
#include "web/answers.h"
#include "web/markdown.h"

#define SHOWN_TESTS 10
#define SHOWN_FRAMES 10
#define SHOWN_SUSPECTS 3
#define SHORT_HASH 12

/* Each '$' in FORMAT stands for the next argument, a text that is set as code. NULL is "none". */
#define add(out, format, ...)                                                                      \
    add_texts(out, format, (const char *const[]){__VA_ARGS__ __VA_OPT__(, ) NULL})

static void
add_texts(GString *out, const char *format, const char *const *texts)
{
    for (const char *c = format; *c != '\0'; c++) {
        if (*c != '$') {
            g_string_append_c(out, *c);
            continue;
        }
        fl_markdown_add_code(out, *texts != NULL ? *texts : "none");
        texts++;
    }
}

static char *
dup_short_hash(const json_t *object, const char *key)
{
    return g_strndup(fl_json_get_string(object, key), SHORT_HASH);
}

static const char *
plural(gint64 count)
{
    return count == 1 ? "" : "s";
}

static void
add_summary(GString *out, const json_t *cause, const json_t *failure)
{
    g_autoptr(GDateTime) onset = g_date_time_new_from_unix_utc(fl_json_get_integer(cause, "onset"));
    g_autofree char *day = onset != NULL ? g_date_time_format(onset, "%F") : g_strdup("?");
    gint64 tests = fl_json_get_integer(cause, "test_count");
    gint64 configurations = fl_json_get_integer(cause, "configuration_count");
    json_t *phrase = NULL;
    gsize i = 0;

    add(out, "## $\n\n", fl_json_get_string(cause, "title"));
    g_string_append_printf(
        out, "- State: %s%s%s\n- Began on %s, in %d test%s and %d configuration%s\n",
        fl_json_get_string(cause, "state"), fl_json_get_boolean(cause, "flaky") ? ", flaky" : "",
        fl_json_get_boolean(cause, "regression") ? ", back after a fix" : "", day, (int)tests,
        plural(tests), (int)configurations, plural(configurations));
    json_array_foreach (json_object_get(cause, "scope"), i, phrase)
        add(out, "- Scope: $\n", json_string_value(phrase));
    add(out, "- Last seen in $ on $, $\n- faultline cause $\n",
        fl_json_get_string(failure, "build"), fl_json_get_string(failure, "site"),
        fl_json_get_string(failure, "stamp"), fl_json_get_string(cause, "id"));
}

static void
add_evidence(GString *out, const json_t *cause)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(cause, "context"), i, item)
        g_string_append_printf(text, "%s\n", fl_json_get_string(item, "text"));
    add(out, "\n### Evidence\n\n");
    fl_markdown_add_block(out, text->len > 0 ? text->str : "(no output)");
    if (fl_json_get_string(cause, "caveat") != NULL)
        add(out, "\nThis may be wrong: $\n", fl_json_get_string(cause, "caveat"));
    g_string_truncate(text, 0);
    json_array_foreach (json_object_get(cause, "frames"), i, item) {
        const char *function = fl_json_get_string(item, "function");

        if (i == SHOWN_FRAMES)
            break;
        g_string_append(text, function != NULL ? function : "??");
        if (fl_json_get_string(item, "file") != NULL)
            g_string_append_printf(text, " at %s", fl_json_get_string(item, "file"));
        if (fl_json_get_integer(item, "line") > 0)
            g_string_append_printf(text, ":%d", (int)fl_json_get_integer(item, "line"));
        g_string_append_c(text, '\n');
    }
    if (text->len > 0)
        fl_markdown_add_block(g_string_append(out, "\nStack:\n\n"), text->str);
}

static void
add_range(GString *out, const json_t *range)
{
    g_autofree char *good = dup_short_hash(range, "good");
    g_autofree char *bad = dup_short_hash(range, "bad");
    gint64 count = fl_json_get_integer(range, "commit_count");

    add(out, "- Last good $, first bad $", good, bad);
    if (g_strcmp0(fl_json_get_string(range, "repo"), "") > 0)
        add(out, " in $", fl_json_get_string(range, "repo"));
    if (count > 0)
        g_string_append_printf(out, ": %d commit%s", (int)count, plural(count));
    if (fl_json_get_string(range, "problem") != NULL)
        add(out, " ($)", fl_json_get_string(range, "problem"));
    add(out, "\n");
}

static void
add_origin(GString *out, const json_t *incident, const json_t *culprit)
{
    json_t *item = NULL;
    gsize i = 0;

    g_string_append_printf(out, "\n### What set it off\n\n- Origin: %s\n",
                           fl_json_get_string(incident, "origin"));
    json_array_foreach (json_object_get(incident, "changes"), i, item)
        add(out, "- $ changed from $ to $\n", fl_json_get_string(item, "name"),
            fl_json_get_string(item, "before"), fl_json_get_string(item, "after"));
    json_array_foreach (json_object_get(incident, "ranges"), i, item)
        add_range(out, item);
    if (json_is_object(culprit)) {
        add(out, "- Confirmed culprit: $\n", fl_json_get_string(culprit, "commit"));
        return;
    }
    json_array_foreach (json_object_get(incident, "suspects"), i, item) {
        g_autofree char *hash = dup_short_hash(item, "commit");
        json_t *reason = NULL;
        gsize j = 0;

        if (i == SHOWN_SUSPECTS)
            break;
        if (i == 0 && !fl_json_get_boolean(incident, "clear_suspect"))
            add(out, "- No commit stands out\n");
        add(out, "- Suspect: $ $\n", hash, fl_json_get_string(item, "subject"));
        json_array_foreach (json_object_get(item, "reasons"), j, reason)
            add(out, "  - $\n", json_string_value(reason));
    }
}

static void
add_tests(GString *out, const json_t *tests)
{
    if (json_array_size(tests) > 0)
        add(out, json_array_size(tests) > SHOWN_TESTS ? "\n### The tests that failed most\n\n"
                                                      : "\n### Tests\n\n");
    for (gsize i = 0; i < MIN(json_array_size(tests), SHOWN_TESTS); i++)
        add(out, "- $\n", fl_json_get_string(json_array_get(tests, i), "name"));
}

json_t *
fl_answer_report(const FlCall *call, GError **error)
{
    g_autoptr(json_t) cause = fl_answer_cause(call, error);

    if (cause == NULL)
        return NULL;

    g_autoptr(json_t) failure =
        fl_read_failure_row(call->store, fl_json_get_integer(cause, "failure"));
    g_autoptr(GString) out = g_string_new(NULL);

    add_summary(out, cause, failure);
    add_evidence(out, cause);
    if (json_is_object(json_object_get(cause, "incident")))
        add_origin(out, json_object_get(cause, "incident"),
                   json_object_get(json_object_get(cause, "triage"), "culprit"));
    add_tests(out, json_object_get(cause, "tests"));
    add(out, "\n### To reproduce\n\nIn the build tree of $:\n\n",
        fl_json_get_string(failure, "build"));
    fl_markdown_add_block(out, fl_json_get_string(json_object_get(cause, "commands"), "reproduce"));

    g_autofree char *markdown = g_utf8_make_valid(out->str, -1);

    return json_pack("{s:O, s:s}", "title", json_object_get(cause, "title"), "markdown", markdown);
}
