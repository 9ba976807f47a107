#include "classifiers/warnings/coverage.h"

#include <string.h>

#include "classifiers/log/pattern.h"

/* A whole build is as large as the largest of so many before it, or nearly: files come and go. */
#define USUAL_BUILDS 5
#define USUAL_SHARE 0.9

/* One commit may well mend so many warnings in one file. */
#define FEW_WARNINGS 3

/* A build that comes in parts may have more to send, and a log may break off. */
static gboolean
is_of_usual_size(const FlCoverage *builds, guint count)
{
    const FlCoverage *build = &builds[count - 1];

    for (guint i = count - 1, seen = 0; i-- > 0 && seen < USUAL_BUILDS;) {
        if (!builds[i].whole && !(builds[i].built && builds[i].fresh))
            continue;
        if (build->parts < builds[i].parts ||
            (build->compiled > 0 && build->compiled < USUAL_SHARE * builds[i].compiled))
            return FALSE;
        seen++;
    }
    return TRUE;
}

gboolean
fl_coverage_is_whole(const FlCoverage *builds, guint count, const FlRepetition *repetition)
{
    const FlCoverage *build = &builds[count - 1];

    if (!build->built || !is_of_usual_size(builds, count))
        return FALSE;
    if (build->fresh)
        return TRUE;
    /* A tree that is used again may have been cleaned, and then most warnings come again. */
    if (build->reused)
        return repetition->repeated > 1 && repetition->repeated >= USUAL_SHARE * repetition->files;
    return fl_coverage_repeats_most(repetition) ||
           (repetition->files == 1 && repetition->warnings <= FEW_WARNINGS);
}

gboolean
fl_coverage_may_be_whole(const FlCoverage *builds, guint count)
{
    return builds[count - 1].built && !builds[count - 1].reused && is_of_usual_size(builds, count);
}

gboolean
fl_coverage_repeats_most(const FlRepetition *repetition)
{
    return 2 * repetition->repeated >= repetition->files;
}

gboolean
fl_coverage_is_source(const char *file)
{
    static FlPattern source = {"(?i)\\.(?:c(?:c|pp|xx|\\+\\+|u)?|hip|mm?|f(?:\\d\\d|or|pp)?)$"};

    return fl_pattern_match(&source, file, NULL);
}

void
fl_coverage_add_path(GHashTable *files, const char *path)
{
    g_autofree char *slashed = g_strdelimit(g_strdup(path), "\\", '/');

    g_hash_table_add(files, g_strconcat("./", slashed, NULL));
    for (const char *end = slashed; end != NULL; end = strchr(end, '/')) {
        end += *end == '/';
        g_hash_table_add(files, g_strdup(end));
    }
}
