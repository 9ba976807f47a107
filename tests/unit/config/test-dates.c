#include "daemon/system/dates.h"
#include "schema/records/error.h"

#define NOVEMBER_1 1793491200

static void
test_spellings_of_a_time(void)
{
    static const struct {
        const char *text;
        gint64 offset;
    } cases[] = {
        {"2026-11-01", 0},
        {" 2026/11/1 ", 0},
        {"2026.11.01", 0},
        {"20261101", 0},
        {"1 Nov 2026", 0},
        {"01-NOV-2026", 0},
        {"November 1, 2026", 0},
        {"2026-11-01 02:30", 9000},
        {"2026-11-01T02:30:05Z", 9005},
        {"2026-11-01T02:30:05.250Z", 9005},
        {"2026-11-01 02:30:00 UTC", 9000},
        {"2026-11-01T02:30:00+02:00", 1800},
        {"2026-11-01 02:30:00 -0700", 34200},
        {"20261101T023000", 9000},
        {"@1793491200", 0},
        {"1793491201", 1},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        gint64 time = 0;

        fl_parse_time(cases[i].text, &time, &error);
        g_assert_no_error(error);
        g_assert_cmpint(time, ==, NOVEMBER_1 + cases[i].offset);
    }
}

static void
test_doubtful_times_are_refused(void)
{
    const char *texts[] = {
        "01/02/2026", "1.2.26", "11-01-26", "2026-13-01", "2026-02-30",
        "7",          "",       "soon",     "3 moons",    "2026-11-01 02:30 MST"};

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        gint64 time = 0;

        g_assert_false(fl_parse_time(texts[i], &time, &error));
        g_assert_error(error, FL_ERROR, FL_ERROR_USAGE);
    }
}

static void
test_durations(void)
{
    const char *texts[] = {"90s", "10m", "2 Hours", "7d", "1 week", "3 days ago"};
    const gint64 wanted[] = {90, 600, 7200, 604800, 604800, 259200};

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        gint64 seconds = 0;

        g_assert_true(fl_parse_duration(texts[i], &seconds, NULL));
        g_assert_cmpint(seconds, ==, wanted[i]);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dates/spellings-of-a-time", test_spellings_of_a_time);
    g_test_add_func("/dates/doubtful-times-are-refused", test_doubtful_times_are_refused);
    g_test_add_func("/dates/durations", test_durations);
    return g_test_run();
}
