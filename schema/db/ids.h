/* Ids that are never used twice, even if the database is put back to an earlier copy.
 *
 * A copy cannot know which ids were issued after it was made, but the clock has gone on since. So
 * ids skip ahead to the time in microseconds. Rows are not added that fast, and JavaScript's
 * numbers hold such an id exactly until the year 2255. */
#pragma once
#include "schema/db/store.h"

/* In a transaction: makes TABLE's next id larger than its last and than the time. */
void fl_store_skip_ids(FlStore *store, const char *table);

/* The same, in a transaction of its own, for each table whose ids are in links, and in the requests
 * that change things. Their many indexes are smaller with small ids, so this is for a restore. */
gboolean fl_store_skip_public_ids(FlStore *store, GError **error);
