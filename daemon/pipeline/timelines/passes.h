/* Keeps the text of a passing log only while it is a baseline, or its test's newest. */
#pragma once
#include "daemon/pipeline/edition.h"

/* Thins those builds of CONFIGURATIONS (a set of ids) that enough later ones have followed. */
gboolean fl_passes_thin(FlEdition *edition, GHashTable *configurations, GError **error);
