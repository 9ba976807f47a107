#include "daemon/trackers/settings.h"

static void
test_addresses(void)
{
    /* The type, the page and the API as typed, and the repository's address in the API. */
    static const char *const cases[][4] = {
        {"github", "https://github.com/o/n", NULL, "https://api.github.com/repos/o/n"},
        {"GitHub", " https://www.github.com/o/n.git/ ", NULL, "https://api.github.com/repos/o/n"},
        {"github", "https://lab.ghe.com/o/n/issues", NULL, "https://api.lab.ghe.com/repos/o/n"},
        {"github", "https://git.example.org/o/issues", NULL,
         "https://git.example.org/api/v3/repos/o/issues"},
        {"github", "https://example.org/o/n", "https://api.example.org/",
         "https://api.example.org/repos/o/n"},
        {"gitlab", "https://example.org/a/b/n/-/issues", NULL,
         "https://example.org/api/v4/projects/a%2Fb%2Fn"},
        {"gitlab", "https://example.org/lab/o/n", "https://example.org/lab/api/v4",
         "https://example.org/lab/api/v4/projects/o%2Fn"},
        {"forgejo", "http://example.org:3000/git/o/n", NULL,
         "http://example.org:3000/git/api/v1/repos/o/n"},
        {"gitea", "https://example.org/n", NULL, NULL},
        {"gitea", "git@example.org:o/n", NULL, NULL},
        {"gitea", "https://example.org/o/n", "example.org", NULL},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(FlTrackerSettings) settings =
            fl_tracker_settings_new(cases[i][0], cases[i][1], cases[i][2], NULL);

        g_assert_cmpstr(settings != NULL ? settings->repository : NULL, ==, cases[i][3]);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/issues/settings/addresses", test_addresses);
    return g_test_run();
}
