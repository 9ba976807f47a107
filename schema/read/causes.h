/* Causes, their incidents and their ranges. */
#pragma once
#include "schema/read/call.h"

/* A CauseRow, or NULL. */
json_t *fl_read_cause_row(FlStore *store, const char *cause);
/* A Cause, but for its context, scope and commands; or NULL. */
json_t *fl_read_cause(const FlCall *call);
/* The id of the cause that a fingerprint belongs to, or NULL. */
char *fl_read_cause_of_fingerprint(FlStore *store, gint64 project, const char *fingerprint);

/* Whether a mute is in force: not undone, not past its date, and the cause has not spread. */
gboolean fl_read_is_muted(FlStore *store, const char *cause);

/* The members of an Overview that are about causes. */
json_t *fl_read_cause_counts(FlStore *store, gint64 project);

/* An Incident of the cause whose row is ROW, or NULL. */
json_t *fl_read_incident(FlStore *store, const json_t *row, gint64 ordinal, gboolean commits);

/* The hashes of the commits, in any cause's range, that merged the pull request NUMBER. */
json_t *fl_read_request_commits(FlStore *store, gint64 project, const char *number);

/* Where the tests of the cause ROW ran during its newest incident:
 * [{site, name, host, failed}]. */
json_t *fl_read_places(const FlCall *call, const json_t *row);

FlAnswerFunc fl_read_causes;
FlAnswerFunc fl_read_fingerprints;
FlAnswerFunc fl_read_ranges;
FlAnswerFunc fl_read_commits;
FlAnswerFunc fl_read_grid;
