#include "classifiers/builds/roles.h"

static GArray *
occurrences_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(FlOccurrence));
}

/* Its signature is its place, from 1. */
static void
add(GArray *occurrences, gint64 test, FlFindingKind kind, const char *target)
{
    gint64 id = occurrences->len + 1;
    FlOccurrence occurrence = {.failure = id,
                               .test = test,
                               .kind = kind,
                               .signature = id,
                               .fingerprint = "fingerprint",
                               .target = target};

    g_array_append_val(occurrences, occurrence);
}

static void
assert_role(GArray *occurrences, guint index, FlRole role, gint64 signature)
{
    g_assert_cmpint(g_array_index(occurrences, FlOccurrence, index).role, ==, role);
    g_assert_cmpint(g_array_index(occurrences, FlOccurrence, index).signature, ==, signature);
}

static void
test_unbuilt_tests_follow_their_target_or_a_library(void)
{
    g_autoptr(GArray) occurrences = occurrences_new();

    add(occurrences, 0, FL_FINDING_PLAIN, "mesh_test");
    add(occurrences, 0, FL_FINDING_PLAIN, "solvers");
    add(occurrences, 0, FL_FINDING_FOLLOW_ON, "all");
    add(occurrences, 1, FL_FINDING_UNBUILT, "mesh_test.exe");
    add(occurrences, 2, FL_FINDING_UNBUILT, "cg_test");
    g_assert_cmpuint(fl_roles_assign(occurrences, 0).untested, ==, 2);
    assert_role(occurrences, 2, FL_ROLE_NONE, 3);
    assert_role(occurrences, 3, FL_ROLE_BLOCKED, 1);
    assert_role(occurrences, 4, FL_ROLE_BLOCKED, 2);
}

static void
test_an_unbuilt_test_stands_alone_without_an_error(void)
{
    g_autoptr(GArray) occurrences = occurrences_new();

    add(occurrences, 1, FL_FINDING_UNBUILT, "cg_test");
    fl_roles_assign(occurrences, 5);
    assert_role(occurrences, 0, FL_ROLE_OWN, 1);
}

static void
test_an_outage_takes_silent_failures_only(void)
{
    g_autoptr(GArray) occurrences = occurrences_new();

    add(occurrences, 1, FL_FINDING_LAUNCHER, NULL);
    add(occurrences, 2, FL_FINDING_PLAIN, NULL);
    for (int test = 3; test < 8; test++)
        add(occurrences, test, FL_FINDING_SILENT, NULL);
    g_assert_false(fl_roles_assign(occurrences, 12).outage);
    assert_role(occurrences, 2, FL_ROLE_OWN, 3);
    g_assert_true(fl_roles_assign(occurrences, 11).outage);
    assert_role(occurrences, 1, FL_ROLE_OWN, 2);
    assert_role(occurrences, 2, FL_ROLE_OUTAGE, 1);
}

static void
test_a_few_silent_crashes_are_no_outage(void)
{
    g_autoptr(GArray) occurrences = occurrences_new();

    for (int test = 1; test < 5; test++)
        add(occurrences, test, FL_FINDING_SILENT, NULL);
    g_assert_false(fl_roles_assign(occurrences, 4).outage);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/roles/unbuilt-tests-follow-their-target-or-a-library",
                    test_unbuilt_tests_follow_their_target_or_a_library);
    g_test_add_func("/roles/an-unbuilt-test-stands-alone-without-an-error",
                    test_an_unbuilt_test_stands_alone_without_an_error);
    g_test_add_func("/roles/an-outage-takes-silent-failures-only",
                    test_an_outage_takes_silent_failures_only);
    g_test_add_func("/roles/a-few-silent-crashes-are-no-outage",
                    test_a_few_silent_crashes_are_no_outage);
    return g_test_run();
}
