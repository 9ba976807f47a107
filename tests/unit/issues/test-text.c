#include "classifiers/issues/text.h"

#define REPORT "## Title\n\n```\nlog\n```\n\nold"
#define NEWER "## Title\n\n```\nlog\n```\n\nnew"

static void
test_title(void)
{
    g_autofree char *title = fl_issue_dup_title(" @ann\nfixes #1, a != b, gh-2 at https://x ");
    g_autofree char *hashes = g_strnfill(600, 'x');
    g_autofree char *cut = fl_issue_dup_title(hashes);

    g_assert_cmpstr(title, ==, "@\u200bann fixes #\u200b1, a != b, gh-\u200b2 at https:\u200b//x");
    g_assert_cmpint(g_utf8_strlen(cut, -1), <=, 255);
}

static void
test_marker(void)
{
    g_autofree char *marker = fl_issue_dup_marker("gate", "a -->\nb");
    g_autofree char *text = fl_issue_dup_comment(marker, "x\n/close\n<!-- faultline gate -->\n");
    g_autofree char *quoted = g_strconcat("> ", text, NULL);

    g_assert_cmpstr(
        text, ==,
        "<!-- faultline gate a%20--%3E%0Ab -->\n\nx\n /close\n<!--\u200b faultline gate -->");
    g_assert_true(fl_issue_has_marker(text, marker));
    g_assert_false(fl_issue_has_marker(text, "<!-- faultline gate -->"));
    g_assert_false(fl_issue_has_marker(quoted, marker));
    g_assert_false(fl_issue_has_marker(NULL, marker));
}

/* A person turns FROM into TO, and the next report then stands between BEFORE and AFTER. */
static void
check_edit(const char *from, const char *to, const char *before, const char *after)
{
    g_autoptr(GString) body = g_string_new(NULL);
    g_autofree char *first = fl_issue_dup_body(NULL, "k.1", REPORT);
    g_autofree char *plain = fl_issue_dup_body(NULL, "k.1", NEWER);
    g_autofree char *expected = g_strconcat(before, plain, after, NULL);

    g_string_printf(body, "^%s$", first);
    g_assert_cmpuint(g_string_replace(body, from, to, 0), >, 0);
    g_string_replace(body, "^", "", 0);
    g_string_replace(body, "$", "", 0);

    g_autofree char *second = fl_issue_dup_body(body->str, "k.1", NEWER);
    g_autofree char *third = fl_issue_dup_body(second, "k.1", NEWER);

    g_assert_cmpstr(second, ==, expected);
    g_assert_cmpstr(third, ==, expected);
}

static void
test_peoples_text_stays(void)
{
    check_edit("\n", "\r\n", "", "");
    check_edit("## Title\n", "", "", "");
    check_edit("^", "Above\n\n", "Above\n\n", "");
    check_edit("^", "Just before", "Just before\n", "");
    check_edit("$", "\n\nBelow", "", "\n\nBelow");
    check_edit("$", "At the end", "", "\n\nAt the end");
    check_edit("old", "old, says Ann", "", "\n\nold, says Ann\n");
    check_edit("## Title", "Try:\n```\nmake\n```\n## Title", "", "\n\nTry:\n```\nmake\n```");
}

static void
test_a_rewritten_body_is_kept_whole(void)
{
    g_autofree char *plain = fl_issue_dup_body(NULL, "k.1", NEWER);
    g_autofree char *body = fl_issue_dup_body("Mine", "k.1", NEWER);
    g_autofree char *expected = g_strconcat("Mine\n\n", plain, NULL);

    g_assert_cmpstr(body, ==, expected);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/issues/text/title", test_title);
    g_test_add_func("/issues/text/marker", test_marker);
    g_test_add_func("/issues/text/peoples-text-stays", test_peoples_text_stays);
    g_test_add_func("/issues/text/rewritten-body", test_a_rewritten_body_is_kept_whole);
    return g_test_run();
}
