#include <stdio.h>

#include "daemon/cli/command.h"
#include "daemon/config/config.h"
#include "daemon/pipeline/rulebook.h"
#include "daemon/service/prune.h"
#include "daemon/system/dates.h"
#include "schema/facts/retention.h"
#include "schema/records/error.h"

static gboolean
choose_time(const char *before, const char *config_file, gint64 *time, GError **error)
{
    gint64 age = 0;

    if (before != NULL && fl_parse_duration(before, &age, NULL) &&
        !fl_parse_retention(before, &age, error))
        return FALSE;
    if (before != NULL)
        return fl_parse_time(before, time, error);

    g_autoptr(FlConfig) config = fl_config_new_offline(config_file, error);

    if (config == NULL)
        return FALSE;
    *time = fl_now() - config->retention_seconds;
    return config->retention_seconds != 0 ||
           fl_fail(error, FL_ERROR_USAGE, "give --before, or a configuration with a `retention`");
}

static int
run(int argc, char **argv, GError **error)
{
    g_autofree char *database = NULL;
    g_autofree char *config_file = NULL;
    g_autofree char *before = NULL;
    gboolean quiet = FALSE;
    FlPruning pruning = {0};
    const GOptionEntry options[] = {
        FL_DATABASE_OPTIONS(&database, &config_file),
        {"before", 0, 0, G_OPTION_ARG_STRING, &before,
         "Prune builds before this date or age (default: the configuration's retention)", "DATE"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Print only what went wrong", NULL},
        {NULL},
    };

    if (!fl_command_parse(&fl_command_prune, options, &argc, &argv, error) ||
        !fl_command_expect_no_arguments(argc, argv, error) ||
        !choose_time(before, config_file, &pruning.before, error))
        return FL_EXIT_FAILURE;

    g_autoptr(FlStore) store = fl_open_database(database, config_file, error);
    g_autoptr(FlRules) rules = store != NULL ? fl_rules_load(store, error) : NULL;

    if (rules == NULL)
        return FL_EXIT_FAILURE;

    g_autofree char *was = g_format_size(fl_store_get_size(store));

    pruning.store = store;
    pruning.rules = rules;
    if (!fl_prune(&pruning, error))
        return FL_EXIT_FAILURE;

    g_autofree char *is = g_format_size(fl_store_get_size(store));

    if (!quiet)
        printf("Builds pruned: %u. Logs cut down to their evidence: %u. Size: %s, was %s.\n",
               pruning.builds, pruning.logs, is, was);
    return 0;
}

const FlCommand fl_command_prune = {
    "prune",
    "",
    "Cut old logs down to their evidence, keeping causes and verdicts",
    "  faultline prune --db ci.db --before 90d\n"
    "  faultline prune --config faultline.yaml --quiet\n",
    run,
};
