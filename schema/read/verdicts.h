/* What people decided, as the API gives it. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/cause.h"

/* A Verdict, or NULL. */
json_t *fl_read_verdict(FlStore *store, gint64 id);
/* Arrays of Verdict, newest first. */
json_t *fl_read_cause_verdicts(FlStore *store, const char *cause);
json_t *fl_read_build_verdicts(FlStore *store, gint64 build);
/* A page of the project's, with the rules that were kept in any, since they hold in all. */
json_t *fl_read_verdicts(const FlCall *call);

/* The newest of KIND that is the cause's own and was not undone, or NULL. */
json_t *fl_read_last_verdict(FlStore *store, const char *cause, const char *kind);
/* Whether its project has a later verdict of another kind. */
gboolean fl_read_other_kind_since(FlStore *store, gint64 verdict);

/* Sets ANCHOR to the cause's newest finding, and returns the fingerprint that it borrows. NULL if
 * there is no such cause. */
char *fl_read_anchor(FlStore *store, const char *cause, FlAnchor *anchor);

/* {joined, failure, line, title}: why FINGERPRINT is in the cause, and a finding that shows it.
 * NULL if it is not. */
json_t *fl_read_member(FlStore *store, const char *cause, const char *fingerprint);
