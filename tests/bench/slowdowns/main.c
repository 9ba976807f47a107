/* How soon a doubling is found, and how many slowdowns are false, beside CDash's rule.
 *
 *     bench-slowdowns [FIRST-SEED [COUNT [CARRY]]]
 *     bench-slowdowns --print SEED      the times of one site, and what is believed of them */
#include "tests/bench/slowdowns/causes.h"
#include "tests/unit/slowdowns/site.h"

#include <math.h>

#define FIRST_SEED 3001
#define SEEDS 20
#define MONTH 30.0

/* CDash's defaults. It flags a run, and reports a test that is flagged so often in a row. */
#define CDASH_DEVIATIONS 4
#define CDASH_LEAST_DEVIATION 1.0
#define CDASH_WEIGHT 0.3
#define CDASH_RUNS 3

typedef enum {
    FAULTLINE,
    CDASH_FLAG,
    CDASH_REPORT,
    METHODS
} Method;

static const guint DEADLINES[] = {3, 5};

typedef struct {
    /* Both by reach, and the second first by deadline: with the culprit in the range. */
    guint doublings[CONFIGURATIONS + 1];
    guint found[G_N_ELEMENTS(DEADLINES)][CONFIGURATIONS + 1];
    guint wrong; /* found by the first deadline, with a range that lacks the culprit */
    guint false_alarms;
} Score;

typedef struct {
    double mean;
    double deviation;
    guint flags; /* in a row */
} CdashTest;

typedef struct {
    World *world;
    Site *site;
    Score *scores;
    CdashTest cdash[CONFIGURATIONS][TESTS + 1];
    FlLines ranges[METHODS][TESTS + 1];
    guint false_episodes[TESTS + 1]; /* the most that were ever believed at once */
    guint false_night[METHODS][TESTS + 1];
} Run;

/* The first night on which any build has the doubling. */
static guint
find_first_night(const World *world, const Doubling *doubling)
{
    for (guint night = 0;; night++) {
        for (guint i = 0; i < CONFIGURATIONS; i++) {
            if ((doubling->configurations >> i & 1U) != 0 &&
                world_get_line(world, i, night) >= doubling->line)
                return night;
        }
    }
}

/* A test that several configurations flag on one night counts as one false alarm. A true one is
 * given the right range, since CDash has none of its own. */
static void
sound_cdash(Run *run, Method method, guint configuration, guint night, gint64 test)
{
    const Doubling *doubling = world_get_doubling(run->world, test);

    if (doubling != NULL && (doubling->configurations >> configuration & 1U) != 0 &&
        world_get_line(run->world, configuration, night) >= doubling->line) {
        run->ranges[method][test] = (FlLines){doubling->line - 1, doubling->line};
    } else if (run->false_night[method][test] != night) {
        run->false_night[method][test] = night;
        run->scores[method].false_alarms++;
    }
}

static void
follow_cdash(Run *run, guint configuration, guint night, const FlTime *time)
{
    CdashTest *test = &run->cdash[configuration][time->test];
    double seconds = (double)time->millis / 1000;

    test->mean = night > 0 ? test->mean : seconds;
    test->deviation = MAX(test->deviation, CDASH_LEAST_DEVIATION);
    test->flags = seconds > test->mean + CDASH_DEVIATIONS * test->deviation ? test->flags + 1 : 0;
    if (test->flags == 1 || test->flags == CDASH_RUNS)
        sound_cdash(run, test->flags == 1 ? CDASH_FLAG : CDASH_REPORT, configuration, night,
                    time->test);
    if (test->flags > 0 && test->flags <= CDASH_RUNS)
        return;
    test->mean += CDASH_WEIGHT * (seconds - test->mean);
    test->deviation = sqrt((1 - CDASH_WEIGHT) * pow(test->deviation, 2) +
                           CDASH_WEIGHT * pow(seconds - test->mean, 2));
}

static void
run_build(Run *run, guint configuration, guint night, gboolean print)
{
    g_autoptr(GArray) times = world_run(run->world, configuration, night);
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(FlTime));
    FlLap lap = {.start = (gint64)(night + 1) * DAY + configuration * 60,
                 .line = world_get_line(run->world, configuration, night)};

    site_add(run->site, configuration, lap, &(FlLapTimes){times, none, none});
    for (guint i = 0; i < times->len; i++)
        follow_cdash(run, configuration, night, &g_array_index(times, FlTime, i));
    if (!print)
        return;
    g_print("build %u %u %" G_GINT64_FORMAT, configuration, night, lap.line);
    for (guint i = 0; i < times->len; i++)
        g_print(" %" G_GINT64_FORMAT, g_array_index(times, FlTime, i).millis);
    g_print("\n");
}

/* Each test's episode counts as a cause of its own, and so does one that is later withdrawn. */
static void
read_believed(Run *run, guint night)
{
    g_autoptr(GArray) believed = site_list_believed(run->site, FALSE);

    causes_find_ranges(believed, run->ranges[FAULTLINE]);
    for (guint i = 0; i < believed->len; i++) {
        const FlPooledRise *pooled = &g_array_index(believed, FlPooledRise, i);
        const Doubling *doubling = world_get_doubling(run->world, pooled->rise.test);
        gboolean begun = doubling != NULL && night >= find_first_night(run->world, doubling);
        guint *most = &run->false_episodes[pooled->rise.test];

        if (pooled->episode - begun <= *most)
            continue;
        ++*most;
        run->scores[FAULTLINE].false_alarms++;
    }
}

static void
score_doubling(Run *run, const Doubling *doubling, guint night)
{
    guint nights = night + 1 - find_first_night(run->world, doubling);

    for (guint method = 0; method < METHODS; method++) {
        Score *score = &run->scores[method];
        FlLines range = run->ranges[method][doubling->test];
        gboolean right = range.good < doubling->line && doubling->line <= range.bad;

        score->doublings[doubling->reach] += nights == DEADLINES[0];
        score->wrong += nights == DEADLINES[0] && range.bad != 0 && !right;
        for (gsize i = 0; i < G_N_ELEMENTS(DEADLINES); i++)
            score->found[i][doubling->reach] += nights == DEADLINES[i] && right;
    }
}

static void
print_believed(const Run *run)
{
    g_autoptr(GArray) believed = site_list_believed(run->site, FALSE);

    for (guint i = 0; i < believed->len; i++)
        g_print("believed %" G_GINT64_FORMAT "\n",
                g_array_index(believed, FlPooledRise, i).rise.test);
    for (gint64 test = 1; test <= TESTS; test++) {
        const Doubling *doubling = world_get_doubling(run->world, test);

        if (doubling != NULL)
            g_print("doubling %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %u %u\n", test,
                    doubling->line, doubling->reach, find_first_night(run->world, doubling));
    }
}

static void
simulate(guint32 seed, double carry, Score *scores, gboolean print)
{
    g_autoptr(World) world = world_new(seed, carry);
    g_autoptr(Site) site = site_new(CONFIGURATIONS);
    g_autofree Run *run = g_new0(Run, 1);

    run->world = world;
    run->site = site;
    run->scores = scores;
    for (guint night = 0; night < NIGHTS; night++) {
        for (guint i = 0; i < CONFIGURATIONS; i++)
            run_build(run, i, night, print);
        read_believed(run, night);
        for (gint64 test = 1; test <= TESTS; test++) {
            if (world_get_doubling(world, test) != NULL)
                score_doubling(run, world_get_doubling(world, test), night);
        }
    }
    if (print)
        print_believed(run);
}

static void
print_score(const char *method, const Score *score, guint seeds)
{
    g_print("%s: %.2f false a month; %u found in %u nights with a wrong range\n", method,
            score->false_alarms / (seeds * NIGHTS / MONTH), score->wrong, DEADLINES[0]);
    for (guint reach = CONFIGURATIONS; reach > 0; reach--) {
        if (score->doublings[reach] == 0)
            continue;
        g_print("  of %u doublings in %2u configurations:", score->doublings[reach], reach);
        for (gsize i = 0; i < G_N_ELEMENTS(DEADLINES); i++)
            g_print(" %5.1f%% in %u nights",
                    100.0 * score->found[i][reach] / score->doublings[reach], DEADLINES[i]);
        g_print("\n");
    }
}

int
main(int argc, char **argv)
{
    Score scores[METHODS] = {0};

    if (argc == 3 && g_str_equal(argv[1], "--print")) {
        simulate((guint32)g_ascii_strtoull(argv[2], NULL, 10), 0, scores, TRUE);
        return 0;
    }

    guint32 first = argc > 1 ? (guint32)g_ascii_strtoull(argv[1], NULL, 10) : FIRST_SEED;
    guint seeds = argc > 2 ? (guint)g_ascii_strtoull(argv[2], NULL, 10) : SEEDS;
    double carry = argc > 3 ? g_ascii_strtod(argv[3], NULL) : 0;

    for (guint i = 0; i < seeds; i++)
        simulate(first + i, carry, scores, FALSE);
    g_print("%u sites of %d tests in %d configurations, for %d nights each\n", seeds, TESTS,
            CONFIGURATIONS, NIGHTS);
    print_score("faultline", &scores[FAULTLINE], seeds);
    print_score("CDash, one run flagged", &scores[CDASH_FLAG], seeds);
    print_score("CDash, three in a row", &scores[CDASH_REPORT], seeds);
    return 0;
}
