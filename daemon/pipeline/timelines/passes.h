/* Keeps the text of a passing log only while it is a baseline, or its test's newest. */
#pragma once
#include "daemon/pipeline/edition.h"

/* Thins those builds of CONFIGURATIONS (a set of ids) that enough later ones have followed. */
gboolean fl_passes_thin(FlEdition *edition, GHashTable *configurations, GError **error);

/* Within a transaction, thins one build again: a pass that was its test's newest may be so no more.
 */
void fl_passes_thin_build(FlStore *store, gint64 build);
