/* Follows the markers of a log during a scan, making its sections. */
#pragma once
#include "classifiers/log/scan.h"

typedef struct FlOutline FlOutline;

/* Gives SCAN its sections, at first only the whole log. LINE is where the scan reads each line. */
FlOutline *fl_outline_new(FlScan *scan, const FlLine *line);
void fl_outline_free(FlOutline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlOutline, fl_outline_free)

/* The line is one of MARKER's. This may move earlier hits to another section. */
void fl_outline_apply(FlOutline *self, const FlMarker *marker, const FlMatch *match);

/* The section that a hit of RANK on the line is in, as far as is known yet. NULL if it is harmless.
 */
FlSection *fl_outline_get_section(FlOutline *self, FlRank rank);
