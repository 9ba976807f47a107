/* The history of a warning, as the analysis of causes takes it. */
#pragma once
#include "daemon/pipeline/edition.h"

/* Adds to PAIRS (of FlPair) one for each of SIGNATURES (of gint64) that has spells in
 * CONFIGURATION. Returns whether there are any. */
gboolean fl_warnings_add_pairs(FlEdition *edition, const GArray *signatures, gint64 configuration,
                               GPtrArray *pairs);
