/* Reads what the configure and build steps of builds say of warnings. */
#pragma once
#include "daemon/pipeline/edition.h"
#include "schema/records/spells.h"

/* Knows what the warnings that it has met count as. */
typedef struct FlSteps FlSteps;

FlSteps *fl_steps_new(FlEdition *edition);
void fl_steps_free(FlSteps *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlSteps, fl_steps_free)

/* Holds the text of its keys. */
GStringChunk *fl_steps_get_strings(FlSteps *self);

/* All but whether it is whole. */
FlCoverage fl_steps_read_coverage(FlSteps *self, const FlBuild *build);

/* No transaction may be open for the rest. This one tells whether any has failed. */
gboolean fl_steps_check(FlSteps *self, GError **error);

/* As FlSpellSource's `dup_shown`. */
GHashTable *fl_steps_dup_shown(FlSteps *self, gint64 build);
/* As its `add_compiled`. BEFORE is the last build that got through that step, or NULL. */
void fl_steps_add_compiled(FlSteps *self, const FlBuild *build, const FlBuild *before,
                           GHashTable *files);

/* Stores the findings of those warnings of BUILD that have one of SIGNATURES, which is a set, and
 * gives their FlOccurrence. */
GArray *fl_steps_dup_occurrences(FlSteps *self, gint64 build, GHashTable *signatures);
