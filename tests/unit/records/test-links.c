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
    const char *github = "https://github.com/o/n", *gitlab = "https://example.org/github/n";

    check(fl_link_dup_commit(github, "ab"), "https://github.com/o/n/commit/ab");
    check(fl_link_dup_compare(gitlab, "a", "b"), "https://example.org/github/n/-/compare/a...b");
    check(fl_link_dup_commit(NULL, "ab"), NULL);
}

static void
test_request_number(void)
{
    g_assert_cmpuint(fl_link_find_request("Merge Pull Request #643 from a/b"), ==, 643);
    g_assert_cmpuint(fl_link_find_request("Fix #12 in the halo (#6210)\n\nText"), ==, 6210);
    g_assert_cmpuint(fl_link_find_request("Merge branch 'x'\n\nSee merge request g/p!55"), ==, 55);
    g_assert_cmpuint(fl_link_find_request("Fix #12\n\nAs before (#13)"), ==, 0);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/links/web-address", test_web_address);
    g_test_add_func("/links/pages", test_pages);
    g_test_add_func("/links/request-number", test_request_number);
    return g_test_run();
}
