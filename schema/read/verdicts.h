/* What people decided, as the API gives it. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/cause.h"

/* A Verdict, or NULL. */
json_t *fl_read_verdict(FlStore *store, gint64 id);
/* Arrays of Verdict, newest first. */
json_t *fl_read_cause_verdicts(FlStore *store, const char *cause);
json_t *fl_read_build_verdicts(FlStore *store, gint64 build);

/* Sets ANCHOR to the cause's newest finding, and returns the fingerprint that it borrows. NULL if
 * there is no such cause. */
char *fl_read_anchor(FlStore *store, const char *cause, FlAnchor *anchor);

FlAnswerFunc fl_read_verdicts;
