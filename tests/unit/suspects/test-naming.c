#include "classifiers/suspects/naming.h"

static void
add_range(FlIncident *incident, guint commits, gboolean open)
{
    FlRange *range = fl_range_new("", open ? NULL : "good", "bad");

    range->open = open;
    range->commit_count = commits;
    while (commits-- > 0)
        fl_range_add_commit(range, "hash", NULL, NULL, NULL);
    g_ptr_array_add(incident->ranges, range);
}

/* The first range is closed. */
static const char *
get_obstacle(guint commits, guint more, gboolean open)
{
    g_autoptr(FlIncident) incident = fl_incident_new();

    add_range(incident, commits, FALSE);
    add_range(incident, more, open);

    g_autofree char *obstacle = fl_suspects_dup_obstacle(incident);

    return g_intern_string(obstacle);
}

static void
test_long_and_open_ranges_are_not_ranked(void)
{
    g_assert_null(get_obstacle(300, 200, FALSE));
    g_assert_cmpstr(get_obstacle(300, 201, FALSE), ==, "more than 500 commits are not ranked");
    g_assert_null(get_obstacle(10, 40, TRUE));
    g_assert_cmpstr(get_obstacle(10, 41, TRUE), ==,
                    "with no good revision, any earlier commit may be the one");
}

/* Of 12 commits, the last changed the file that the log names. */
static FlIncident *
name_suspects(FlOrigin origin, gboolean open)
{
    g_autoptr(GPtrArray) patches = g_ptr_array_new_with_free_func((GDestroyNotify)fl_patch_free);
    g_autoptr(GPtrArray) commits = g_ptr_array_new();
    FlIncident *incident = fl_incident_new();
    FlClues clues = {.log = "flux/limiter.cpp:12: error: minmod_slope is negative\n"};
    guint left = 0;

    incident->origin = origin;
    add_range(incident, 12, open);
    for (int i = 1; i <= 12; i++) {
        FlPatch patch = {g_strdup_printf("c%d", i), g_strdup("Change"),
                         g_strsplit(i == 12 ? "flux/limiter.cpp" : "io/restart.cpp", " ", -1),
                         g_strdup(i == 12 ? "+minmod_slope = a;\n" : "+flush();\n")};
        FlSuspectCommit commit = {.hash = g_strdup(patch.hash)};

        g_ptr_array_add(patches, g_memdup2(&patch, sizeof patch));
        g_ptr_array_add(commits, g_memdup2(&commit, sizeof commit));
    }
    fl_suspects_name(&clues, patches, commits, incident);
    for (guint i = 0; i < commits->len; i++) {
        left += commits->pdata[i] != NULL;
        g_clear_pointer(&commits->pdata[i], fl_suspect_commit_free);
    }
    g_assert_cmpuint(left + incident->suspects->len, ==, 12);
    return incident;
}

static void
test_the_best_ten_are_kept(void)
{
    g_autoptr(FlIncident) incident = name_suspects(FL_ORIGIN_COMMIT, FALSE);
    const FlSuspectCommit *first = incident->suspects->pdata[0];
    const FlSuspectCommit *second = incident->suspects->pdata[1];

    g_assert_cmpuint(incident->suspects->len, ==, 10);
    g_assert_cmpstr(first->hash, ==, "c12");
    g_assert_cmpfloat(first->score, >, second->score);
    g_assert_nonnull(g_strrstr(first->reasons, "limiter.cpp"));
    g_assert_cmpstr(second->reasons, ==, "");
    g_assert_true(incident->clear_suspect);
}

static void
test_none_is_clear_beside_a_setting_or_in_an_open_range(void)
{
    g_autoptr(FlIncident) setting = name_suspects(FL_ORIGIN_CONFIGURATION, FALSE);
    g_autoptr(FlIncident) open = name_suspects(FL_ORIGIN_COMMIT, TRUE);

    g_assert_false(setting->clear_suspect);
    g_assert_false(open->clear_suspect);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/naming/long-and-open-ranges-are-not-ranked",
                    test_long_and_open_ranges_are_not_ranked);
    g_test_add_func("/naming/the-best-ten-are-kept", test_the_best_ten_are_kept);
    g_test_add_func("/naming/none-is-clear-beside-a-setting-or-in-an-open-range",
                    test_none_is_clear_beside_a_setting_or_in_an_open_range);
    return g_test_run();
}
