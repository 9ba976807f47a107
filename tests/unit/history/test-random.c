/* Random histories with a planted fault, checked against ancestry worked out by brute force. */
#include "tests/unit/history/describe.h"
#include "tests/unit/history/world.h"

#include <string.h>

#define COMMITS 160
#define NIGHTS 24

typedef struct {
    GRand *rand;
    World *world;
    gboolean has[COMMITS][COMMITS]; /* [a][b]: b is in the history of a */
    int line[COMMITS];              /* the first-parent line */
    int length;
    int turns[3]; /* the commits that break it, fix it and break it again */
    int turn_count;
    double rate;
    gboolean possible[COMMITS]; /* no build rules it out as the first culprit */
} History;

static int
roll(const History *self, int below)
{
    return g_rand_int_range(self->rand, 0, below);
}

static void
add_commit(History *self, int commit, int first, int second)
{
    g_autofree char *hash = g_strdup_printf("c%d", commit);
    g_autofree char *parents =
        second >= 0 ? g_strdup_printf("c%d c%d", first, second) : g_strdup_printf("c%d", first);

    for (int i = 0; i < commit; i++)
        self->has[commit][i] = self->has[first][i] || (second >= 0 && self->has[second][i]);
    self->has[commit][commit] = TRUE;
    world_commit(self->world, hash, commit > 0 ? parents : "");
}

/* Branches start at any older commit, also of another branch, and are merged in turn. */
static void
grow_commits(History *self)
{
    add_commit(self, 0, 0, -1);
    self->length = 1;
    for (int next = 1; next < COMMITS;) {
        int tip = -1;

        for (int size = roll(self, 4); size > 0 && next + 1 < COMMITS; size--) {
            add_commit(self, next, tip >= 0 ? tip : next - 1 - roll(self, MIN(next, 20)), -1);
            tip = next++;
        }
        add_commit(self, next, self->line[self->length - 1], tip);
        self->line[self->length++] = next++;
    }
}

static History *
history_new(guint32 seed, int turn_count, double rate)
{
    History *self = g_new0(History, 1);

    self->rand = g_rand_new_with_seed(seed);
    self->world = world_new();
    self->turn_count = turn_count;
    self->rate = rate;
    grow_commits(self);
    for (int i = 0; i < 3; i++)
        self->turns[i] = 30 + 40 * i + roll(self, 15);
    for (int i = 0; i < COMMITS; i++)
        self->possible[i] = TRUE;
    return self;
}

static void
history_free(History *self)
{
    g_rand_free(self->rand);
    world_free(self->world);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

static gboolean
is_broken(const History *self, int commit)
{
    gboolean broken = FALSE;

    for (int i = 0; i < self->turn_count; i++)
        broken ^= self->has[commit][self->turns[i]];
    return broken;
}

/* A REGULAR configuration misses no night and always runs its tests. */
static void
add_configuration(History *self, const char *name, gboolean regular)
{
    int lag = regular ? 0 : roll(self, 8);
    int revisions[NIGHTS];

    for (int night = 0; night < NIGHTS; night++) {
        int place = (night + 1) * self->length / NIGHTS - 1 - lag - roll(self, 2);

        if (!regular && roll(self, 20) == 0)
            place -= roll(self, 10);
        if (night == NIGHTS - 1)
            place = self->length - 1;
        revisions[night] =
            !regular && night < NIGHTS - 1 && roll(self, 5) == 0 ? -1 : self->line[MAX(place, 0)];
    }
    for (int test = 1 + roll(self, 3); test > 0; test--) {
        g_autoptr(GString) runs = g_string_new(NULL);
        g_autofree char *test_name = g_strdup_printf("t%d", test);

        for (int night = 0; night < NIGHTS; night++) {
            int commit = revisions[night];
            gboolean fails =
                commit >= 0 && is_broken(self, commit) && g_rand_double(self->rand) < self->rate;
            char outcome = "PF"[fails];

            if (!regular && night < NIGHTS - 1 && roll(self, 6) == 0)
                outcome = "OU"[roll(self, 2)];
            g_string_append_printf(runs, "%s%cc%d", night > 0 ? " " : "",
                                   commit < 0 ? '-' : outcome, commit);
        }
        world_pair(self->world, name, test_name, runs->str);
        if (strchr(runs->str, 'F') == NULL)
            g_ptr_array_set_size(self->world->pairs, (gint)self->world->pairs->len - 1);
    }
}

static json_t *
analyse(World *world)
{
    g_autoptr(FlAnalysis) analysis = world_analyse(world);

    return describe_analysis(analysis);
}

static json_t *
run_fleet(History *self)
{
    GPtrArray *pairs = self->world->pairs;

    for (int i = 2 + roll(self, 5); i >= 0; i--)
        add_configuration(self, (char[]){(char)('a' + i), '\0'}, i == 0);

    json_t *analysis = analyse(self->world);

    for (guint i = pairs->len; i > 1; i--) {
        guint other = roll(self, (int)i);
        gpointer pair = pairs->pdata[other];

        pairs->pdata[other] = pairs->pdata[i - 1];
        pairs->pdata[i - 1] = pair;
    }

    g_autoptr(json_t) shuffled = analyse(self->world);

    g_assert_true(json_equal(analysis, shuffled));
    return analysis;
}

static gboolean
lists(const json_t *analysis, int incident, const char *ranges, int commit)
{
    g_autofree char *path = g_strdup_printf("incidents.%d.%s.0.commits", incident, ranges);
    g_autofree char *text = describe_path(analysis, path);
    g_auto(GStrv) commits = g_strsplit(text != NULL ? text : "", " ", -1);
    g_autofree char *hash = g_strdup_printf("c%d", commit);

    return g_strv_contains((const char *const *)commits, hash);
}

/* Rules out what each pair's last pass and first failure rule out. */
static void
rule_out(History *self, const FlPair *pair)
{
    int good = -1;
    guint at = 0;

    for (guint i = 0; i < pair->streaks->len; i++) {
        const FlStreak *streak = &g_array_index(pair->streaks, FlStreak, i);
        gboolean fails = streak->outcome == FL_OUTCOME_FAIL;
        const FlBuild *build =
            pair->configuration->builds->pdata[fails ? at : at + streak->count - 1];
        const FlBuildRevision *revision = build->revisions->pdata[0];
        int commit = (int)g_ascii_strtoll(revision->hash + 1, NULL, 10);

        for (int c = 0; fails && c < COMMITS; c++)
            self->possible[c] &= self->has[commit][c] && (good < 0 || !self->has[good][c]);
        if (fails)
            return;
        good = streak->outcome == FL_OUTCOME_PASS ? commit : good;
        at += streak->count;
    }
}

static void
test_range_holds_the_culprit_and_nothing_ruled_out(void)
{
    for (guint32 seed = 1; seed <= 300; seed++) {
        g_autoptr(History) history = history_new(seed, 1, 1);
        g_autoptr(json_t) analysis = run_fleet(history);

        assert_text(analysis, "incidents.#", "1");
        assert_text(analysis, "state", "active");
        assert_text(analysis, "flaky", "false");
        g_assert_true(lists(analysis, 0, "ranges", history->turns[0]));
        for (guint i = 0; i < history->world->pairs->len; i++)
            rule_out(history, history->world->pairs->pdata[i]);
        for (int c = 0; c < COMMITS; c++)
            g_assert_true(history->possible[c] || !lists(analysis, 0, "ranges", c));
    }
}

static void
test_fixes_and_returns_are_found(void)
{
    for (guint32 seed = 1; seed <= 600; seed++) {
        int returns = (int)seed % 2;
        g_autoptr(History) history = history_new(seed, 2 + returns, 1);
        g_autoptr(json_t) analysis = run_fleet(history);
        g_autofree char *state = describe_path(analysis, "state");

        if (json_array_size(json_object_get(analysis, "incidents")) != 1U + returns ||
            strcmp(state, returns ? "active" : "fixed") != 0 ||
            !lists(analysis, returns, "ranges", history->turns[0]) ||
            !lists(analysis, returns, "fix_ranges", history->turns[1]) ||
            (returns && !lists(analysis, 0, "ranges", history->turns[2]))) {
            g_test_message("seed %u", seed);
            g_test_fail();
        }
    }
}

static void
test_flaky_cause_keeps_its_culprit(void)
{
    int missed = 0, lost = 0, ended = 0, split = 0;

    for (guint32 seed = 1; seed <= 600; seed++) {
        g_autoptr(History) history = history_new(seed, 1, 0.2 + 0.1 * (seed % 7));
        g_autoptr(json_t) analysis = run_fleet(history);
        g_autofree char *state = describe_path(analysis, "state");

        split += json_array_size(json_object_get(analysis, "incidents")) > 1;
        missed += !json_is_true(json_object_get(analysis, "flaky"));
        lost += !lists(analysis, 0, "ranges", history->turns[0]);
        ended += strcmp(state, "active") != 0;
    }
    g_test_message("of 600: %d not called flaky, %d lost the culprit, %d called fixed", missed,
                   lost, ended);
    g_assert_cmpint(missed, <=, 6);
    g_assert_cmpint(lost, <=, 6);
    g_assert_cmpint(ended, <=, 3);
    g_assert_cmpint(split, <=, 3);
}

/* Runs with at least one failure, at revisions that may go back, be unknown or be missing. */
static char *
make_noise(GRand *rand, int nights, json_int_t *failures)
{
    GString *runs = g_string_new(NULL);
    int failing_night = g_rand_int_range(rand, 0, nights);
    int stickiness = g_rand_int_range(rand, 1, 20);
    int jitter = g_rand_int_range(rand, 1, 6);
    char outcome = 'P';

    for (int night = 0; night < nights; night++) {
        int revision = night + g_rand_int_range(rand, 0, jitter);

        if (g_rand_int_range(rand, 0, stickiness) == 0)
            outcome = "PPPPFFFODAU"[g_rand_int_range(rand, 0, 11)];
        if (night == failing_night)
            outcome = 'F';
        *failures += outcome == 'F';
        g_string_append_printf(runs, night > 0 ? " %c" : "%c", outcome);
        if (g_rand_int_range(rand, 0, 10) > 0)
            g_string_append_printf(runs, "%d,%d/%d", revision, 90 + night / 5,
                                   g_rand_int_range(rand, 0, 3));
    }
    return g_string_free(runs, FALSE);
}

/* Whatever the runs, each failure is in exactly one incident. */
static void
test_any_runs_are_accounted_for(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);

    for (int round = 0; round < 1000; round++) {
        g_autoptr(World) world = world_new();
        int nights = g_rand_int_range(rand, 1, 60);
        json_int_t failures = 0;

        world_settings(world, "option:DEBUG=OFF");
        world_settings(world, "option:DEBUG=ON");
        for (int i = g_rand_int_range(rand, 1, 8); i > 0; i--) {
            g_autofree char *runs = make_noise(rand, nights, &failures);

            world_pair(world, (char[]){(char)('a' + i / 2), '\0'}, i % 2 ? "t" : NULL, runs);
        }

        g_autoptr(json_t) analysis = analyse(world);
        const json_t *incident;
        size_t i;

        json_array_foreach (json_object_get(analysis, "incidents"), i, incident)
            failures -= json_integer_value(json_object_get(incident, "failures"));
        g_assert_cmpint(failures, ==, 0);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/random/steady", test_range_holds_the_culprit_and_nothing_ruled_out);
    g_test_add_func("/random/returns", test_fixes_and_returns_are_found);
    g_test_add_func("/random/flaky", test_flaky_cause_keeps_its_culprit);
    g_test_add_func("/random/noise", test_any_runs_are_accounted_for);
    return g_test_run();
}
