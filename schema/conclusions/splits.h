/* New rules may give several fingerprints to what had one, and cannot read the logs that were
 * pruned. Such a log counts for the part that its test went on to show. The old fingerprint keeps
 * those of one part, its heir, and those of the tests that went on to show none. */
#pragma once
#include "schema/db/store.h"

/* The successor of PREDECESSOR in the test that its id is anchored to, or else the first. */
gint64 fl_store_find_heir(FlStore *store, gint64 project, gint64 predecessor);

/* Gives each of the build's OCCURRENCES (of FlOccurrence) the part that it counts for. */
void fl_store_follow_splits(FlStore *store, gint64 project, gint64 build, GArray *occurrences);

/* If PREDECESSOR is split, has the results read again of the builds whose pruned logs show it.
 * Returns whether there are any. */
gboolean fl_store_reopen_split(FlStore *store, gint64 project, gint64 predecessor);
