/* Dropping what is old. */
#pragma once
#include "schema/logs.h"
#include "schema/records/json.h"

/* Of gint64: the builds from before time BEFORE that are classified and not pruned yet. */
GArray *fl_store_list_unpruned_builds(FlStore *store, gint64 before);

/* Marks the build as pruned, and drops its notes but the lists of commits. */
void fl_store_prune_build(FlStore *store, gint64 build);

/* Of gint64: the build's failure logs that are whole, worth cutting, and needed by nothing else
 * from time BEFORE on. */
GArray *fl_store_list_prunable_logs(FlStore *store, gint64 build, gint64 before);
/* [{test, status, cases}]: the failures that have the log, as in FlLogUse. */
json_t *fl_store_dup_log_uses(FlStore *store, gint64 log);
/* Puts EXCERPT in the place of the log, whose text is WHOLE. */
void fl_store_prune_log(FlStore *store, gint64 log, GBytes *whole, GBytes *excerpt);

/* Gives some free pages back to the file system. FALSE when there were none. */
gboolean fl_store_shrink(FlStore *store);
gint64 fl_store_get_size(FlStore *store);
