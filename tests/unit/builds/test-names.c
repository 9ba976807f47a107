#include "classifiers/builds/names.h"
#include "classifiers/builds/tests.h"

/* EXPECTED is "site|name|request", with "?" for a request of unknown number. */
static void
check(const FlNames *names, const char *site, const char *name, const char *group,
      const char *change_id, const char *expected)
{
    g_autoptr(FlIdentity) identity = fl_names_identify(names, site, name, group, change_id);
    g_autofree char *actual =
        g_strjoin("|", identity->site, identity->name,
                  identity->request ?: (identity->is_request ? "?" : ""), NULL);

    g_assert_cmpstr(actual, ==, expected);
}

static void
test_common_forms(void)
{
    static const char *const cases[][2] = {
        {"PR-10926-test-rhel7_gcc-debug-1308", "|rhel7_gcc-debug|10926"},
        {"PR-10926-test-rhel7_gcc-debug-7", "|rhel7_gcc-debug|10926"},
        {"PR-10533-test-Trilinos_pullrequest_gcc_7.2.0-5158",
         "|Trilinos_pullrequest_gcc_7.2.0|10533"},
        {"PR-7-gcc-12-1308", "|gcc-12|7"},
        {"PR-7-gcc-13", "|gcc-13|7"},
        {"PR-7-test-cuda-11-2", "|cuda-11-2|7"},
        {"PR-7-intel-2021", "|intel-2021|7"},
        {"pr3456_ubuntu-2204", "|ubuntu-2204|3456"},
        {"superbuild-mr-!812-[fedora]", "|superbuild-[fedora]|812"},
        {"Linux-Build10412-PR3901-gcc", "|Linux-gcc|3901"},
        {"linux-clang (PR #41)", "|linux-clang|41"},
        {"linux-refs/pull/41/merge", "|linux|41"},
        {"PR-41", "|pull request|41"},
        {"gcc-debug #512", "node|gcc-debug|"},
        {"gcc-debug-build-512", "node|gcc-debug|"},
        {"jenkins-nightly-gcc-13-88", "node|jenkins-nightly-gcc-13|"},
        {"nightly-2026-03-01-gcc", "node|nightly-gcc|"},
        {"20260301-0100_gcc", "node|gcc|"},
        {"gcc-1a2b3c4d-opt", "node|gcc-opt|"},
        {"macos-9081726354", "node|macos|"},
        {"gcc-12.2.0-2026.03.01", "node|gcc-12.2.0|"},
        {"gcc (01.03.2026 02:15)", "node|gcc|"},
        {"gcc_03-21-2026_opt", "node|gcc_opt|"},
        {"gcc-2026-Mar-01", "node|gcc|"},
        {"gcc-12.2.0-v1.4.1-37-g1a2b3c4-dirty", "node|gcc-12.2.0|"},
        {"cuda-2024.1-4.0-rc2-5-g1234567_opt", "node|cuda-2024.1_opt|"},
        {"clang-nightly-5-gabcdefa", "node|clang-nightly|"},
    };
    g_autoptr(FlNames) names = fl_names_new(NULL, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        check(names, "node", cases[i][0], "Nightly", NULL, cases[i][1]);
}

static void
test_real_configurations_keep_their_names(void)
{
    static const char *const cases[] = {
        "gcc-12",       "cuda-11-2",     "intel-2021",         "Win32-MSVC2009",  "pr2-driver",
        "amr-128",      "build-64",      "rocm-5.7-gfx90a",    "mpi-debug-1024",  "cray-pr-8.1",
        "OSX-10.12.1",  "-odd-name-",    "msvc-19.29.30133",   "spr-112-icx",     "größe-12",
        "xeon-e5-2680", "oneapi-2024.1", "clang-17.0.0000001", "oneapi-2024.2.1", "gcc-12.2.0",
        "cuda-2024.1",  "hdf5-v1.14.3",  "intel-2021.10.0",
    };
    g_autoptr(FlNames) names = fl_names_new(NULL, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *expected = g_strconcat("node|", cases[i], "|", NULL);

        check(names, "node", cases[i], NULL, NULL, expected);
    }
}

static void
test_requests_by_group_and_change_id(void)
{
    g_autoptr(FlNames) names = fl_names_new(NULL, NULL);

    check(names, "node", "gcc", "Experimental", "80", "|gcc|80");
    check(names, "node", "gcc-debug-1308", "Pull Request", NULL, "|gcc-debug|?");
    check(names, "node", "gcc", "merge-requests", "", "|gcc|?");
    check(names, "node", "gcc", "Nightly", "false", "node|gcc|");
    check(names, "fv-az412-88", "gcc", "Nightly", NULL, "|gcc|");
}

static FlNames *
read_names(const char *text, GError **error)
{
    g_autoptr(FlYaml) yaml = fl_yaml_new("f.yaml", text, -1, NULL);
    g_autoptr(json_t) settings = fl_names_read(fl_yaml_get_root(yaml));

    return fl_yaml_check(yaml, error) ? fl_names_new(settings, error) : NULL;
}

static void
test_users_rules(void)
{
    g_autoptr(FlNames) names = read_names("patterns:\n"
                                          "  - '^try(?<request>\\d+)\\.(?<name>.+)$'\n"
                                          "  - '^weekly-.*-(?<run>\\d+)$'\n"
                                          "  - '^(?<name>snapshot-.*)$'\n"
                                          "renames: {gnu-opt: gcc-release}\n"
                                          "site_renames: {login1: cluster}\n"
                                          "any_site: ['POOL-*']\n"
                                          "request_groups: Staging\n",
                                          NULL);

    check(names, "node", "try12.gnu-opt", NULL, NULL, "|gcc-release|12");
    check(names, "login1", "weekly-gcc-13-9", NULL, NULL, "cluster|weekly-gcc-13|");
    check(names, "node", "snapshot-20260301", NULL, NULL, "node|snapshot-20260301|");
    check(names, "node", "pool-gcc", NULL, NULL, "|pool-gcc|");
    check(names, "node", "gcc", "staging", NULL, "|gcc|?");
}

static void
test_mistakes_have_lines(void)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(read_names("patterns:\n  - '(open'\n  - 'plain'\nrename: {}\n", &error));
    g_assert_true(g_pattern_match_simple(
        "f.yaml:2: *\nf.yaml:3: *needs a group (?<name>...)*\nf.yaml:4: *rename*", error->message));
}

static void
test_a_test_loses_only_what_varies(void)
{
    static const char *const cases[][2] = {
        {"Grid.Refine/0x55d0c81a2eb0", "Grid.Refine/<address>"},
        {"Grid.Refine/(0x16b3c72e8, 0x10)", "Grid.Refine/(<address>, 0x10)"},
        {"Grid.Refine/000001D2C81A2EB0", "Grid.Refine/<address>"},
        {"Grid.Refine/0x00007ffd5c3e91a8", "Grid.Refine/<address>"},
        {"Grid.Refine/0x4a71c2 pointing to \"hex\"", "Grid.Refine/<address> pointing to \"hex\""},
        {"G.R/16-byte object <60-A5 DE-3A FC-7F 00-00 02-00 00-00 00-00 00-00>",
         "G.R/16-byte object <<address> 02-00 00-00 00-00 00-00>"},
        {"fuzz[seed=830417266]", "fuzz[seed=<seed>]"},
        {"fuzzWithSeed_0x9e3779b1", "fuzzWithSeed_<seed>"},
        {"Grid.Refine/00A3F5C8", "Grid.Refine/<address>"},
        {"Grid.Refine/0000000002A3F5C0", "Grid.Refine/<address>"},
        {"Grid.Refine/00471325 pointing to \"hex\"", "Grid.Refine/<address> pointing to \"hex\""},
        {"Grid.Refine/@0x00000000004a71c2", "Grid.Refine/@<address>"},
        {"Crc.Of/0x04c11db7"},
        {"Crc.Of/04C11DB7"},
        {"Rune.Of/0001F60C"},
        {"Issue_00471328"},
        {"Hash.Of/0x9e3779b97f4a7c15"},
        {"Mask.Of/0x7fffffffffff"},
        {"Mask.Of/0x1a3000000"},
        {"Mask.Of/0x123456789abc"},
        {"Mesh_1000x1000x1000"},
        {"fuzz_seed_42"},
        {"fuzz_seed_12345"},
        {"reseed_83041"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *steady = fl_test_dup_steady_name(cases[i][0]);

        g_assert_cmpstr(steady, ==, cases[i][1]);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/names/common-forms", test_common_forms);
    g_test_add_func("/names/real-configurations", test_real_configurations_keep_their_names);
    g_test_add_func("/names/group-and-change-id", test_requests_by_group_and_change_id);
    g_test_add_func("/names/users-rules", test_users_rules);
    g_test_add_func("/names/mistakes", test_mistakes_have_lines);
    g_test_add_func("/names/a-test-loses-only-what-varies", test_a_test_loses_only_what_varies);
    return g_test_run();
}
