/* Dropping what is old. */
#pragma once
#include "schema/facts/logs.h"
#include "schema/records/result.h"

/* Of gint64: the project's builds from before time BEFORE that are classified and not pruned yet.
 */
GArray *fl_store_list_unpruned_builds(FlStore *store, gint64 before);

/* Marks the build as pruned, and drops its notes but the lists of commits. */
void fl_store_prune_build(FlStore *store, gint64 build);

/* Of gint64: the build's failure logs that are whole, worth cutting, and needed by nothing else
 * from time BEFORE on. */
GArray *fl_store_list_prunable_logs(FlStore *store, gint64 build, gint64 before);
/* Walks the kinds of failure that have the log. TEST is NULL for the build step. */
typedef void (*FlLogUseFunc)(const char *test, FlStatus status, gpointer data);
void fl_store_foreach_log_use(FlStore *store, gint64 log, FlLogUseFunc func, gpointer data);
/* Puts EXCERPT in the place of the log, whose text is WHOLE. */
void fl_store_prune_log(FlStore *store, gint64 log, GBytes *whole, GBytes *excerpt);

/* Gives some free pages back to the file system. FALSE when there were none. */
gboolean fl_store_shrink(FlStore *store);
gint64 fl_store_get_size(FlStore *store);
