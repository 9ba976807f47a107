#include "tests/unit/history/tracks.h"

#include "tests/unit/builds/parts.h"
#include "tests/unit/history/world.h"

#include <string.h>

enum {
    CAUSE = 1,
    OTHER_CAUSE,
};

enum {
    PASSED = 1,
    SKIPPED,
    GONE,
};

static const char *const CASE_LISTS[] = {
    [PASSED] = "PA.case\n*",
    [SKIPPED] = "SA.case\n*",
    [GONE] = "FA.other\n*",
};

FlRun
tracks_get_run(char letter)
{
    static const guint32 shown[] = {CAUSE, OTHER_CAUSE};
    static const char letters[] = "PFODAULBkxsc";
    static const FlRun runs[] = {
        {FL_OUTCOME_PASS},
        {FL_OUTCOME_FAIL, 0, 1, shown},
        {FL_OUTCOME_FAIL, 0, 1, shown + 1},
        {FL_OUTCOME_OFF},
        {FL_OUTCOME_ABSENT},
        {FL_OUTCOME_UNTESTED},
        {FL_OUTCOME_LEFT_OUT},
        {FL_OUTCOME_FAIL, 0, 2, shown},
        {FL_OUTCOME_FAIL, PASSED, 1, shown + 1},
        {FL_OUTCOME_FAIL, GONE, 1, shown + 1},
        {FL_OUTCOME_PASS, SKIPPED},
        {FL_OUTCOME_PASS, PASSED},
    };

    return runs[strchr(letters, letter) - letters];
}

FlTrack *
tracks_new(gint64 test, const char *letters)
{
    FlTrack *track = fl_track_new(test, NULL, 0);

    for (; *letters != '\0'; letters++) {
        FlRun run = tracks_get_run(*letters);

        fl_track_append(track, &run);
    }
    return track;
}

static char *
dup_case(gint64 build, gint64 test, gint64 signature, gpointer data)
{
    g_assert_cmpint(signature, ==, CAUSE);
    return g_strdup("A.case");
}

static FlCaseStatus
get_case_status(guint32 cases, const char *name, gpointer data)
{
    return fl_cases_get_status(CASE_LISTS[cases], name);
}

static GPtrArray *
list_parts(gint64 build, gpointer data)
{
    const char *const *parts = data;

    return parts_new(parts != NULL ? parts[build - WORLD_BUILD_ID(0, 0)] : "test");
}

static gint64
find_step(gint64 build, gint64 signature, char **subproject, gpointer data)
{
    return 1;
}

FlPair *
tracks_read(const FlConfiguration *configuration, const FlTrack *track, const char *const *parts)
{
    g_autoptr(GArray) signatures = g_array_append_vals(ids_new(""), &(gint64){CAUSE}, 1);
    g_autofree char *test = track->test != 0 ? g_strdup_printf("t%d", (int)track->test) : NULL;
    FlPairSource source = {configuration, signatures, dup_case,       get_case_status,
                           list_parts,    find_step,  (gpointer)parts};

    return fl_pairs_read(&source, test, track);
}
