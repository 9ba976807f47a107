/* A cause's issue, as far as that needs no word with the tracker. */
#pragma once
#include "classifiers/causes/triage.h"
#include "classifiers/issues/care.h"
#include "schema/read/call.h"

/* What TRIAGE says, with the BRANCHES of fl_read_issue_branches(). It borrows from both. */
FlIssueCause fl_describe_issue_cause(const FlTriage *triage, const GArray *branches);

/* Adds to OBJECT, the Triage of TRIAGE, how the issue stands. */
void fl_add_issue_state(FlStore *store, const FlTriage *triage, json_t *object);

/* The project's Tracker, or NULL. */
json_t *fl_describe_tracker(FlStore *store);

/* These three need a transaction that writes. */

/* Asks for an issue to be filed, and returns its id. AUTHOR is NULL if nobody does. */
gint64 fl_ask_for_issue(FlStore *store, gint64 project, const char *cause, const char *author);
/* Links the issue's cause to its URL, by a verdict in AUTHOR's name, and stores the issue. */
void fl_link_issue(FlStore *store, gint64 project, FlIssue *issue, const char *author);
/* Starts to follow the issues that people have linked, from how their causes stand now. CAUSE is
 * NULL for all. */
void fl_watch_links(FlStore *store, gint64 project, const char *cause);
