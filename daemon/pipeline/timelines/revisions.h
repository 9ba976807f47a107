/* From the revisions that builds report to commits. */
#pragma once
#include "daemon/pipeline/edition.h"

/* Queues the builds whose awaited revisions have turned up, and the causes that git failed for. */
gboolean fl_revisions_retry(FlEdition *edition, GError **error);

/* Names the commits of the builds in TASKS (of FlTask), and imports their history. */
gboolean fl_revisions_resolve(FlEdition *edition, GArray *tasks, GError **error);
