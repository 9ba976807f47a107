/* The rules that the database names, compiled once and shared between threads. */
#pragma once
#include "classifiers/log/rules.h"
#include "schema/store.h"

typedef struct FlRulebook FlRulebook;

FlRulebook *fl_rulebook_new(void);
void fl_rulebook_free(FlRulebook *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlRulebook, fl_rulebook_free)

/* Compiles the database's rules if they are not the current ones. */
gboolean fl_rulebook_refresh(FlRulebook *self, FlStore *store, GError **error);

/* The same, and if they are not the rules behind the findings, because a user changed them or the
 * program was upgraded, queues every project to be reclassified. */
gboolean fl_rulebook_adopt(FlRulebook *self, FlStore *store, GError **error);

/* The current rules, after a refresh. They stay valid until they are released. */
const FlRules *fl_rulebook_hold(FlRulebook *self);
void fl_rulebook_release(FlRulebook *self, const FlRules *rules);

/* The database's rules, for a command that needs them once. */
FlRules *fl_rules_load(FlStore *store, GError **error);
