#include "tests/unit/history/describe.h"
#include "tests/unit/history/world.h"

#include <string.h>

/* Each pair is "configuration test runs", as world_pair takes them; a configuration named "stale"
 * is so. Each expectation is "path=text", where a path that starts with a number is an incident's
 * and "range" and "fix" stand for the commits of the first range of each kind. Build 2001 is the
 * second configuration's, on night 1. */
typedef struct {
    const char *name;
    const char *pairs[8];
    const char *expected[12];
} Case;

/* They have the ids 1 to 6. */
static const char *const SETTINGS[] = {
    "module:mpi=4.0.1 option:DEBUG=OFF option:MPI_DIR=/opt/old",
    "module:mpi=4.0.1 option:DEBUG=ON option:MPI_DIR=/opt/old",
    "module:mpi=4.0.2 option:DEBUG=OFF option:MPI_DIR=/opt/new",
    "option:DATE=1",
    "option:DATE=2",
    "option:DATE=3",
};

/* clang-format off */
static const Case CASES[] = {
    {"ranges/are-intersected", {"a t P10 F20 F30", "b t P5 P15 F25", "c t P8 F18"},
     {"incidents.#=1", "0.range=18 17 16", "0.ranges.0.good=15", "0.ranges.0.bad=18",
      "0.origin=commit", "state=active", "0.failures=4", "0.configuration_count=3",
      "0.ranges.0.problem=null", "flaky=false"}},
    {"ranges/hold-merged-branches", {"a t P12 Fm"},
     {"0.range=m 13 y x", "0.ranges.0.merges={\"x\": \"m\", \"y\": \"m\"}"}},
    {"ranges/span-missed-and-silent-nights", {"a t P1 - U3 O4 A5 F6"}, {"0.range=6 5 4 3 2"}},
    {"ranges/empty-intersection-is-two-incidents", {"a t P1 F3 F5 F7", "a u P P P F"},
     {"incidents.#=2", "0.range=7 6", "1.range=3 2", "0.regression=false"}},
    {"ranges/lagging-configuration-joins", {"a t P10 F14 F18 F22 F26", "b t P2 P6 P9 P12 F16"},
     {"incidents.#=1", "0.range=14 13", "0.last_good=1000"}},
    {"ranges/old-pass-is-no-fix", {"a t P2 F8 P5 F9"},
     {"incidents.#=1", "0.range=8 7 6", "flaky=false"}},
    {"ranges/old-pass-leaves-it-active", {"a t P2 F8 P5"}, {"state=active"}},
    {"ranges/newest-pass-counts", {"a t P7 P2 F9"}, {"0.range=9 8"}},
    {"ranges/oldest-failure-counts", {"a t P2 F9 F4"}, {"0.range=4 3"}},
    {"ranges/two-branches-in-turn", {"a t P2 F8 P3 F9 P4 F10 P4 F11 P5 F12"},
     {"flaky=false", "incidents.#=1", "0.range=8 7 6"}},
    {"ranges/force-push", {"a t P10 Fy P13"},
     {"0.range=y x", "state=fixed", "0.fix=13 12 11"}},
    {"ranges/open", {"a t F3 F4"},
     {"0.ranges.0.open=true", "0.ranges.0.good=null", "0.range=3 2 1", "0.origin=unknown"}},
    {"ranges/new-configuration-joins", {"a t P1 F3 F5 F7", "b t - - - F7"},
     {"incidents.#=1", "0.range=3 2", "0.ranges.0.open=false"}},
    {"ranges/second-repository", {"a t P5,10 F5,13", "b t P4,11 F6,14"},
     {"0.ranges.#=2", "0.ranges.0.repo=lib", "0.range=13 12", "0.ranges.1.commit_count=0"}},
    {"ranges/one-repository-ruled-out", {"a t P1,10 F3,13", "b t P4,11 F6,14"},
     {"incidents.#=1", "0.ranges.0.repo=lib", "0.range=13 12"}},
    {"ranges/unknown-revision-widens", {"a t P1 Pgone Flost F4"},
     {"0.range=4 3 2", "0.ranges.0.problem=Revision lost is not in the repository, "
      "so the range may be wider than it need be."}},
    {"ranges/only-unknown-revisions", {"a t Pgone Flost"},
     {"0.range=", "0.ranges.0.good=gone", "0.ranges.0.bad=lost", "0.origin=commit"}},
    {"ranges/build-without-revision", {"a t P1 P F F4"}, {"0.range=4 3 2"}},
    {"ranges/no-revisions", {"a t P P F F P", "b t P P P F P"},
     {"incidents.#=1", "0.ranges.#=0", "0.last_good=1001", "0.first_bad=1002",
      "state=fixed", "0.origin=commit"}},
    {"ranges/no-revisions-and-a-return", {"a t P F F P P F F", "b t P F F P P F F"},
     {"incidents.#=2", "0.regression=true", "0.configuration_count=2", "1.state=fixed"}},

    {"states/fixed", {"a t P1 F3 F6 P9", "b t P2 F4 P8 P10"},
     {"state=fixed", "0.fix=8 7", "0.fix_ranges.0.bad=6", "0.fix_ranges.0.good=8",
      "0.one_off=false"}},
    {"states/fixed-by-two-commits", {"a t P1 F3 P4 P6 P8", "a u P F F F P"},
     {"state=fixed", "0.fix_ranges.#=2"}},
    {"states/partly-fixed", {"a t P1 F3 P4 P6", "a u P F F F"},
     {"state=active", "0.fix_ranges.#=0", "0.ended=null"}},
    {"states/one-off", {"a t P1 F2 P3"}, {"state=fixed", "flaky=false", "0.one_off=true"}},
    {"states/hidden-is-not-fixed", {"a t P1 F2 O3 O4"}, {"state=active"}},
    {"states/hidden-for-a-while", {"a t P1 F2 O3 O4 F5"}, {"incidents.#=1", "0.range=2"}},
    {"states/disabled", {"a t P1 F2 D3 U4", "a u P F A A"},
     {"state=disabled", "0.disabled_tests=t u", "0.fix_ranges.#=0", "0.ended=172860"}},
    {"states/enabled-again", {"a t P1 F2 D3 P4"}, {"state=fixed", "0.fix=4 3"}},
    {"states/fixed-after-one-was-disabled", {"a t P1 F2 F3 P4", "a u P F D D"},
     {"state=fixed", "0.disabled_tests=u"}},
    {"states/disabled-where-the-fix-failed", {"a t P1 F2 P3 P4", "a u P F F D"},
     {"state=disabled"}},
    {"states/stale", {"stale t P1 F2"}, {"state=stale"}},
    {"states/fixed-where-it-still-runs", {"stale t P1 F2", "a t P1 F2 P3"}, {"state=fixed"}},

    {"returns/is-a-regression", {"a t P1 F2 P3 P4 F5"},
     {"incidents.#=2", "0.regression=true", "0.range=5", "1.state=fixed", "1.regression=false",
      "flaky=false"}},
    {"returns/twice", {"a t P1 F2 F3 P4 P5 P6 F7 F8 P9 P10 F11 F12"},
     {"incidents.#=3", "flaky=false"}},
    {"returns/at-once-everywhere", {"a t P1 F2 P3 F4 P5 F6", "b t P1 F2 P3 F4 P5 F6",
                                    "c t P1 F2 P3 F4 P5 F6"}, {"incidents.#=3", "flaky=false"}},
    {"returns/past-a-slow-configuration", {"a t P1 F3 P6 P9 F12 P15", "b t P2 F4 - - F13 P16"},
     {"incidents.#=2", "1.state=fixed", "1.range=3", "1.fix=6 5 4", "0.range=12 11 10",
      "0.configuration_count=2", "0.fix=15 14"}},
    {"returns/before-a-slow-configuration-runs", {"a t P1 F3 P6 P9 F12", "b t P2 F4"},
     {"1.state=fixed", "0.state=active"}},
    {"returns/to-a-test-hidden-all-along", {"a t P1 O3 O6 O9 F11", "b t P1 F3 P6 P9 F12"},
     {"incidents.#=2", "1.state=fixed", "0.range=11 10"}},
    {"returns/beside-a-test-never-fixed", {"a t P1 F3 P6 P7 P9 F12", "a u P F F F F F"},
     {"incidents.#=2", "1.state=active", "0.test_count=1", "flaky=false"}},

    {"flaky/at-one-revision", {"a t P1 F2 P2"},
     {"flaky=true", "state=active", "0.ranges.0.open=true", "0.origin=commit", "rate=0.5"}},
    {"flaky/not-when-settings-differ", {"a t P1/1 F1/2 P1/1"},
     {"flaky=false", "state=fixed", "0.origin=configuration", "0.fix_changes.0.after=OFF"}},
    {"flaky/not-when-it-lasts", {"a t P1 F1 F1 F2 F3 F4"}, {"flaky=false", "0.origin=unknown"}},
    {"flaky/lucky-passes-prove-nothing", {"a t P1 P2 P3 F4 P5 F6 F7 P8 F9 P10 P11 P12"},
     {"flaky=true", "incidents.#=1", "state=active", "0.ranges.0.open=true", "0.last_good=null"}},
    {"flaky/passes-are-pooled",
     {"a t P1 P2 P3 P4 P5 F6 P7 F8 P9 F10 P11 P12 P13 P14 P15", "a u P P P P P P F P F F P P P P P",
      "a v P P P P P F P F P F P P P P P", "a w P P P P P F F P F P P P P P P"},
     {"flaky=true", "0.range=6 5 4", "state=fixed", "0.fix=13 12 11", "rate=0.6"}},
    {"flaky/comes-back",
     {"a t F P F P F F P P P P P P P P P P P P F P F P F", "a u F F P F P F P P P P P P P P P P P P F F P F F"},
     {"flaky=true", "incidents.#=2", "1.state=fixed", "0.regression=true"}},
    {"flaky/old-passes-part-nothing",
     {"a t F20 F21 F22 F23 P23 F24", "a u F F F F F F", "a v F F P F F F",
      "b t P1 P2 P3 P4 P5 F25", "b u P P P P P F", "b v P P P P P F", "b w P P P P P F"},
     {"flaky=true", "incidents.#=1"}},
    {"flaky/out-of-step-after-a-few-nights",
     {"a t P1 F2 P3 F4 F5", "b t P1 P2 F3 P4 F5", "c t P1 F2 F3 F4 P5", "d t P1 F2 P3 F4 P5",
      "e t P1 P2 F3 F4 F5", "f t P1 F2 F3 P4 F5", "g t P1 P2 F3 P4 F5"},
     {"flaky=true", "incidents.#=1"}},
    {"flaky/not-separate-breaks-of-separate-tests",
     {"a t P1 F2 P3 P4 P5 P6 P7", "a u P P P F P P P", "a v P P P P P F P",
      "b t P1 F2 P3 P4 P5 P6 P7", "b u P P P F P P P", "b v P P P P P F P"},
     {"flaky=false", "incidents.#=3"}},
    {"flaky/one-lucky-pass-is-no-regression",
     {"a t P1 F4 F7 P10 F13 F16", "b t P2 F5 F8 F11 F14 F17", "c t P3 F6 F9 F12 F15 F18"},
     {"flaky=false", "incidents.#=1", "0.flaky_tests=t", "0.range=4"}},
    {"flaky/not-a-brief-fix-that-slow-configurations-missed",
     {"a t P1 F4 F7 P10 F13 F16", "b t P2 F5 - - F14", "c t P3 F6 - - - F18"},
     {"flaky=false", "incidents.#=2", "0.range=13 12 11"}},
    {"flaky/disabled", {"a t P1 F2 P3 F4 P5 F6 P7 D8"}, {"flaky=true", "state=disabled"}},
    {"flaky/once-in-each-of-many-tests",
     {"a t P1 F2 P3 P4 P5 P6 P7 P8", "a u P P P F P P P P", "a v P P P P P P F P"},
     {"flaky=true", "incidents.#=1"}},
    {"flaky/one-pair-among-steady-ones",
     {"a t P1 P3 P5 F6 P7 F8 P9 F10 P11 P12 F13", "a u P F F F F F F F F F F",
      "a v P F F F F F F F F F F", "a w P F F F F F F F F F F", "a x P F F F F F F F F F F"},
     {"flaky=false", "0.flaky_tests=t", "incidents.#=1", "0.range=3 2"}},

    {"origin/option", {"a t P1/1 F3/2", "b t P2/1 F4/2"},
     {"0.origin=configuration", "0.changes={\"after\": \"ON\", \"before\": \"OFF\", \"kind\": "
      "\"option\", \"name\": \"DEBUG\"}"}},
    {"origin/module-before-its-path", {"a t P1/1 F3/3"},
     {"0.origin=environment", "0.changes.0.name=mpi", "0.changes.#=2"}},
    {"origin/one-of-several-explains-nothing", {"a t P1/1 F3/2", "b t P2/1 F4/1"},
     {"0.origin=commit", "0.changes.#=0", "0.origin_reason=It passed before. Settings changed too, "
      "but none in all the affected configurations."}},
    {"origin/nor-beside-one-without-notes", {"a t P1/1 F3/2", "b t P2 F4"}, {"0.origin=commit"}},
    {"origin/nor-if-a-new-one-fails-without-it", {"a t P1/1 F3/2", "b t - F4/1"},
     {"0.origin=commit"}},
    {"origin/missing-note-is-bridged", {"a t P1/1 P2 F3/2"}, {"0.origin=configuration"}},
    {"origin/earlier-change-is-innocent", {"a t P1/1 P2/2 F3/2"}, {"0.origin=commit"}},
    {"origin/restless-setting-is-innocent", {"a t P1/4 P2/5 F3/6 F4/4"}, {"0.origin=commit"}},
    {"origin/rolled-out-over-days", {"a t P1/1 F2/3 F3/3 F4/3", "b t P1/1 P2/1 P3/1 F4/3"},
     {"incidents.#=1", "0.origin=environment"}},
};
/* clang-format on */

static char *
dup_path(const char *brief)
{
    if (!g_ascii_isdigit(*brief))
        return g_strdup(brief);
    if (g_str_has_suffix(brief, ".range"))
        return g_strdup_printf("incidents.%ss.0.commits", brief);
    if (g_str_has_suffix(brief, ".fix"))
        return g_strdup_printf("incidents.%s_ranges.0.commits", brief);
    return g_strconcat("incidents.", brief, NULL);
}

static World *
make_world(void)
{
    World *world = world_new();

    world_commit(world, "x", "10");
    world_commit(world, "y", "x");
    world_commit(world, "m", "13 y");
    for (gsize i = 0; i < G_N_ELEMENTS(SETTINGS); i++)
        world_settings(world, SETTINGS[i]);
    return world;
}

static json_t *
analyse(World *world)
{
    g_autoptr(FlAnalysis) analysis = world_analyse(world);

    return describe_analysis(analysis);
}

static void
test_case(gconstpointer data)
{
    const Case *self = data;
    g_autoptr(World) world = make_world();

    for (const char *const *pair = self->pairs; *pair != NULL; pair++) {
        g_auto(GStrv) words = g_strsplit(*pair, " ", 3);

        world_pair(world, words[0], words[1], words[2])->stale = g_str_equal(words[0], "stale");
    }

    g_autoptr(json_t) analysis = analyse(world);

    for (const char *const *expected = self->expected; *expected != NULL; expected++) {
        g_auto(GStrv) halves = g_strsplit(*expected, "=", 2);
        g_autofree char *path = dup_path(halves[0]);
        g_autofree char *text = describe_path(analysis, path);

        if (g_strcmp0(text, halves[1]) != 0)
            g_test_fail_printf("%s is %s, not %s", path, text ? text : "missing", halves[1]);
    }
}

static void
test_new_configuration_is_compared_with_the_most_similar(void)
{
    g_autoptr(World) world = make_world();

    g_ptr_array_add(world->passing, world_pair(world, "far", "t", "P1/2")->builds->pdata[0]);
    g_ptr_array_add(world->passing, world_pair(world, "near", "t", "P1/1")->builds->pdata[0]);
    g_ptr_array_set_size(world->pairs, 0);
    world_pair(world, "new", "t", "F1/3");

    g_autoptr(json_t) analysis = analyse(world);

    assert_text(analysis, "incidents.0.origin", "environment");
    assert_text(analysis, "incidents.0.compared_with", "2000");
    assert_text(analysis, "incidents.0.changes.0.after", "4.0.2");
}

static void
test_without_the_repository_the_revisions_are_named(void)
{
    g_autoptr(World) world = world_new();

    g_hash_table_remove_all(world->graphs);
    world_pair(world, "a", "t", "P1 P2 F5 F6");

    g_autoptr(json_t) analysis = analyse(world);

    assert_text(analysis, "incidents.0.ranges.0.good", "2");
    assert_text(analysis, "incidents.0.ranges.0.bad", "5");
    assert_text(analysis, "incidents.0.ranges.0.problem",
                "The repository is not configured, so its commits cannot be listed.");
}

static void
test_shallow_clone_gives_what_it_has(void)
{
    g_autoptr(World) world = world_new();

    fl_graph_add(g_hash_table_lookup(world->graphs, "main"),
                 &(FlCommit){.hash = "7", .shallow = TRUE});
    world_pair(world, "a", "t", "Pgone F9");

    g_autoptr(json_t) analysis = analyse(world);

    assert_text(analysis, "incidents.0.ranges.0.commits", "9 8 7");
    assert_text(analysis, "incidents.0.ranges.0.problem",
                "The clone is shallow, so older commits of the range may be missing.");
}

static void
test_huge_range_is_cut_and_says_so(void)
{
    g_autoptr(World) world = world_new();

    /* Newest first, as git lists them. */
    for (int i = 50001; i > 99; i--) {
        g_autofree char *hash = g_strdup_printf("%d", i);
        g_autofree char *parent = g_strdup_printf("%d", i - 1);

        world_commit(world, hash, parent);
    }
    world_pair(world, "a", "t", "P1 F50001");

    g_autoptr(json_t) analysis = analyse(world);

    assert_text(analysis, "incidents.0.ranges.0.commit_count", "50000");
    assert_text(analysis, "incidents.0.ranges.0.commits.#", "5000");
    assert_text(analysis, "incidents.0.ranges.0.problem",
                "The range holds 50000 commits; the newest 5000 are listed.");
}

static void
test_cycle_of_parents_does_no_harm(void)
{
    g_autoptr(World) world = world_new();

    world_commit(world, "p", "1 q");
    world_commit(world, "q", "1 p");
    world_commit(world, "tip", "p q");
    world_pair(world, "a", "t", "P1 Ftip");

    g_autoptr(json_t) analysis = analyse(world);

    assert_text(analysis, "incidents.0.ranges.0.commit_count", "3");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *path = g_strconcat("/", CASES[i].name, NULL);

        g_test_add_data_func(path, &CASES[i], test_case);
    }
    g_test_add_func("/origin/new-configuration",
                    test_new_configuration_is_compared_with_the_most_similar);
    g_test_add_func("/ranges/no-repository", test_without_the_repository_the_revisions_are_named);
    g_test_add_func("/ranges/shallow", test_shallow_clone_gives_what_it_has);
    g_test_add_func("/ranges/huge", test_huge_range_is_cut_and_says_so);
    g_test_add_func("/ranges/cycle", test_cycle_of_parents_does_no_harm);
    return g_test_run();
}
