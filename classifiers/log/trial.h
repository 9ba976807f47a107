/* A rule in the making: try its pattern on logs, then keep it as a file. */
#pragma once
#include <glib.h>

typedef struct FlTrial FlTrial;

/* Fails, saying where and why, if PATTERN is not one that a rule may have. */
FlTrial *fl_trial_new(const char *pattern, GError **error);
void fl_trial_free(FlTrial *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTrial, fl_trial_free)

/* Finds the first cleaned line of LOG that the pattern matches: LINE is its number, or 0, and TEXT
 * (which may be NULL) a copy of it. Fails with FL_ERROR_LIMIT if the pattern hits the match limit.
 */
gboolean fl_trial_find(const FlTrial *self, GBytes *log, guint *line, char **text, GError **error);

/* The text of a rule file with this one rule, checked as fl_rules_new() would check it.
 * CATEGORY and ADVICE may be NULL. */
char *fl_trial_dup_file(const char *id, const char *title, const char *pattern,
                        const char *category, const char *advice, GError **error);

/* Fails if a new rule with ID would replace a built-in one or one of FILES (of FlNote), or differ
 * from it only in letter case. */
gboolean fl_trial_check_id(const char *id, GPtrArray *files, GError **error);
