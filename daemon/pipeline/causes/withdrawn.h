/* A withdrawn cause is shown by a finding of its id's anchor. Every failure has findings in each
 * edition, but a notice's row has them only if the edition has met that notice. */
#pragma once
#include "daemon/pipeline/edition.h"
#include "schema/records/cause.h"

/* Gives findings to the row of ANCHOR, if it is a notice's and has none. Call it in a transaction.
 */
void fl_withdrawn_add_findings(const FlEdition *edition, const FlAnchor *anchor);
