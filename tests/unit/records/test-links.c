#include "schema/records/links.h"

static void
check(char *actual, const char *expected)
{
    g_assert_cmpstr(actual, ==, expected);
    g_free(actual);
}

static void
test_web_address(void)
{
    static const char *const cases[][2] = {
        {"https://bot:p@ss@github.com/org/name.git", "https://github.com/org/name"},
        {"git@github.com:org/name.git", "https://github.com/org/name"},
        {"ssh://git@example.org:2222/a/b/c.git/", "https://example.org/a/b/c"},
        {"http://example.org:8080/a/b?token=secret", "http://example.org:8080/a/b"},
        {"/srv/git/name.git", NULL},
        {"file:///srv/git/name.git", NULL},
        {"https://example.org/a\"><b", NULL},
        {"javascript:alert(1)", NULL},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        check(fl_link_dup_web(cases[i][0]), cases[i][1]);
}

static void
test_pages(void)
{
    const char *web = "https://example.org/o/n";

    check(fl_link_dup_commit(FL_FORGE_GITHUB, web, "ab"), "https://example.org/o/n/commit/ab");
    check(fl_link_dup_commit(FL_FORGE_GITEA, web, "ab"), "https://example.org/o/n/commit/ab");
    check(fl_link_dup_compare(FL_FORGE_GITLAB, web, "a", "b"),
          "https://example.org/o/n/-/compare/a...b");
    check(fl_link_dup_request(FL_FORGE_GITHUB, web, 7), "https://example.org/o/n/pull/7");
    check(fl_link_dup_request(FL_FORGE_GITLAB, web, 7),
          "https://example.org/o/n/-/merge_requests/7");
    check(fl_link_dup_request(FL_FORGE_GITEA, web, 7), "https://example.org/o/n/pulls/7");
    check(fl_link_dup_commit(FL_FORGE_GITHUB, NULL, "ab"), NULL);
}

static void
test_forge(void)
{
    g_assert_cmpint(fl_link_guess_forge("https://github.example.org/o/n"), ==, FL_FORGE_GITHUB);
    g_assert_cmpint(fl_link_guess_forge("https://codeberg.org/o/n"), ==, FL_FORGE_GITEA);
    g_assert_cmpint(fl_link_guess_forge("https://example.org/github/n"), ==, FL_FORGE_GITLAB);
    g_assert_true(
        fl_link_share_host("https://Git.example.org/o/n", "http://git.example.org:3000/a/b"));
    g_assert_false(
        fl_link_share_host("https://git.example.org/o/n", "https://git.example.org.uk/o/n"));
}

static void
test_issue_number(void)
{
    const char *web = "https://example.org/o/n";

    g_assert_cmpint(fl_link_find_issue(web, "https://example.org/O/N/issues/12#note_3"), ==, 12);
    g_assert_cmpint(fl_link_find_issue(web, "https://example.org/o/n/-/issues/12/"), ==, 12);
    g_assert_cmpint(fl_link_find_issue(web, "https://example.org/o/n2/issues/12"), ==, 0);
    g_assert_cmpint(fl_link_find_issue(web, "https://example.org/o/n/pull/12"), ==, 0);
    g_assert_cmpint(fl_link_find_issue(web, "https://example.org/o/n/issues/12/../13"), ==, 0);
}

static void
test_request_number(void)
{
    g_assert_cmpuint(fl_link_find_request("Merge Pull Request #643 from a/b"), ==, 643);
    g_assert_cmpuint(fl_link_find_request("Fix #12 in the halo (#6210)\n\nText"), ==, 6210);
    g_assert_cmpuint(fl_link_find_request("Merge branch 'x'\n\nSee merge request g/p!55"), ==, 55);
    g_assert_cmpuint(fl_link_find_request("Merge pull request 'Fix #1' (#9) from a into b"), ==, 9);
    g_assert_cmpuint(fl_link_find_request("Fix #12\n\nAs before (#13)"), ==, 0);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/links/web-address", test_web_address);
    g_test_add_func("/links/pages", test_pages);
    g_test_add_func("/links/forge", test_forge);
    g_test_add_func("/links/issue-number", test_issue_number);
    g_test_add_func("/links/request-number", test_request_number);
    return g_test_run();
}
