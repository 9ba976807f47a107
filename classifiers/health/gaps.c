#include "classifiers/health/gaps.h"

static const FlGapAdvice advice[] = {
    [FL_GAP_NO_REPOSITORY] =
        {
            "no-repository",
            "No repository is configured, so ranges have no commits and no suspects.",
            "Give faultline a clone, or the URL of one.",
            "--repo /path/to/source",
        },
    [FL_GAP_NO_REVISION] =
        {
            "no-revision",
            "These builds do not say which commit they tested, so they narrow no range.",
            "Run the update step after ctest_start(). With this setting it changes no file.",
            "set(CTEST_UPDATE_COMMAND git)\nset(CTEST_UPDATE_VERSION_ONLY ON)\nctest_update()",
        },
    [FL_GAP_UNKNOWN_REVISION] =
        {
            "unknown-revision",
            "These builds tested a revision that no configured repository holds.",
            "Fetch the branch that they test, or add the repository that it is from.",
        },
    [FL_GAP_NO_NOTES] =
        {
            "no-notes",
            "These builds send no notes, so a changed option or module may go unnoticed.",
            "Attach the CMake cache, and the list of loaded modules if you use any, before "
            "ctest_submit().",
            "list(APPEND CTEST_NOTES_FILES \"${CTEST_BINARY_DIRECTORY}/CMakeCache.txt\")",
        },
    [FL_GAP_CUT_OUTPUT] =
        {
            "cut-output",
            "CTest cut the output of failing tests, and may have dropped the cause.",
            "Keep more of it, and both its ends (CMake 3.24 and later), before ctest_test().",
            "set(CTEST_CUSTOM_MAXIMUM_FAILED_TEST_OUTPUT_SIZE 4000000)\n"
            "set(CTEST_CUSTOM_TEST_OUTPUT_TRUNCATION middle)",
        },
    [FL_GAP_CUT_PASSES] =
        {
            "cut-passes",
            "CTest cut the output of passing tests, so a failure's log is compared with only a "
            "part "
            "of its last pass.",
            "Keep more of it, before ctest_test(). Passes that print the same are stored once.",
            "set(CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE 300000)",
        },
};

const FlGapAdvice *
fl_gap_get_advice(FlGap gap)
{
    return &advice[gap];
}

gboolean
fl_gap_applies(FlGap gap, const FlReporter *reporter, gboolean has_repo)
{
    const gboolean lacks[] = {
        [FL_GAP_NO_REPOSITORY] = !has_repo,
        [FL_GAP_NO_REVISION] = !reporter->has_revision,
        [FL_GAP_UNKNOWN_REVISION] = has_repo && reporter->has_unknown_revision,
        [FL_GAP_NO_NOTES] = !reporter->has_notes,
        [FL_GAP_CUT_OUTPUT] = reporter->cut_output,
        [FL_GAP_CUT_PASSES] = reporter->cut_passes,
    };

    /* Nobody mends the script of a configuration that has stopped. */
    return reporter->rhythm.last_build != 0 && !reporter->rhythm.stale && lacks[gap];
}
