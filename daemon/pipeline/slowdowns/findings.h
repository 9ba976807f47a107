/* What the stored rises mean for the stages that know only findings, pairs and causes. */
#pragma once
#include "daemon/pipeline/edition.h"
#include "schema/records/cause.h"

/* Gives BUILD the notices of the rises that show in it. NEWS is as in FlTask. */
void fl_findings_of_lap_set(const FlEdition *edition, gint64 build, gboolean news);

/* PAIR was read for SIGNATURES (of gint64), which are slowdowns: see fl_edges_apply(). */
void fl_findings_shape_pair(FlStore *store, FlPair *pair, const GArray *signatures);

/* Gives OUTLINES (of FlIncidentOutline), which are those of the slowdown SIGNATURE, its likeliest
 * commits. */
void fl_findings_complete_outlines(FlStore *store, gint64 signature, GArray *outlines);

/* Both strings are NULL if CAUSE has no rise. */
FlCauseName fl_findings_name_cause(FlStore *store, const char *cause);
