#include <stdio.h>

#include "daemon/cli/command.h"
#include "daemon/config/config.h"
#include "daemon/pipeline/pipeline.h"
#include "schema/conclusions/editions.h"

static int
run(int argc, char **argv, GError **error)
{
    g_autofree char *database = NULL;
    g_autofree char *config_file = NULL;
    const GOptionEntry options[] = {FL_DATABASE_OPTIONS(&database, &config_file), {NULL}};

    if (!fl_command_parse(&fl_command_reclassify, options, &argc, &argv, error) ||
        !fl_command_expect_no_arguments(argc, argv, error))
        return FL_EXIT_FAILURE;

    g_autoptr(FlConfig) config = fl_config_new_offline(config_file, error);

    if (config == NULL)
        return FL_EXIT_FAILURE;
    fl_config_choose_database(config, database);

    g_autoptr(FlStore) existing = fl_config_open_existing(config, error);
    g_autoptr(FlStore) store = existing != NULL ? fl_config_open_store(config, error) : NULL;

    if (store == NULL)
        return FL_EXIT_FAILURE;
    fl_store_begin(store);
    fl_store_request_rebuild(store, 0);
    if (!fl_store_commit(store, error) || !fl_classify(config->database, 0, TRUE, error))
        return FL_EXIT_FAILURE;
    puts("Rebuilt every conclusion. Links and verdicts still hold.");
    return 0;
}

const FlCommand fl_command_reclassify = {
    "reclassify",
    "",
    "Rebuild every conclusion from the stored results",
    "  faultline reclassify --db ci.db\n"
    "  faultline reclassify --config faultline.yaml    # with the rules that it names\n",
    run,
};
