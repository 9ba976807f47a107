/* Causes. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/cause.h"

gint64 fl_store_count_active_causes(FlStore *store);

/* Adds up the occurrences of CAUSE, which the signature LEADER stands for, all but `failing`. A
 * pull request counts as blocked by a build that started after BLOCKED_SINCE. FALSE if nothing
 * counts. */
gboolean fl_store_count_cause(FlStore *store, const char *cause, gint64 leader,
                              gint64 blocked_since, FlTally *tally);

/* The followed branches that have shown it, sorted. */
GStrv fl_store_dup_shown_branches(FlStore *store, const char *cause);

/* Writes the cause, but not its incidents. Without an ANALYSIS only its counts change. */
void fl_store_set_cause(FlStore *store, const char *cause, const FlTally *tally,
                        const FlCauseName *name, const FlAnalysis *analysis);

void fl_store_drop_cause(FlStore *store, const char *cause);

/* Leaves of the cause only what its id's anchor shows, so that a link to it still leads somewhere.
 * Returns whether that is a change. */
gboolean fl_store_withdraw_cause(FlStore *store, const char *cause);

FlCauseStatus fl_store_get_cause_status(FlStore *store, const char *cause);
/* The same on one branch, as that is stored. */
FlCauseStatus fl_store_get_branch_status(FlStore *store, const char *cause, const char *branch);
/* The branches that it has a state on. */
GStrv fl_store_dup_cause_branches(FlStore *store, const char *cause);
