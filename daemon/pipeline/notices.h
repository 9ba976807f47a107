/* Makes occurrences of findings that are no failure. From there on they go the way of any other. */
#pragma once
#include "daemon/pipeline/edition.h"
#include "schema/records/finding.h"

/* Borrows its finding. */
typedef struct {
    gint64 part;
    gint64 test; /* 0 for the build as a whole */
    const FlFinding *finding;
    gint64 failure; /* the row whose log shows it; 0 if there is none */
} FlNotice;

/* Makes NOTICES (of FlNotice, those of one test together) all that BUILD shows in LANE, and has the
 * later stages follow. NEWS is as in FlTask. Call it in a transaction. */
void fl_notices_set(const FlEdition *edition, gint64 build, FlFindingKind lane,
                    const GArray *notices, gboolean news);
