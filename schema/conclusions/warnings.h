/* What warnings count as, and their history in each configuration. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/spells.h"

/* FALSE if the stored WARNING has no key yet. STRINGS holds the key's text. */
gboolean fl_store_find_warning_key(FlStore *store, gint64 warning, FlWarningKey *key,
                                   GStringChunk *strings);
void fl_store_set_warning_key(FlStore *store, gint64 warning, const FlWarningKey *key);

/* Of FlCoverage, by position. */
GArray *fl_store_list_coverage(FlStore *store, gint64 configuration);
/* Stores those of COVERAGE from position FROM on. */
void fl_store_set_coverage(FlStore *store, gint64 configuration, const GArray *coverage,
                           guint from);

/* Of FlWarningSpell: those that stood before position FROM, as they did then. */
GArray *fl_store_list_standing_spells(FlStore *store, gint64 configuration, guint from,
                                      GStringChunk *strings);
/* Stores what SPELLS say from position FROM on, in place of what was stored. Call it after
 * fl_store_set_coverage(). Whatever may be judged otherwise now needs its analysis, with NEWS as in
 * needs.h. */
void fl_store_set_spells(FlStore *store, gint64 configuration, const GArray *spells, guint from,
                         gint64 news);

/* These three are what fl_warning_spells_dup_pair() takes. The spells come without their file. */
GArray *fl_store_list_spells(FlStore *store, gint64 signature, gint64 configuration);
gint64 fl_store_get_horizon(FlStore *store, gint64 signature);
GArray *fl_store_list_proofs(FlStore *store, gint64 configuration, const GArray *spells);

/* Whether CAUSE is a compiler's warning, and more than MOST of those began in BUILD. */
gboolean fl_store_began_in_crowd(FlStore *store, const char *cause, gint64 build, guint most);
