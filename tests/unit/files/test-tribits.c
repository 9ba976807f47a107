#include <string.h>

#include "collectors/files/tribits.h"

#define HEADER "site, buildName, testname, issue_tracker_url, issue_tracker\n"

static void
test_as_spreadsheets_save_it(void)
{
    static const char *const files[] = {
        HEADER "né, \"b, 1\", t, https://example.org/1, #1",
        "\xef\xbb\xbfTracked tests;;\r\n\r\nTest Name;Site;BUILDNAME;Issue Tracker;Issue Tracker "
        "URL;Notes\r\n;;;\r\nt;né;b, 1;#1;https://example.org/1;\"a \"\"b\"\"\nc\"\r\n",
        "site\tbuildname\ttestname\tissue_tracker_url\tissue_tracker\tnotes\rné\tb, "
        "1\tt\thttps://example.org/1\t#1\tin any code page: \xe9\r",
        HEADER "né,\"b, 1\",t,https://example.org/1,#1,,\n" HEADER
               "né,\"b, 1\",t,https://example.org/1,#1\n",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(FlTribitsFile) file = fl_tribits_read(files[i], strlen(files[i]), NULL);

        g_assert_nonnull(file);
        g_assert_cmpint(file->kind, ==, FL_TRIBITS_TRACKED_TESTS);
        g_assert_cmpuint(file->rows->len, ==, 1);

        const FlTribitsRow *row = file->rows->pdata[0];
        g_autofree char *said =
            g_strjoin("|", row->site, row->build, row->test, row->issue_url, row->issue, NULL);

        g_assert_cmpstr(said, ==, "né|b, 1|t|https://example.org/1|#1");
    }
}

static void
test_expected_builds(void)
{
    static const char text[] = "group, site, buildname\n\nNightly, s, b\n";
    g_autoptr(FlTribitsFile) file = fl_tribits_read(text, strlen(text), NULL);
    const FlTribitsRow *row = file->rows->pdata[0];

    g_assert_cmpint(file->kind, ==, FL_TRIBITS_EXPECTED_BUILDS);
    g_assert_cmpstr(row->group, ==, "Nightly");
    g_assert_cmpuint(row->line, ==, 3);
}

static void
test_mistakes_get_their_line(void)
{
    static const char *const cases[][2] = {
        {HEADER "s,b,1,t,u,#1\n", "line 2: 6 cells"},
        {HEADER "\ns,b\n", "line 3: \"testname\" is empty"},
        {HEADER "s,\"b,t\n", "line 2: a quote is never closed"},
        {HEADER "s,b,t,u,#1\ns,b,t,u,#2\n", "line 3: line 2 says otherwise"},
        {"site,buildname,testname\n", "line 1: the header has no column \"issue_tracker_url\""},
        {HEADER "s,\"b,t,u,#1\ns,\"c\",t,u,#2\n", "line 2: \"buildname\" has a line break"},
        {HEADER "n\xe9,b,t,u,#1\n", "line 2: \"site\" is not UTF-8"},
        {"s,b,t\n", "no header"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(fl_tribits_read(cases[i][0], strlen(cases[i][0]), &error));
        g_assert_true(g_str_has_prefix(error->message, cases[i][1]));
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tribits/as-spreadsheets-save-it", test_as_spreadsheets_save_it);
    g_test_add_func("/tribits/expected-builds", test_expected_builds);
    g_test_add_func("/tribits/mistakes-get-their-line", test_mistakes_get_their_line);
    return g_test_run();
}
