/* Warnings as the API gives them. One of the configure or build step is an occurrence only where a
 * spell of it begins, so that later builds change no row. How long it has stood is counted here. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/finding.h"
#include "schema/records/spells.h"

/* These do nothing to a cause that has no spells. The first corrects the counts, dates and trend of
 * its ROW, on the stored BRANCH or with NULL on all. The trend ends on the day of AS_OF. */
void fl_count_warning_row(FlStore *store, json_t *row, const char *branch, gint64 as_of);
void fl_count_warning_incident(FlStore *store, const char *cause, gint64 ordinal, json_t *incident);

/* How many other warnings began in the same build as that incident of the warning CAUSE, or, if it
 * is fixed, ended in the same. 0 for any other cause. */
gint64 fl_read_warnings_beside(FlStore *store, const char *cause, gint64 ordinal);

/* Whether BUILD proves that the warning CAUSE is not there. */
gboolean fl_read_warning_is_absent(FlStore *store, const char *cause, gint64 build);

/* The newest build that is known to show it; 0 for any other cause. */
gint64 fl_read_last_warning_build(FlStore *store, const char *cause);

char *fl_read_cause_fingerprint(FlStore *store, const char *cause);
/* Of gint64: the stored warnings that count for it. */
GArray *fl_read_cause_warnings(FlStore *store, const char *cause);

/* {cause, failure_count, new} for each slowdown or warning of KIND that BUILD shows, new ones
 * first. Of a pull request's, those of its configure and build steps have no cause. PLACES, which
 * may be NULL, are its FlWarningPlace. Those after the first MOST are only counted. */
json_t *fl_read_build_notices(FlStore *store, gint64 build, FlCauseKind kind, const GArray *places,
                              gint64 most, gint64 *left_out);

/* {fingerprint, gist, title, text, test} for each report in a test that passed in BUILD. */
json_t *fl_read_build_reports(FlStore *store, gint64 build);

/* The position of BUILD in CONFIGURATION if it shows every warning that STEP has; else
 * FL_NO_POSITION. */
int fl_read_covering_position(FlStore *store, gint64 configuration, gint64 build, FlPartKind step);
/* Whether the warning has stood in CONFIGURATION at POSITION or later. It is known by its
 * FINGERPRINT or, if that is NULL, by its SIGNATURE. */
gboolean fl_read_has_stood(FlStore *store, gint64 signature, const char *fingerprint,
                           gint64 configuration, int position);
/* Whether a followed branch has had CAUSE at the time SINCE or later. */
gboolean fl_read_was_on_branch(FlStore *store, const char *cause, gint64 since);
