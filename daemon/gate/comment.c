#include "daemon/gate/comment.h"

#include "web/text/brief.h"

#define SHOWN_NEW 20
#define SHOWN_OTHERS 5
#define SHOWN_FAILURES 3
/* No item starts after this many bytes. The rest is room for the longest one. */
#define FULL 45000

/* In the order of fl_standings. */
static const char *const headings[] = {
    "New",   "Perhaps new", "Already on the branch", "Also in other pull requests",
    "Flaky", "Environment"};

static gboolean
has_room(const FlPage *page, gsize shown, const json_t *list, gsize limit)
{
    return shown < MIN(json_array_size(list), limit) && fl_page_get_size(page) < FULL;
}

static void
write_rest(FlPage *page, gsize shown, const json_t *list)
{
    if (shown < json_array_size(list))
        fl_page_write(page, FL_BLOCK_ITEM, "and # more", (gint64)(json_array_size(list) - shown));
}

static void
write_title(FlPage *page, const json_t *judgement, FlGateResult result)
{
    const json_t *tests = fl_json_get(judgement, "tests");
    gint64 builds = (gint64)json_array_size(fl_json_get(judgement, "builds"));

    fl_page_write(page, FL_BLOCK_TITLE, "faultline: ");
    if (result == FL_GATE_FAIL)
        fl_page_add(page, "# new cause(s) of failure",
                    (gint64)json_array_size(fl_json_get(judgement, "new")));
    else
        fl_page_add(page, result == FL_GATE_PASS ? "no new failures" : "cannot tell");
    if (builds == 0)
        return;
    fl_page_write(page, FL_BLOCK_PARAGRAPH, "# test(s) passed, # failed and # did not run",
                  fl_json_get_integer(tests, "passed"), fl_json_get_integer(tests, "failed"),
                  fl_json_get_integer(tests, "not_run"));
    fl_page_add(page, ", in # build(s).", builds);
    if (fl_json_get_integer(tests, "untested") > 0)
        fl_page_add(page, " A build error or the environment left # untested.",
                    fl_json_get_integer(tests, "untested"));
}

static void
write_doubts(FlPage *page, const json_t *doubts)
{
    gsize i = 0;

    if (json_array_size(doubts) > 0)
        fl_page_write(page, FL_BLOCK_HEADING, "What could not be judged");
    for (; has_room(page, i, doubts, SHOWN_OTHERS); i++) {
        const json_t *doubt = json_array_get(doubts, i);

        fl_page_begin(page, FL_BLOCK_ITEM);
        if (fl_json_get_string(doubt, "build") != NULL)
            fl_page_add(page, "$: ", fl_json_get_string(doubt, "build"));
        fl_page_add(page, "~", fl_json_get_string(doubt, "reason"));
    }
    write_rest(page, i, doubts);
}

static void
write_failures(FlPage *page, const json_t *entry)
{
    const json_t *failures = fl_json_get(entry, "failures");
    gint64 shown = (gint64)MIN(json_array_size(failures), SHOWN_FAILURES);
    gint64 count = fl_json_get_integer(entry, "failure_count");

    fl_page_write(page, FL_BLOCK_DETAIL, "# failure(s)", count);
    for (gint64 i = 0; i < shown; i++) {
        const json_t *failure = json_array_get(failures, i);
        const json_t *build = fl_json_get(failure, "build");

        fl_page_add(page, i == 0 ? ": $" : ", $", fl_json_get_string(failure, "test") ?: "build");
        if (i + 1 == shown ||
            !json_equal(build, fl_json_get(json_array_get(failures, i + 1), "build")))
            fl_page_add(page, " in $", json_string_value(build));
    }
    if (count > shown)
        fl_page_add(page, ", and # more", count - shown);
}

static void
write_entry(FlPage *page, const FlBackend *backend, const json_t *entry, gboolean is_new)
{
    g_autoptr(json_t) cause = json_copy(fl_json_get(entry, "cause"));
    const json_t *first = json_array_get(fl_json_get(entry, "failures"), 0);
    const json_t *triage = fl_json_get(cause, "triage");
    const json_t *unexcused = fl_json_get(entry, "unexcused");
    gint64 blocked = fl_json_get_integer(cause, "blocked_requests");

    /* The cause's newest evidence may be another request's. */
    if (g_strcmp0(fl_json_get_string(first, "role"), "evidence") == 0)
        json_object_set(cause, "evidence", json_object_get(first, "evidence"));
    fl_brief_write_head(page, backend->dashboard, cause);
    write_failures(page, entry);
    fl_page_write(page, FL_BLOCK_DETAIL, "~", fl_json_get_string(entry, "reason"));
    if (unexcused != NULL)
        fl_page_add(
            page, fl_json_get(unexcused, "test_case") != NULL ? " See $, case $." : " See $.",
            fl_json_get_string(unexcused, "test"), fl_json_get_string(unexcused, "test_case"));
    if (blocked > 1)
        fl_page_add(page, " It blocks # pull requests.", blocked);
    if (!is_new && fl_json_get(triage, "issue") != NULL) {
        fl_page_begin(page, FL_BLOCK_DETAIL);
        fl_brief_add_issue(page, triage);
    }
}

static void
write_tests(FlPage *page, const char *words, const json_t *list)
{
    const json_t *names = fl_json_get(list, "tests");
    gint64 count = fl_json_get_integer(list, "count");
    gsize i = 0;

    if (count == 0)
        return;
    fl_page_write(page, FL_BLOCK_DETAIL, "# test(s) ~", count, words);
    for (; has_room(page, i, names, SHOWN_NEW); i++)
        fl_page_add(page, i == 0 ? ": $" : ", $", json_string_value(json_array_get(names, i)));
    if (count > (gint64)i)
        fl_page_add(page, ", and # more", count - (gint64)i);
}

static void
write_warnings(FlPage *page, const json_t *warnings)
{
    const json_t *items = fl_json_get(warnings, "items");
    gint64 count = fl_json_get_integer(warnings, "count");
    gsize i = 0;

    if (count > 0)
        fl_page_write(page, FL_BLOCK_HEADING, "New warnings (#), which block nothing", count);
    for (; has_room(page, i, items, SHOWN_NEW); i++) {
        const json_t *item = json_array_get(items, i);

        fl_page_write(page, FL_BLOCK_ITEM, "$", fl_json_get_string(item, "title"));
        fl_page_write(page, FL_BLOCK_EVIDENCE, "$", fl_json_get_string(item, "text"));
        fl_page_write(page, FL_BLOCK_DETAIL, "In $", fl_json_get_string(item, "build"));
        if (fl_json_get_string(item, "test") != NULL)
            fl_page_add(page, ", from $, which passed", fl_json_get_string(item, "test"));
    }
    if (count > (gint64)i)
        fl_page_write(page, FL_BLOCK_ITEM, "and # more", count - (gint64)i);
}

static void
write_dropped(FlPage *page, const json_t *dropped)
{
    gsize i = 0;

    if (json_array_size(dropped) > 0)
        fl_page_write(page, FL_BLOCK_HEADING, "Run by the branch, but not here");
    for (; has_room(page, i, dropped, SHOWN_OTHERS); i++) {
        const json_t *entry = json_array_get(dropped, i);

        fl_page_write(page, FL_BLOCK_ITEM, "In $", fl_json_get_string(entry, "build"));
        write_tests(page, "removed or left out", fl_json_get(entry, "removed"));
        write_tests(page, "disabled or skipped", fl_json_get(entry, "disabled"));
    }
    write_rest(page, i, dropped);
}

FlPage *
fl_comment_new(const json_t *judgement, const FlBackend *backend)
{
    FlPage *page = fl_page_new(FL_PAGE_MARKDOWN);

    write_title(page, judgement, fl_judgement_get_result(judgement));
    write_doubts(page, fl_json_get(judgement, "doubts"));
    for (gsize standing = 0; standing < G_N_ELEMENTS(headings); standing++) {
        const json_t *entries = fl_json_get(judgement, fl_standings[standing]);
        gsize i = 0;

        if (json_array_size(entries) > 0)
            fl_page_write(page, FL_BLOCK_HEADING, "~ (#)", headings[standing],
                          (gint64)json_array_size(entries));
        for (; has_room(page, i, entries, standing == 0 ? SHOWN_NEW : SHOWN_OTHERS); i++)
            write_entry(page, backend, json_array_get(entries, i), standing == 0);
        write_rest(page, i, entries);
        if (standing == 0)
            write_dropped(page, fl_json_get(judgement, "dropped"));
    }
    write_warnings(page, fl_json_get(judgement, "new_warnings"));
    return page;
}
