#include <math.h>
#include <string.h>

#include "classifiers/slowdowns/evidence.h"
#include "classifiers/slowdowns/noise.h"
#include "classifiers/slowdowns/times.h"
#include "tests/unit/slowdowns/site.h"

#define TESTS 40
#define USUAL_MILLIS 20000
#define LINES_A_NIGHT 3

/* A series has a character for each night. A digit is a factor, '.' is 1, '+' is 1.15, '-' is a
 * half, 'm' a thousand, '0' no time and 'T' a timeout after ten times as long. With '/' it is 6%
 * more than the night before. It is 1 from its end on. */
typedef struct {
    const char *name;
    const char *first[3]; /* of test 1, in each configuration that there is */
    const char *others;   /* of the other tests */
    const char *expected; /* "test:good-first-back" for each rise that is believed */
    guint reconfigured;   /* the night, from 1, on which the settings change */
    gint64 usual;         /* of test 1, unless it is that of the others */
    gint64 limit;         /* in the settings */
    guint alike;          /* how many more tests do as test 1 */
    guint tests;          /* how many there are, unless TESTS */
} Case;

static const Case steps[] = {
    {"doubles", {"................222"}, "", "1:16-17-0"},
    {"two-slow-runs", {"................22"}, "", ""},
    {"two-slow-runs-everywhere", {"..........22", "..........22", "..........22"}, "", ""},
    {"a-run-behind", {"............222", "............22"}, "", "1:12-13-0 1:12-13-0"},
    {"spikes", {"........5.......9.."}, "", ""},
    {"busy-nights", {"..........333......"}, "..........333", ""},
    {"doubles-on-a-busy-node", {"................2622"}, ".................3", "1:16-17-0"},
    {"comes-back", {"............22222..."}, "", "1:12-13-18"},
    {"two-quick-runs", {"............22222..222"}, "", "1:12-13-0"},
    {"stays-slow", {"..........2222222222222222222222222222222222222222222"}, "", "1:10-11-0"},
    {"partly-back", {"..........9999999999999222222222"}, "", "1:10-11-0"},
    {"steps-twice", {"..........22222222444444"}, "", "1:10-11-0 1:18-19-0"},
    {"returns", {"..........2222.....2222"}, "", "1:10-11-15 1:19-20-0"},
    {"loses-a-speed-up", {"22222222............2222"}, "", "1:20-21-0"},
    {"huge-spike-before", {"...............92222"}, "", "1:15-17-0"},
    {"two-speeds", {"..2.2..2...2.2..2222"}, "", ""},
    {"two-speeds-by-the-day", {"..2.2..2...2.222", "..2.2..2...2.222", "..2.2..2...2.222"}, "", ""},
    {"two-speeds-elsewhere", {"............222", "..2..2.2...2..."}, "", ""},
    {"slower-than-two-speeds", {"................2222222222", "..2..2.2...2..."}, "", "1:16-17-0"},
    {"two-speeds-in-hindsight", {"..........2222...2.22..2.2."}, "", ""},
    {"creeps", {"........////////////////////", "........////////////////////"}, "", ""},
    {"small", {"............+++++++++"}, "", ""},
    {"short", {"............333333333"}, "", "", .usual = 100},
    {"short-by-much", {"............999"}, "", "1:12-13-0", .usual = 150},
    {"others-get-faster", {"...................."}, "............--------", ""},
    {"no-times", {"000000000000......"}, "", ""},
    {"no-time-is-no-fix", {"............22220000"}, "", "1:12-13-0"},
    {"other-unit", {"............mmmmmmmmmm"}, "", ""},
    {"all-in-another-unit", {"............mmmmmmmmmm"}, "............mmmmmmmmmm", ""},
    {"too-short-a-record", {"....222"}, "", ""},
    {"no-witness", {"..2........222"}, "", ""},
    {"witnesses",
     {"..2........222", ".2.........222", "...2.......222"},
     "",
     "1:11-12-0 1:11-12-0 1:11-12-0"},
    {"whole", {"............2222222"}, "............2222222", "0:12-13-0"},
    {"whole-in-two",
     {"............22222", "............22222"},
     "............22222",
     "0:12-13-0 0:12-13-0"},
    {"busy-week", {"............22222..."}, "............22222", ""},
    {"whole-by-a-setting", {"............222"}, "............222", "0:12-13-0", 13},
    {"few-on-busy-nights", {"............333..."}, "............222", "", .tests = 3},
    {"one-of-few", {"............222"}, "", "1:12-13-0", .tests = 3},
    {"two-of-few", {"............222"}, "", "1:12-13-0 2:12-13-0", .alike = 1, .tests = 3},
    {"all-of-few", {"............2222222"}, "", "1:12-13-0 2:12-13-0", .alike = 1, .tests = 2},
    {"few-by-a-setting",
     {"............222"},
     "",
     "1:12-13-0 2:12-13-0",
     13,
     .alike = 1,
     .tests = 2},
    {"the-only-test", {"............222"}, "", "1:12-13-0", .tests = 1},
};

static const Case limits[] = {
    {"no-limit", {".....2345678999"}, "", ""},
    {"setting", {"....13579"}, "", "1:5-6-0", .limit = 10 * USUAL_MILLIS},
    {"timeout", {".T...88888"}, "", "1:5-6-0"},
    {"hang", {".T........"}, "", ""},
    {"one-near-run", {".T......9.."}, "", ""},
    {"far", {".....555555"}, "", "", .limit = 10 * USUAL_MILLIS},
    {"own-limit", {".....9..22222"}, "", "", .limit = 5 * USUAL_MILLIS / 2},
    {"clear-again", {".T...8888..."}, "", "1:5-6-10"},
    {"limit-raised", {".T...888m"}, "", "1:5-6-9"},
    {"others-timed-out", {".....88888"}, ".T", "1:5-6-0"},
    {"always-as-long-as-others-limit", {"8888888888"}, ".T", ""},
};

static void
add_time(char mark, gint64 test, double usual, GArray *passes, GArray *cut_off)
{
    static const char marks[] = ".+-mT/";
    static const double factors[] = {1, 1.15, 0.5, 1000, 10, 1};
    double factor = g_ascii_isdigit(mark) ? mark - '0' : factors[strchr(marks, mark) - marks];
    FlTime time = {test, llround(usual * factor)};

    if (fl_time_is_usable(time.millis))
        g_array_append_val(mark == 'T' ? cut_off : passes, time);
}

static void
run_night(const Case *self, Site *site, guint configuration, guint night, GRand *dice)
{
    g_autoptr(GArray) passes = g_array_new(FALSE, FALSE, sizeof(FlTime));
    g_autoptr(GArray) cut_off = g_array_new(FALSE, FALSE, sizeof(FlTime));
    g_autoptr(GArray) stated = g_array_new(FALSE, FALSE, sizeof(FlTime));
    FlLap lap = {.start = (gint64)(night + 1) * 86400,
                 .line = (gint64)(night + 1) * LINES_A_NIGHT,
                 .settings = self->reconfigured != 0 && night + 1 >= self->reconfigured ? 2 : 1};

    for (gint64 test = 1; test <= (self->tests != 0 ? self->tests : TESTS); test++) {
        const char *series = test <= 1 + self->alike ? self->first[configuration] : self->others;
        double usual = test == 1 && self->usual != 0 ? (double)self->usual : USUAL_MILLIS;
        char mark = (night < strlen(series) ? series + night : ".")[0];

        for (guint age = 0; mark == '/' && series[night - age] == '/'; age++)
            usual *= 1.06;
        add_time(mark, test, mark == 'T' ? usual : usual * g_rand_double_range(dice, 0.98, 1.02),
                 passes, cut_off);
    }
    site_add(site, configuration, lap, &(FlLapTimes){passes, cut_off, stated, self->limit});
}

static GArray *
list_believed(const Case *self, gboolean near_limit)
{
    g_autoptr(Site) site = site_new(G_N_ELEMENTS(self->first));
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);

    for (guint i = 0; i < G_N_ELEMENTS(self->first) && self->first[i] != NULL; i++) {
        for (guint night = 0; night < strlen(self->first[i]); night++)
            run_night(self, site, i, night, dice);
    }
    return site_list_believed(site, near_limit);
}

static void
check(const Case *self, gboolean near_limit)
{
    g_autoptr(GArray) believed = list_believed(self, near_limit);
    g_autoptr(GString) found = g_string_new(NULL);

    for (guint i = 0; i < believed->len; i++) {
        const FlRise *rise = &g_array_index(believed, FlPooledRise, i).rise;

        g_string_append_printf(found, "%s%d:%d-%d-%d", i > 0 ? " " : "", (int)rise->test,
                               (int)rise->good, (int)rise->first, (int)rise->back);
    }
    g_assert_cmpstr(found->str, ==, self->expected);
}

static void
test_steps(gconstpointer data)
{
    check(data, FALSE);
}

static void
test_limits(gconstpointer data)
{
    check(data, TRUE);
}

static void
test_a_spike_before_the_step_is_outvoted(void)
{
    const Case spiked = {.first = {"............2222", "...........22222", "............2222"},
                         .others = ""};
    g_autoptr(GArray) believed = list_believed(&spiked, FALSE);

    g_assert_cmpuint(believed->len, ==, 3);
    for (guint i = 0; i < believed->len; i++) {
        const FlPooledRise *rise = &g_array_index(believed, FlPooledRise, i);

        g_assert_cmpint(rise->episode, ==, 1);
        g_assert_cmpint(rise->slow_line, ==, i == 1 ? 13 * LINES_A_NIGHT : 0);
    }
}

static void
test_half_of_the_tests_are_not_the_whole(void)
{
    const Case half = {.first = {"............2222222"}, .others = "", .alike = TESTS / 2 - 1};
    g_autoptr(GArray) believed = list_believed(&half, FALSE);

    g_assert_cmpuint(believed->len, ==, TESTS / 2);
    for (guint i = 0; i < believed->len; i++)
        g_assert_cmpfloat_with_epsilon(
            (double)g_array_index(believed, FlPooledRise, i).rise.factor / FL_FACTOR_UNIT, 2, 0.1);
}

static double
find_odds(const double *seconds, guint count)
{
    const FlLap lap = {.pace = FL_FACTOR_UNIT};
    FlSeries series = {count};

    for (guint i = 0; i < count; i++)
        series.samples[i] = (FlSample){&lap, seconds[i], log(seconds[i])};

    FlSplit split = fl_evidence_weigh(&series, count - 3, 1, (FlNoise){0.07, 0.01});

    return fl_noise_find_odds(&split, (FlNoise){0.07, 0.01});
}

static void
test_steady_runs_of_a_quiet_test_tell_most(void)
{
    const double steady[] = {10, 10.3, 9.8, 10.1, 9.7, 10.2, 10, 9.9, 20, 20.5, 19.6};
    const double scattered[] = {10, 10.3, 9.8, 10.1, 9.7, 10.2, 10, 9.9, 20, 45, 16};
    const double noisy[] = {10, 13, 8, 11.5, 7, 12, 10, 8.5, 20, 20.5, 19.6};
    double odds = find_odds(steady, G_N_ELEMENTS(steady));

    g_assert_cmpfloat(find_odds(scattered, G_N_ELEMENTS(scattered)), >, 100 * odds);
    g_assert_cmpfloat(find_odds(noisy, G_N_ELEMENTS(noisy)), >, 100 * odds);
}

static void
add_cases(const char *group, const Case *cases, gsize count, GTestDataFunc test)
{
    for (gsize i = 0; i < count; i++) {
        g_autofree char *path = g_strconcat(group, cases[i].name, NULL);

        g_test_add_data_func(path, &cases[i], test);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    add_cases("/rises/steps/", steps, G_N_ELEMENTS(steps), test_steps);
    add_cases("/rises/limits/", limits, G_N_ELEMENTS(limits), test_limits);
    g_test_add_func("/rises/a-spike-before-the-step-is-outvoted",
                    test_a_spike_before_the_step_is_outvoted);
    g_test_add_func("/rises/half-of-the-tests-are-not-the-whole",
                    test_half_of_the_tests_are_not_the_whole);
    g_test_add_func("/rises/steady-runs-of-a-quiet-test-tell-most",
                    test_steady_runs_of_a_quiet_test_tell_most);
    return g_test_run();
}
