/* Warnings that have one history, which may be thousands, follow the first of them. */
#pragma once
#include "daemon/pipeline/edition.h"
#include "schema/conclusions/twins.h"

/* The first of TWINS has just been written, with an ANALYSIS of that WEIGHT. Nobody is told of the
 * rest. They become copies of it, unless each has suspects of its own: then they are left in need.
 */
gboolean fl_twins_follow(FlEdition *edition, const FlTwins *twins, const FlAnalysis *analysis,
                         guint weight, GError **error);
