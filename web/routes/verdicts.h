/* Recording a verdict, and undoing one. */
#pragma once
#include "schema/read/call.h"

/* Keeps TEXT, the rule file made from the call's body, and returns the Verdict. */
json_t *fl_keep_rule(const FlCall *call, const char *text);

gboolean fl_check_may_change_rules(const FlCall *call, GError **error);
