/* The logs of a project's failures, as search and the trial of a pattern go through them. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/terms.h"

/* What the index is asked, to find the logs that may hold a phrase. */
typedef struct FlLogQuery FlLogQuery;

/* NULL if any log may hold it. */
FlLogQuery *fl_read_log_query(FlStore *store, const FlPhrase *phrase);
void fl_log_query_free(FlLogQuery *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlLogQuery, fl_log_query_free)

/* The LIMIT most recently stored of the project's failure logs with ids from FROM and below BEFORE,
 * as [{log, failure: its newest, start}], newest failure first. QUERY may be NULL. */
json_t *fl_read_logs(FlStore *store, const FlLogQuery *query, gint64 from, gint64 before,
                     gint64 limit);

/* [{function, log_line}]: the stacks of a failure's findings. */
json_t *fl_read_frames(FlStore *store, gint64 failure);

/* The failures that have LOG, by cause and newest first: [{cause, failure: the newest}], each with
 * the members of a SearchTally. A failure is of the cause whose evidence is LINE, else of its main
 * one; the cause is null for those that do not count. */
json_t *fl_read_log_uses(FlStore *store, gint64 log, guint line);

/* {title, state}; NULL if there is no such cause. */
json_t *fl_read_cause_heading(FlStore *store, const char *cause);

/* {cut_logs, pruned_until}: the text that is not there to be searched. */
json_t *fl_read_lost_text(FlStore *store);
