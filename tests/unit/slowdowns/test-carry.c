#include <math.h>

#include "classifiers/slowdowns/carry.h"
#include "tests/unit/slowdowns/site.h"

#define TESTS 200
#define NIGHTS 40
#define STEP_NIGHT 24
#define DEVIATION 0.25

typedef struct {
    double carry;
    gint64 stepping; /* the first so many tests take three times as long from STEP_NIGHT on */
    double noise[TESTS];
} Suite;

static GArray *
run_night(Suite *self, guint night, GRand *dice)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(FlTime));

    for (gint64 i = 0; i < TESTS; i++) {
        double radius = sqrt(-2 * log(1 - g_rand_double(dice)));
        double fresh = DEVIATION * radius * cos(2 * G_PI * g_rand_double(dice));
        double usual = i < self->stepping && night >= STEP_NIGHT ? 60000 : 20000;

        self->noise[i] = self->carry * self->noise[i] + sqrt(1 - pow(self->carry, 2)) * fresh;
        g_array_append_vals(times, &(FlTime){i + 1, llround(usual * exp(self->noise[i]))}, 1);
    }
    return times;
}

static double
measure(Suite suite)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(FlTimesheet) sheet = fl_timesheet_new();

    for (guint night = 0;; night++) {
        g_autoptr(GArray) times = run_night(&suite, night, dice);

        fl_timesheet_measure(sheet, &(FlLap){.number = night + 1}, times);
        if (night == NIGHTS)
            return fl_carry_measure(sheet, times);
    }
}

static void
test_is_measured(void)
{
    g_assert_cmpfloat_with_epsilon(measure((Suite){0.6}), 0.6, 0.1);
}

static void
test_fresh_noise_and_steps_have_none(void)
{
    g_assert_cmpfloat(measure((Suite){0}), ==, 0);
    g_assert_cmpfloat(measure((Suite){0, TESTS / 4}), ==, 0);
}

static void
test_only_the_step_is_a_slowdown(void)
{
    const guint configurations = 5;
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(Site) site = site_new(configurations);
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(FlTime));

    for (guint i = 0; i < configurations; i++) {
        Suite suite = {0.7, 1};

        for (guint night = 0; night < NIGHTS; night++) {
            g_autoptr(GArray) times = run_night(&suite, night, dice);

            site_add(site, i, (FlLap){.start = (gint64)(night + 1) * 86400, .line = night + 1},
                     &(FlLapTimes){times, none, none});
        }
    }

    g_autoptr(GArray) believed = site_list_believed(site, FALSE);

    g_assert_cmpuint(believed->len, >, 0);
    for (guint i = 0; i < believed->len; i++)
        g_assert_cmpint(g_array_index(believed, FlPooledRise, i).rise.test, ==, 1);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    g_test_add_func("/carry/is-measured", test_is_measured);
    g_test_add_func("/carry/fresh-noise-and-steps-have-none", test_fresh_noise_and_steps_have_none);
    g_test_add_func("/carry/only-the-step-is-a-slowdown", test_only_the_step_is_a_slowdown);
    return g_test_run();
}
