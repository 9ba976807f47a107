#include "collectors/cdash/address.h"
#include "schema/records/error.h"

#define NOON 1773144000 /* 2026-03-10 12:00 UTC */
#define DAY 86400
#define LIST "api/v1/index.php?project=P"

static GStrv
dup_lists(const char *query, gint64 since, GError **error)
{
    g_autofree char *url = g_strconcat("https://example.org/index.php?project=P", query, NULL);
    g_autoptr(FlCdashAddress) address = fl_cdash_address_new(url, NULL);

    return fl_cdash_address_dup_lists(address, since, NOON, error);
}

static void
test_server_has_no_password_or_page(void)
{
    static const char *const cases[][2] = {
        {"https://me:secret@Example.org:8443/cdash/index.php?project=P",
         "https://example.org:8443/cdash/"},
        {"http://example.org/?date=2026-01-01&project=P#top", "http://example.org/"},
        {"http://example.org/a/submit.php?project=P", "http://example.org/a/"},
        {"http://example.org/a/api/v1/index.php?project=P", "http://example.org/a/"},
        {"http://example.org/index.php?project=", NULL},
        {"http://example.org/index.php?subproject=P", NULL},
        {"http://example.org/results.zip?project=P", NULL},
        {"ftp://example.org/index.php?project=P", NULL},
        {"index.php?project=P", NULL},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *server = fl_cdash_dup_server(cases[i][0], NULL);

        g_assert_cmpstr(server, ==, cases[i][1]);
        g_assert_cmpint(fl_cdash_is_url(cases[i][0]), ==, server != NULL);
    }
}

static void
test_days_run_newest_first(void)
{
    static const struct {
        const char *query;
        gint64 since;
        guint count;
        const char *first;
        const char *last;
    } cases[] = {
        {"", 0, 9, LIST "&date=2026-03-11", LIST "&date=2026-03-03"},
        {"&date=2026-01-05", 0, 1, LIST "&date=2026-01-05", LIST "&date=2026-01-05"},
        {"&date=2026-01-05", NOON - DAY, 3, LIST "&date=2026-03-11", LIST "&date=2026-03-09"},
        {"&begin=2026-02-27&end=2026-03-01", 0, 3, LIST "&date=2026-03-01",
         LIST "&date=2026-02-27"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) lists = dup_lists(cases[i].query, cases[i].since, NULL);

        g_assert_cmpuint(g_strv_length(lists), ==, cases[i].count);
        g_assert_cmpstr(lists[0], ==, cases[i].first);
        g_assert_cmpstr(lists[cases[i].count - 1], ==, cases[i].last);
    }
}

static void
test_filters_are_kept(void)
{
    static const char *const cases[][2] = {
        {"&date=2026-01-05&showfilters=1&field1=site&value1=caf\u00e9 one%2B",
         LIST "&date=2026-01-05&field1=site&value1=caf%C3%A9%20one%2B"},
        {"&field1=buildstarttime&compare1=83&value1=2 days ago",
         LIST "&field1=buildstarttime&compare1=83&value1=2%20days%20ago"},
        {"&begin=last+monday&end=now", LIST "&begin=last+monday&end=now"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) lists = dup_lists(cases[i][0], 0, NULL);

        g_assert_cmpstrv(lists, ((const char *[]){cases[i][1], NULL}));
    }
}

static void
test_senseless_days_are_refused(void)
{
    static const char *const queries[] = {"&parentid=7", "&begin=2026-03-02&end=2026-03-01",
                                          "&begin=1990-01-01", "&date=2030-01-01"};

    for (gsize i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(dup_lists(queries[i], 0, &error));
        g_assert_nonnull(error);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/address/server-has-no-password-or-page", test_server_has_no_password_or_page);
    g_test_add_func("/address/days-run-newest-first", test_days_run_newest_first);
    g_test_add_func("/address/filters-are-kept", test_filters_are_kept);
    g_test_add_func("/address/senseless-days-are-refused", test_senseless_days_are_refused);
    return g_test_run();
}
