#include "web/routes/report.h"

#include "classifiers/slowdowns/words.h"
#include "schema/conclusions/laps.h"
#include "schema/read/failures.h"
#include "schema/read/issues.h"
#include "web/routes/answers.h"
#include "web/text/account.h"
#include "web/text/brief.h"
#include "web/text/investigation.h"

#define SHOWN_CONFIGURATIONS 20
#define SHOWN_TESTS 10
#define SHOWN_RISES 10
/* In bytes. With the longest of each, half of GitHub's limit is left for what people add. */
#define TESTS_SIZE 12000
#define SCRIPT_SIZE 8000

/* A page cuts long quotations, but not the lines of a log or a stack. */
static void
shorten(const json_t *items, const char *key, glong length)
{
    for (gsize i = 0; i < json_array_size(items); i++) {
        const char *text = fl_json_get_string(json_array_get(items, i), key);

        if (text != NULL && g_utf8_strlen(text, -1) > length)
            fl_json_set(json_array_get(items, i), key,
                        json_sprintf("%.*s...",
                                     (int)(g_utf8_offset_to_pointer(text, length) - text), text));
    }
}

static void
write_configuration(FlPage *page, const json_t *configuration, gsize full)
{
    const json_t *tests = fl_json_get(configuration, "tests");
    gint64 count = fl_json_get_integer(configuration, "test_count");
    gsize i = 0;

    fl_page_write(page, FL_BLOCK_ITEM, "$", fl_json_get_string(configuration, "name"));
    if (g_strcmp0(fl_json_get_string(configuration, "site"), "") != 0)
        fl_page_add(page, " on $", fl_json_get_string(configuration, "site"));
    if (fl_json_get(configuration, "branch") != NULL)
        fl_page_add(page, ", branch $", fl_json_get_string(configuration, "branch"));
    fl_page_add(page, count > 0 ? ": # test(s)" : ": the build", count);
    fl_page_add(page,
                fl_json_get_boolean(configuration, "failing") ? " on @" : " on @, and not since",
                fl_json_get_integer(configuration, "last_seen"));
    for (; i < json_array_size(tests) && fl_page_get_size(page) < full; i++)
        fl_page_write(page, FL_BLOCK_DETAIL, "$", json_string_value(json_array_get(tests, i)));
    if (count > (gint64)i)
        fl_page_write(page, FL_BLOCK_DETAIL, "and # more", count - (gint64)i);
}

static void
write_configurations(FlPage *page, const json_t *configurations)
{
    gsize count = json_array_size(configurations);
    gsize full = fl_page_get_size(page) + TESTS_SIZE;
    gsize i = 0;

    if (count > 0)
        fl_page_write(page, FL_BLOCK_HEADING, "Tests by configuration");
    for (; i < MIN(count, SHOWN_CONFIGURATIONS) && fl_page_get_size(page) < full; i++)
        write_configuration(page, json_array_get(configurations, i), full);
    if (count > i)
        fl_page_write(page, FL_BLOCK_ITEM, "and # more configuration(s)", (gint64)(count - i));
}

static void
write_run_times(FlPage *page, FlStore *store, const char *cause)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) rises = fl_store_list_cause_rises(store, cause, strings);

    if (rises->len > 0)
        fl_page_write(page, FL_BLOCK_HEADING, "Run times");
    for (guint i = 0; i < MIN(rises->len, SHOWN_RISES); i++) {
        const FlCauseRise *own = &g_array_index(rises, FlCauseRise, i);
        g_autofree char *times = fl_rise_dup_times(&own->rise);

        fl_page_write(page, FL_BLOCK_ITEM, own->test != NULL ? "$" : "All tests together",
                      own->test);
        fl_page_add(page, " in $: ~", own->configuration_name, times);
    }
    if (rises->len > SHOWN_RISES)
        fl_page_write(page, FL_BLOCK_ITEM, "and # more", (gint64)rises->len - SHOWN_RISES);
}

static void
write_reproducer(FlPage *page, FlStore *store, const json_t *cause)
{
    g_autoptr(json_t) failure = fl_read_failure_row(store, fl_json_get_integer(cause, "failure"));
    const json_t *commands = fl_json_get(cause, "commands");
    const char *script = fl_json_get_string(commands, "reproduce") ?: "";
    const json_t *warned = fl_json_get(fl_json_get(cause, "places"), "build");
    const json_t *last = warned ?: failure;

    fl_page_write(page, FL_BLOCK_HEADING, "To reproduce");
    fl_page_write(page, FL_BLOCK_PARAGRAPH, "It was last seen in $ on $, $.",
                  fl_json_get_string(last, warned != NULL ? "name" : "build"),
                  fl_json_get_string(last, "site"), fl_json_get_string(last, "stamp"));
    if (strlen(script) > SCRIPT_SIZE) {
        fl_page_add(page, " The commands are too long to give here, and are on the cause's page.");
        return;
    }
    if (json_equal(fl_json_get(commands, "reproduce"), fl_json_get(commands, "rerun")))
        fl_page_add(page, " In that build's tree:");
    fl_write_commands(page, script);
}

json_t *
fl_dup_report(const FlCall *call, const char *home)
{
    g_autoptr(json_t) cause = fl_answer_cause(call, NULL);

    if (cause == NULL)
        return NULL;

    g_autoptr(json_t) configurations =
        fl_read_tests_by_configuration(call->store, call->cause, SHOWN_TESTS);
    g_autoptr(FlPage) page = fl_page_new(FL_PAGE_MARKDOWN);
    g_autofree char *link = fl_brief_dup_link(call->url, cause);
    json_t *triage = fl_json_get(cause, "triage");

    /* A rule's advice is for whoever triages, and says nothing of this defect. */
    json_object_del(cause, "advice");
    if (json_array_size(configurations) > 0)
        json_object_del(cause, "tests");
    if (g_strcmp0(home, fl_json_get_string(fl_json_get(triage, "issue"), "url")) == 0)
        json_object_del(triage, "issue");
    shorten(fl_json_get(cause, "context"), "text", FL_QUOTE_LENGTH);
    shorten(fl_json_get(cause, "frames"), "function", FL_QUOTE_LENGTH);
    shorten(fl_json_get(cause, "frames"), "file", FL_QUOTE_LENGTH);
    fl_account_write(page, cause);
    if (fl_json_get(cause, "slowdown") != NULL)
        write_run_times(page, call->store, call->cause);
    write_configurations(page, configurations);
    write_reproducer(page, call->store, cause);
    fl_page_write(page, FL_BLOCK_PARAGRAPH, "This is cause & in faultline.", call->cause, link);
    return json_pack("{s:O, s:s}", "title", json_object_get(cause, "title"), "markdown",
                     fl_page_finish(page));
}

json_t *
fl_answer_report(const FlCall *call, GError **error)
{
    return fl_dup_report(call, NULL);
}
