/* The rules that a command without a database works with. */
#pragma once
#include "classifiers/log/rules.h"

/* The built-in rules, then the files that the configuration file CONFIG names, then PATHS.
 * Both may be NULL. */
FlRules *fl_rule_files_load(const char *config, char *const *paths, GError **error);
