/* Follows the warnings of one configuration from build to build. */
#pragma once
#include "schema/records/spells.h"
#include "schema/records/timeline.h"

/* What may be asked about the build at a position. */
typedef struct {
    /* The signature of each warning that it shows, to its FlWarningKey. */
    GHashTable *(*dup_shown)(guint position, gpointer data);
    /* Adds to FILES, with fl_coverage_add_path(), those that it must have compiled or read: the
     * ones that it names, and those that have changed since the build before it. */
    void (*add_compiled)(guint position, GHashTable *files, gpointer data);
    gpointer data;
} FlSpellSource;

/* Goes through the builds of CONFIGURATION from position FROM on, and judges their COVERAGE (of
 * FlCoverage). SPELLS (of FlWarningSpell) has those that stood before FROM. They are continued, and
 * the new ones are added. */
void fl_warning_spells_follow(const FlConfiguration *configuration, GArray *coverage, guint from,
                              GArray *spells, const FlSpellSource *source);

/* The pair that the SPELLS of one warning make in CONFIGURATION; NULL if they do not fit it. They
 * are oldest first. HORIZON is when the warning last ended in any configuration, or 0. PROOFS (of
 * gint64) has the positions of builds that prove it absent wherever it does not stand. */
FlPair *fl_warning_spells_dup_pair(const FlConfiguration *configuration, const GArray *spells,
                                   gint64 horizon, const GArray *proofs);
