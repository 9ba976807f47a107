/* The rules that the database names, compiled once and shared between threads. */
#pragma once
#include "classifiers/log/rules.h"
#include "schema/db/store.h"

typedef struct FlRulebook FlRulebook;

FlRulebook *fl_rulebook_new(void);
void fl_rulebook_free(FlRulebook *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlRulebook, fl_rulebook_free)

/* Makes the database's rules the current ones. */
gboolean fl_rulebook_refresh(FlRulebook *self, FlStore *store, GError **error);

/* The same, and asks for a rebuild of each project whose conclusions come from other rules, because
 * a user changed them or the program was upgraded. */
gboolean fl_rulebook_adopt(FlRulebook *self, FlStore *store, GError **error);

/* A new reference to the current rules, after a refresh. */
FlRules *fl_rulebook_dup_current(FlRulebook *self);

/* The rules of FILES (of FlNote), which need no compiling if they are the current ones. */
FlRules *fl_rulebook_dup_rules(FlRulebook *self, GPtrArray *files, GError **error);

/* The database's rules, for a command that needs them once. */
FlRules *fl_rules_load(FlStore *store, GError **error);
