#include "tests/bench/slowdowns/world.h"

#include <math.h>

/* The doublings leave two weeks of history before them, and some nights to be found in. */
#define FIRST_DOUBLING 14
#define LAST_DOUBLING (NIGHTS - 8)
#define DOUBLINGS_OF_A_REACH 40
/* A shorter test's doubling costs too little to be wanted. */
#define SHORTEST_DOUBLED 2.0

#define SHORTEST_SECONDS 0.05
#define LONGEST_SECONDS 600.0
#define START_UP_SECONDS 0.01
#define CONFIGURATION_DEVIATION 0.3
/* Each test has a scale between these for its noise, which is Student's with three degrees. */
#define LEAST_SCALE 0.03
#define MOST_SCALE 0.15
#define SPIKE_RATE 0.01
#define TWO_SPEED_SHARE 0.03

#define NODE_DEVIATION 0.15
#define BUSY_RATE 0.05
#define STAYS_BUSY 0.4
/* On a busy node each test's own noise is so much larger too. */
#define BUSY_NOISE 2.0

typedef struct {
    double seconds[CONFIGURATIONS];
    double noise[CONFIGURATIONS]; /* of the last run, in scales */
    double scale;
    double sensitivity; /* the power of the node's factor that it feels */
    double slow_share;  /* of its runs are at a second speed, */
    double slow_factor;
    Doubling doubling;
} Test;

struct World {
    GRand *dice;
    double carry;
    Test tests[TESTS + 1];
    gint64 lags[CONFIGURATIONS];
    double busy[CONFIGURATIONS]; /* the factor of a busy spell, or 0 */
};

static double
draw(World *self, double least, double most)
{
    return g_rand_double_range(self->dice, least, most);
}

static double
draw_factor(World *self, double least, double most)
{
    return exp(draw(self, log(least), log(most)));
}

static double
draw_normal(World *self)
{
    double radius = sqrt(-2 * log(1 - draw(self, 0, 1)));

    return radius * cos(draw(self, 0, 2 * G_PI));
}

static double
draw_student(World *self)
{
    double squares = -2 * log(1 - draw(self, 0, 1));

    squares += pow(draw_normal(self), 2);
    return draw_normal(self) / sqrt(squares / 3);
}

static void
make_test(World *self, Test *test)
{
    double seconds = draw_factor(self, SHORTEST_SECONDS, LONGEST_SECONDS);

    for (guint i = 0; i < CONFIGURATIONS; i++)
        test->seconds[i] = seconds * exp(CONFIGURATION_DEVIATION * draw_normal(self));
    test->scale = draw_factor(self, LEAST_SCALE, MOST_SCALE);
    test->sensitivity = draw(self, 0.5, 1.5);
    test->slow_share = draw(self, 0, 1) < TWO_SPEED_SHARE ? draw(self, 0.1, 0.5) : 0;
    test->slow_factor = draw_factor(self, 1.5, 3);
}

static void
add_doubling(World *self, guint reach)
{
    Doubling doubling = {.reach = reach};

    while (doubling.test == 0 || self->tests[doubling.test].doubling.test != 0 ||
           self->tests[doubling.test].seconds[0] < SHORTEST_DOUBLED)
        doubling.test = g_rand_int_range(self->dice, 1, TESTS + 1);
    doubling.line = g_rand_int_range(self->dice, FIRST_DOUBLING * COMMITS_A_NIGHT,
                                     LAST_DOUBLING * COMMITS_A_NIGHT);
    while ((guint)__builtin_popcount(doubling.configurations) < reach)
        doubling.configurations |= 1U << g_rand_int_range(self->dice, 0, CONFIGURATIONS);
    self->tests[doubling.test].doubling = doubling;
}

World *
world_new(guint32 seed, double carry)
{
    static const guint reaches[] = {CONFIGURATIONS, 5, 1};
    World *self = g_new0(World, 1);

    self->carry = carry;
    self->dice = g_rand_new_with_seed(seed);
    for (guint i = 1; i <= TESTS; i++)
        make_test(self, &self->tests[i]);
    /* Most check out at the same hour, and the others a few commits earlier. */
    for (guint i = 0; i < CONFIGURATIONS; i++)
        self->lags[i] = i % 4 == 3 ? g_rand_int_range(self->dice, 1, COMMITS_A_NIGHT) : 0;
    for (guint i = 0; i < DOUBLINGS_OF_A_REACH * G_N_ELEMENTS(reaches); i++)
        add_doubling(self, reaches[i % G_N_ELEMENTS(reaches)]);
    return self;
}

void
world_free(World *self)
{
    g_rand_free(self->dice);
    g_free(self);
}

const Doubling *
world_get_doubling(const World *self, gint64 test)
{
    return self->tests[test].doubling.test != 0 ? &self->tests[test].doubling : NULL;
}

gint64
world_get_line(const World *self, guint configuration, guint night)
{
    return (gint64)(night + 1) * COMMITS_A_NIGHT - self->lags[configuration];
}

static double
run_test(World *self, Test *test, guint configuration, double node)
{
    double *noise = &test->noise[configuration];

    *noise = self->carry * *noise + sqrt(1 - pow(self->carry, 2)) * draw_student(self);

    double scale = test->scale * (self->busy[configuration] > 0 ? BUSY_NOISE : 1);
    double seconds =
        test->seconds[configuration] * pow(node, test->sensitivity) * exp(scale * *noise);

    if (draw(self, 0, 1) < SPIKE_RATE)
        seconds *= draw_factor(self, 2, 5);
    if (draw(self, 0, 1) < test->slow_share)
        seconds *= test->slow_factor;
    return seconds;
}

GArray *
world_run(World *self, guint configuration, guint night)
{
    GArray *times = g_array_sized_new(FALSE, FALSE, sizeof(FlTime), TESTS);
    double *busy = &self->busy[configuration];

    if (*busy > 0)
        *busy = draw(self, 0, 1) < STAYS_BUSY ? *busy : 0;
    else
        *busy = draw(self, 0, 1) < BUSY_RATE ? draw_factor(self, 1.5, 3) : 0;

    double node = MAX(*busy, 1) * exp(NODE_DEVIATION * draw_normal(self));

    for (gint64 i = 1; i <= TESTS; i++) {
        const Doubling *doubling = &self->tests[i].doubling;
        double seconds = run_test(self, &self->tests[i], configuration, node);

        if ((doubling->configurations >> configuration & 1U) != 0 &&
            world_get_line(self, configuration, night) >= doubling->line)
            seconds *= 2;
        seconds -= START_UP_SECONDS * log(1 - draw(self, 0, 1));
        g_array_append_vals(times, &(FlTime){i, (gint64)CLAMP(seconds * 1000, 1, 1e8)}, 1);
    }
    return times;
}
