/* The configuration file (docs/reference/configuration.md), and what the command line adds. */
#pragma once
#include "classifiers/log/rules.h"
#include "daemon/config/values.h"

#define FL_DEFAULT_DATABASE "faultline.db"
#define FL_DEFAULT_LISTEN "127.0.0.1:8470"

/* FILE may be NULL. ERROR has a "file:line: reason" line for each mistake. */
FlConfig *fl_config_new(const char *file, GError **error);
/* The same without sources, notifiers and trackers, for a command that contacts nobody: whoever
 * runs it need not have their secrets. */
FlConfig *fl_config_new_offline(const char *file, GError **error);
void fl_config_free(FlConfig *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlConfig, fl_config_free)

/* Sets the database: to PATH, or if that is NULL and the file named none, to the default. */
void fl_config_choose_database(FlConfig *self, const char *path);

/* The location in TYPED, which is "[NAME=]LOCATION". NAME, which may be NULL, is set if it has one.
 */
const char *fl_split_repo_option(const char *typed, char **name);

/* Declares a project. REPOS, which may be NULL, are "[NAME=]LOCATION" and replace the project's. */
gboolean fl_config_add_project(FlConfig *self, const char *name, const char *const *repos,
                               GError **error);

/* For a command without a database: the built-in rules, then the files that CONFIG_FILE names, then
 * PATHS. Both may be NULL. */
FlRules *fl_config_load_rules(const char *config_file, char *const *paths, GError **error);

/* Opens or creates the chosen database. Like the three below, it refuses one that is not on a local
 * disk: see place.h. */
FlStore *fl_config_open_or_create(const FlConfig *self, GError **error);
/* The same, and gives it the projects and the rules. */
FlStore *fl_config_open_store(const FlConfig *self, GError **error);
/* Opens it as it is. It must exist. */
FlStore *fl_config_open_existing(const FlConfig *self, GError **error);

/* The same for a command with --db and --config, either of which may be NULL. */
FlStore *fl_open_database(const char *database, const char *config_file, GError **error);

/* Those two options, for a table of GOptionEntry. */
// clang-format off
#define FL_DATABASE_OPTIONS(database, config_file)                                                 \
    {"db", 0, 0, G_OPTION_ARG_FILENAME, database,                                                  \
     "The database (default: " FL_DEFAULT_DATABASE ")", "FILE"},                                   \
    {"config", 0, 0, G_OPTION_ARG_FILENAME, config_file, "The configuration file", "FILE"}
// clang-format on
