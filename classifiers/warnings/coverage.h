/* Whether a build compiled everything. Few say so, and one that did not is silent about the files
 * that it left alone, so its silence proves nothing. */
#pragma once
#include "schema/records/spells.h"

/* How a build compares with the compiler's warnings that stood before it. */
typedef struct {
    guint files;    /* that had some */
    guint repeated; /* of those, the ones that have some again */
    guint warnings;
} FlRepetition;

/* For the last of COUNT BUILDS, all of which but it have been judged. */
gboolean fl_coverage_is_whole(const FlCoverage *builds, guint count,
                              const FlRepetition *repetition);

/* Whether nothing but its lack of warnings speaks against the last of COUNT BUILDS. */
gboolean fl_coverage_may_be_whole(const FlCoverage *builds, guint count);

gboolean fl_coverage_repeats_most(const FlRepetition *repetition);

/* Whether FILE is compiled by itself, so that one warning in it shows that all would have come. */
gboolean fl_coverage_is_source(const char *file);

/* Adds PATH, which a build compiled or a commit changed, to the set FILES under every name that an
 * FlWarningKey may have for it. FILES frees its keys. */
void fl_coverage_add_path(GHashTable *files, const char *path);
