/* What people decided. A verdict is never removed: undoing it is recorded beside it. */
#pragma once
#include "schema/read/call.h"

/* Arrays of Verdict, newest first. */
json_t *fl_read_cause_verdicts(FlStore *store, const char *cause);
json_t *fl_read_build_verdicts(FlStore *store, gint64 build);
/* The members culprit and ruled_out of a Triage. */
json_t *fl_read_culprits(FlStore *store, const char *cause);

/* Keeps TEXT, the rule file made from the call's body, and returns the Verdict. */
json_t *fl_write_rule(const FlCall *call, const char *text, GError **error);

FlAnswerFunc fl_read_verdicts;
FlAnswerFunc fl_write_cause_verdict;
FlAnswerFunc fl_write_build_verdict;
FlAnswerFunc fl_write_undo;
