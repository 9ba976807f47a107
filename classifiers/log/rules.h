/* A compiled set of rules. It never changes once made, and any thread may use it. */
#pragma once
#include "schema/records/part.h"

typedef struct FlRules FlRules;

/* The built-in rules, then FILES (of FlNote: a file's name and its YAML; may be NULL), which add
 * to them, replace them or switch them off. ERROR has a "file:line: reason" line per mistake. */
FlRules *fl_rules_new(GPtrArray *files, GError **error);
void fl_rules_free(FlRules *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlRules, fl_rules_free)

/* Changes whenever findings may: with any rule, and with the way logs are read. */
const char *fl_rules_get_digest(const FlRules *self);
