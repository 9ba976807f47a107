/* Users' rule files on disk. */
#pragma once
#include "classifiers/log/rules.h"

/* Adds the file at PATH to FILES, an array of FlNote. */
gboolean fl_rule_files_add(GPtrArray *files, const char *path, GError **error);

/* For a command without a database: the built-in rules, then the files that CONFIG_FILE names, then
 * PATHS. Both may be NULL. */
FlRules *fl_rule_files_load(const char *config_file, char *const *paths, GError **error);
