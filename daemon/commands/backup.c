#include <glib/gstdio.h>
#include <signal.h>
#include <sys/stat.h>

#include "daemon/cli/command.h"
#include "daemon/config/config.h"
#include "daemon/system/pending-file.h"
#include "schema/db/copy.h"
#include "schema/records/error.h"

static gboolean
check_target(FlStore *store, const char *target, gboolean force, GError **error)
{
    GStatBuf live;
    GStatBuf there;
    g_autofree char *log = g_strconcat(target, "-wal", NULL);

    if (g_stat(target, &there) != 0)
        return TRUE;
    if (g_stat(fl_store_get_path(store), &live) == 0 && live.st_dev == there.st_dev &&
        live.st_ino == there.st_ino)
        return fl_fail(error, FL_ERROR_USAGE, "%s is the database itself", target);
    if (!S_ISREG(there.st_mode))
        return fl_fail(error, FL_ERROR_USAGE, "%s is not a file", target);
    if (g_file_test(log, G_FILE_TEST_EXISTS))
        return fl_fail(error, FL_ERROR_INVALID, "%s is a database in use: %s exists", target, log);
    return force || fl_fail(error, FL_ERROR_INVALID, "%s exists; --force replaces it", target);
}

static gboolean
copy(FlStore *store, const char *target, GError **error)
{
    g_autoptr(FlPendingFile) file = fl_pending_file_new(target, error);

    /* A limit on the size of files is an error to report, not a reason to die. */
    (void)signal(SIGXFSZ, SIG_IGN);
    return file != NULL && fl_store_copy(store, fl_pending_file_get_fd(file), error) &&
           fl_pending_file_publish(file, error);
}

static int
run(int argc, char **argv, GError **error)
{
    g_autofree char *database = NULL;
    g_autofree char *config_file = NULL;
    gboolean force = FALSE;
    const GOptionEntry options[] = {
        FL_DATABASE_OPTIONS(&database, &config_file),
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace the file if it exists", NULL},
        {NULL},
    };

    if (!fl_command_parse(&fl_command_backup, options, &argc, &argv, error) ||
        !fl_command_require(argv[1], "a file to write", error) ||
        !fl_command_expect_no_arguments(argc - 1, argv + 1, error))
        return FL_EXIT_FAILURE;

    g_autoptr(FlStore) store = fl_open_database(database, config_file, error);

    if (store == NULL || !check_target(store, argv[1], force, error))
        return FL_EXIT_FAILURE;
    if (copy(store, argv[1], error))
        return 0;
    g_prefix_error(error, "cannot write %s: ", argv[1]);
    return FL_EXIT_FAILURE;
}

const FlCommand fl_command_backup = {
    "backup",
    "FILE",
    "Copy the database, also while the daemon runs",
    "  faultline backup --db ci.db /backup/ci-$(date +%F).db\n",
    run,
};
