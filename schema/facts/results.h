/* The results of tests. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/build.h"

/* Stores ATTEMPTS (of FlAttempt), and reorders them. ORDINAL is the first one's place in the part.
 */
void fl_store_add_attempts(FlStore *store, gint64 part, guint ordinal, GArray *attempts);

/* As fl_store_list_parts(), with their attempts. With TESTS (of gint64), those at any other test
 * may be left out. */
GPtrArray *fl_store_list_results(FlStore *store, gint64 build, GArray *tests);

gboolean fl_store_has_result(FlStore *store, gint64 build, gint64 test);

/* Adds to USED, a set, the digests that the passes of PART have. */
void fl_store_collect_digests(FlStore *store, gint64 part, GHashTable *used);

/* Adds PART's attempts at TEST, or with 0 at any test, to ATTEMPTS (of FlAttempt). */
void fl_store_read_attempts(FlStore *store, gint64 part, gint64 test, GArray *attempts);
