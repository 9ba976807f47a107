/* A compiled set of rules. It never changes once made, and any thread may use it. */
#pragma once
#include "classifiers/log/rule-info.h"
#include "schema/records/part.h"

typedef struct FlRules FlRules;

/* The built-in rules, then FILES (of FlNote: a file's name and its YAML; may be NULL), which add
 * to them, replace them or switch them off. ERROR has a "file:line: reason" line per mistake. */
FlRules *fl_rules_new(GPtrArray *files, GError **error);
FlRules *fl_rules_ref(FlRules *self);
void fl_rules_unref(FlRules *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlRules, fl_rules_unref)

/* Changes whenever findings may: with any rule, and with the way logs are read. */
const char *fl_rules_get_digest(const FlRules *self);

/* The rules that are switched on, in the order in which they win a tie: users' first. */
guint fl_rules_get_count(const FlRules *self);
const FlRuleInfo *fl_rules_get_info(const FlRules *self, guint index);

/* Runs the examples of the rule at INDEX, adding a "file:line: reason" string to FAILURES for each
 * that does not hold. Returns how many it ran. */
guint fl_rules_test(const FlRules *self, guint index, GPtrArray *failures);
