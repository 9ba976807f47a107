/* The issues that were asked for, filed or linked. Causes are those of the edition in view. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/issue.h"

/* Stores ISSUE as new, and gives it its id and its key. */
void fl_store_add_issue(FlStore *store, gint64 project, FlIssue *issue);
void fl_store_update_issue(FlStore *store, const FlIssue *issue);
/* For one that was never made. */
void fl_store_drop_issue(FlStore *store, gint64 id);

/* NULL if there is none. */
FlIssue *fl_store_dup_issue(FlStore *store, gint64 id);

/* Of gint64: those that wait to be filed, and then those whose link has not been undone. Of two
 * links between one cause and one issue only the first is listed. An issue that is closed, and
 * whose cause is known to be fixed, is left out if it was read after READ_AFTER. */
GArray *fl_store_list_issues(FlStore *store, gint64 project, gint64 read_after);

/* Of gint64: the other links to ISSUE's page or its address that have not been undone. */
GArray *fl_store_list_fellow_issues(FlStore *store, const FlIssue *issue);

/* The one of those by which CAUSE is linked to URL; 0 if there is none. */
gint64 fl_store_find_linked_issue(FlStore *store, const char *cause, const char *url);
/* The one that waits to be filed for CAUSE, or 0. */
gint64 fl_store_find_asked_issue(FlStore *store, const char *cause);
/* The newest that was filed for CAUSE and is not gone, though its link was undone; or 0. */
gint64 fl_store_find_unlinked_issue(FlStore *store, const char *cause);

/* [{verdict, cause}] for the links of CAUSE, or with NULL of any, that have no issue here yet. */
json_t *fl_store_list_unwatched_links(FlStore *store, const char *cause);

/* Makes the project's links to an issue that has moved lead to its new page. */
void fl_store_move_issue_links(FlStore *store, gint64 project, const char *from, const char *to);

/* How many were filed unasked after the builds' time AFTER, or wait to be. */
gint64 fl_store_count_unasked_issues(FlStore *store, gint64 project, gint64 after);

/* Notes that BUILD was news when it came. */
void fl_store_add_news_build(FlStore *store, gint64 build);
