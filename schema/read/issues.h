/* What is written in a cause's issue, and decided by. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/issue.h"

/* Of FlIssueBranch. */
GArray *fl_read_issue_branches(FlStore *store, const char *cause);

/* The ids of the active causes that have never had an issue from faultline, and wait for none. */
GStrv fl_read_unfiled_causes(FlStore *store);

/* [{site, name, branch, last_seen, failing, test_count, tests}] for the configurations that have
 * shown the cause, each as of the last build that did and with up to LIMIT tests. FAILING says that
 * this is its newest build, and those come first. */
json_t *fl_read_tests_by_configuration(FlStore *store, const char *cause, gint64 limit);

/* Changes whenever something happened in the project that its issues may have to follow. */
char *fl_read_issue_stamp(FlStore *store);
/* Whether the project's causes may stand halfway between two builds. */
gboolean fl_read_is_classifying(FlStore *store);

/* A Tracker of web/openapi.yaml, with `failed` in place of its state and its troubles; NULL if the
 * project has none. */
json_t *fl_read_tracker(FlStore *store);
json_t *fl_read_issue_troubles(FlStore *store);
