#include "daemon/notify/message.h"

static json_t *
event_new(const char *kind, const char *title, const char *origin, gboolean clear)
{
    return json_pack(
        "{s:s, s:s, s:s, s:{s:s, s:s, s:i, s:i, s:i, s:[s], s:[{s:s, s:s}], s:{s:s, s:b,"
        " s:[{s:s, s:s, s:s, s:i}], s:[{s:s, s:s, s:s, s:i}], s:[{s:s, s:s, s:s}], s:[{s:s, "
        "s:s}]}}}",
        "kind", kind, "project", "P", "cause", "c1", "data", "title", title, "evidence", "7 < 6",
        "failures", 2000, "test_count", 500, "configuration_count", 1, "packages", "Mesh",
        "configurations", "site", "cluster", "name", "gnu", "incident", "origin", origin,
        "clear_suspect", clear, "ranges", "repo", "", "good", "aaaaaaaaaaaa", "bad", "bbbbbbbbbbbb",
        "commit_count", 6, "fix_ranges", "repo", "lib", "bad", "cc", "good", "dd", "commit_count",
        1, "changes", "name", "DEBUG", "before", "OFF", "after", "ON", "suspects", "commit", "ee",
        "subject", "Shrink the halo");
}

static void
test_a_new_cause(void)
{
    g_autoptr(json_t) event = event_new("cause.new", "Out of bounds", "commit", TRUE);
    g_autofree char *body = fl_message_dup_body(event, "http://h/causes/c1", FL_MARKUP_NONE);

    g_assert_cmpstr(body, ==,
                    "New cause in P: Out of bounds\n"
                    "Evidence: 7 < 6\n"
                    "2000 failures of 500 tests in 1 configuration\n"
                    "Packages: Mesh\n"
                    "Configurations: gnu on cluster\n"
                    "Began between aaaaaaaaaa and bbbbbbbbbb: 6 commits\n"
                    "Suspect: ee Shrink the halo\n"
                    "http://h/causes/c1\n");
}

static void
test_a_return_has_its_own_counts(void)
{
    g_autoptr(json_t) event = event_new("cause.regressed", "t", "commit", TRUE);

    json_object_set_new(
        json_object_get(event, "data"), "current",
        json_pack("{s:i, s:i, s:i}", "failures", 2, "test_count", 1, "configuration_count", 1));

    g_autofree char *body = fl_message_dup_body(event, NULL, FL_MARKUP_NONE);

    g_assert_nonnull(strstr(body, "\n2 failures of 1 test in 1 configuration\n"));
}

static void
test_no_commit_is_blamed_in_doubt(void)
{
    g_autoptr(json_t) unclear = event_new("cause.new", "t", "commit", FALSE);
    g_autoptr(json_t) setting = event_new("cause.new", "t", "configuration", TRUE);
    g_autofree char *of_unclear = fl_message_dup_body(unclear, NULL, FL_MARKUP_NONE);
    g_autofree char *of_setting = fl_message_dup_body(setting, NULL, FL_MARKUP_NONE);

    g_assert_null(strstr(of_unclear, "Suspect"));
    g_assert_null(strstr(of_setting, "Suspect"));
    g_assert_nonnull(strstr(of_setting, "Changed: DEBUG from OFF to ON\n"));
}

static void
test_a_fix_gives_its_own_range(void)
{
    g_autoptr(json_t) event = event_new("cause.fixed", "t", "commit", TRUE);
    g_autofree char *body = fl_message_dup_body(event, NULL, FL_MARKUP_NONE);

    g_assert_true(g_str_has_suffix(body, "cluster\nFixed in lib between cc and dd: 1 commit\n"));
}

static void
test_log_text_stays_text(void)
{
    g_autoptr(json_t) event = event_new("cause.new", "`@all <!here|x> &\r\nBcc:", "commit", TRUE);
    g_autofree char *slack = fl_message_dup_body(event, NULL, FL_MARKUP_SLACK);
    g_autofree char *markdown = fl_message_dup_body(event, NULL, FL_MARKUP_MARKDOWN);
    g_autofree char *subject = fl_message_dup_subject(event);

    g_assert_true(
        g_str_has_prefix(slack, "*New cause* in `P`: `'@\u200Ball &lt;!here|x&gt; &amp;  Bcc:`\n"));
    g_assert_true(g_str_has_prefix(
        markdown, "**New cause** in `P`: `'@\u200Ball <\u200B!here\u2502x> &  Bcc:`\n"));
    g_assert_cmpstr(subject, ==, "New cause in P: `@all <!here|x> &  Bcc:");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/message/a-new-cause", test_a_new_cause);
    g_test_add_func("/message/a-return-has-its-own-counts", test_a_return_has_its_own_counts);
    g_test_add_func("/message/no-commit-is-blamed-in-doubt", test_no_commit_is_blamed_in_doubt);
    g_test_add_func("/message/a-fix-gives-its-own-range", test_a_fix_gives_its_own_range);
    g_test_add_func("/message/log-text-stays-text", test_log_text_stays_text);
    return g_test_run();
}
