#include "daemon/system/place.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/system/file-system.h"
#include "schema/records/error.h"

/* The folder that every user may write and that outlasts a restart. */
#define SHARED_FOLDER "/var/tmp"

/* Unlike realpath(), it also follows a link to a file that does not exist. */
static char *
dup_destination(const char *database)
{
    char *path = g_canonicalize_filename(database, NULL);

    for (int i = 0; i < MAXSYMLINKS && g_file_test(path, G_FILE_TEST_IS_SYMLINK); i++) {
        g_autofree char *link = path;
        g_autofree char *target = g_file_read_link(link, NULL);
        g_autofree char *folder = g_path_get_dirname(link);

        path =
            realpath(link, NULL)
                ?: g_build_filename(g_path_is_absolute(target ?: "") ? "" : folder, target, NULL);
    }
    return path;
}

/* PATH or the nearest folder above it that exists, with links followed. */
static char *
dup_existing(const char *path)
{
    char *real = realpath(path, NULL);

    for (g_autofree char *above = g_strdup(path); real == NULL; real = realpath(above, NULL)) {
        g_autofree char *below = above;

        above = g_path_get_dirname(below);
    }
    return real;
}

static const char *
name_network(const char *path)
{
    g_autofree char *existing = dup_existing(path);

    return fl_file_system_name_network(existing);
}

static gboolean
can_keep_database(const char *folder)
{
    g_autofree char *existing = dup_existing(folder);

    return fl_file_system_name_network(existing) == NULL && !fl_file_system_is_memory(existing) &&
           g_file_test(existing, G_FILE_TEST_IS_DIR) && g_access(existing, W_OK | X_OK) == 0;
}

/* A folder that does not exist yet, so that it is nobody else's; NULL if there is no place for one.
 * Its name tells whoever meets a link to it on another machine where to go. */
static char *
dup_local_folder(void)
{
    g_autofree char *own =
        g_canonicalize_filename(g_getenv("XDG_STATE_HOME") ?: ".local/state", g_get_home_dir());
    const char *parent = can_keep_database(own) ? own : SHARED_FOLDER;

    if (!can_keep_database(parent))
        return NULL;
    for (guint number = 1;; number++) {
        g_autofree char *folder = g_strdup_printf("%s/faultline-%s-%s-%u", parent,
                                                  g_get_user_name(), g_get_host_name(), number);
        GStatBuf status;

        if (g_lstat(folder, &status) != 0)
            return g_steal_pointer(&folder);
    }
}

/* What to type to keep the database at PATH in FOLDER. */
static char *
dup_advice(const char *path, const char *folder)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *local = g_build_filename(folder, name, NULL);
    g_autofree char *quoted_folder = g_shell_quote(folder);
    g_autofree char *from = g_shell_quote(path);
    g_autofree char *to = g_shell_quote(local);

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup_printf("On this machine %s would do. Make its folder, then name it with "
                               "--db or in the configuration:\n  mkdir -p -m 700 %s",
                               local, quoted_folder);
    return g_strdup_printf("On this machine %s would do. Stop whatever uses the database, then "
                           "move it there and leave a link in its place:\n"
                           "  mkdir -p -m 700 %s && mv %s %s && "
                           "{ test ! -e %s-wal || mv %s-wal %s-wal; } && ln -s %s %s",
                           local, quoted_folder, from, to, from, from, to, to, from);
}

static gboolean
refuse_network(const char *path, const char *network, GError **error)
{
    g_autofree char *folder = dup_local_folder();
    g_autofree char *advice = folder != NULL ? dup_advice(path, folder) : NULL;

    return fl_fail(error, FL_ERROR_STORAGE,
                   "%s is on %s, where a database can be damaged; it needs a local disk. %s", path,
                   network,
                   advice
                       ?: "Neither your home folder nor " SHARED_FOLDER " is on one that you can "
                          "write. Ask for a folder on one, and move any database there with its "
                          "-wal file.");
}

gboolean
fl_place_check(const char *database, GError **error)
{
    g_autofree char *path = dup_destination(database);
    const char *network = name_network(path);

    if (network != NULL)
        return refuse_network(path, network, error);
    if (g_file_test(database, G_FILE_TEST_IS_SYMLINK) && g_access(path, F_OK) != 0 &&
        errno == ENOENT)
        return fl_fail(
            error, FL_ERROR_NOT_FOUND,
            "%s is a link to %s, which does not exist on this machine (%s). Go to the "
            "machine that has it, put a backup there, or remove the link to start afresh",
            database, path, g_get_host_name());
    return TRUE;
}

static gboolean
link_to_folder(const char *database, const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *name = g_path_get_basename(database);
    g_autofree char *local = g_build_filename(folder, name, NULL);

    if (g_mkdir_with_parents(parent, 0700) != 0 || g_mkdir(folder, 0700) != 0)
        return fl_fail(error, FL_ERROR_STORAGE, "cannot make %s: %s", folder, g_strerror(errno));

    int fd = g_creat(local, 0600);

    if (fd >= 0 && close(fd) == 0 && symlink(local, database) == 0)
        return TRUE;
    fl_fail(error, FL_ERROR_STORAGE, "cannot link %s to %s: %s", database, local,
            g_strerror(errno));
    g_unlink(local);
    g_rmdir(folder);
    return FALSE;
}

char *
fl_place_make_local(const char *database, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(database, NULL);
    GStatBuf status;
    g_autofree char *folder =
        g_lstat(path, &status) != 0 && name_network(path) != NULL ? dup_local_folder() : NULL;

    if ((folder != NULL && !link_to_folder(path, folder, error)) || !fl_place_check(path, error))
        return NULL;
    return dup_destination(path);
}
