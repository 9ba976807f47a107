/* The file has no name while it is written. But NFS has no such files, and replacing a file takes
 * a name, so there is an interim name too, which the process or its sweeper removes. */
#include "daemon/system/pending-file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "schema/records/error.h"

struct FlPendingFile {
    char *path;
    char *folder;
    int fd;
    gboolean unnamed;
    pid_t sweeper;
    int lifeline; /* the sweeper goes to work when this closes */
};

static char interim[PATH_MAX];

static void
on_signal(int number)
{
    unlink(interim);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void
catch_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};

    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (signal(endings[i], on_signal) == SIG_IGN)
            (void)signal(endings[i], SIG_IGN);
    }
}

/* For SIGKILL: a process that outlives this one, in a session of its own. */
static gboolean
start_sweeper(FlPendingFile *self)
{
    int ends[2];
    char nothing = 0;

    if (pipe2(ends, O_CLOEXEC) != 0)
        return FALSE;
    self->sweeper = fork();
    if (self->sweeper == 0) {
        setsid();
        close(ends[1]);
        _exit(read(ends[0], &nothing, 1) == 0 && unlink(interim) == 0 ? 0 : 1);
    }
    close(ends[0]);
    self->lifeline = ends[1];
    return self->sweeper > 0;
}

FlPendingFile *
fl_pending_file_new(const char *path, GError **error)
{
    g_autoptr(FlPendingFile) self = g_new(FlPendingFile, 1);
    g_autofree char *unique = g_uuid_string_random();

    *self = (FlPendingFile){g_strdup(path), g_path_get_dirname(path), .fd = -1, .lifeline = -1};
    g_snprintf(interim, sizeof interim, "%s/faultline-%s.partial", self->folder, unique);
    if (start_sweeper(self)) {
        catch_signals();
        self->fd = open(self->folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0600);
        self->unnamed = self->fd >= 0;
        if (!self->unnamed)
            self->fd = open(interim, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    }
    if (self->fd >= 0)
        return g_steal_pointer(&self);
    fl_fail(error, FL_ERROR_STORAGE, "%s", g_strerror(errno));
    return NULL;
}

void
fl_pending_file_free(FlPendingFile *self)
{
    if (self->fd >= 0)
        close(self->fd);
    if (self->lifeline >= 0)
        close(self->lifeline);
    if (self->sweeper > 0)
        waitpid(self->sweeper, NULL, 0);
    g_free(self->path);
    g_free(self->folder);
    g_free(self);
}

int
fl_pending_file_get_fd(const FlPendingFile *self)
{
    return self->fd;
}

gboolean
fl_pending_file_publish(FlPendingFile *self, GError **error)
{
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", self->fd);

    if (fsync(self->fd) != 0 ||
        (self->unnamed && linkat(AT_FDCWD, handle, AT_FDCWD, interim, AT_SYMLINK_FOLLOW) != 0) ||
        rename(interim, self->path) != 0)
        return fl_fail(error, FL_ERROR_STORAGE, "%s", g_strerror(errno));

    /* The name is on disk once its folder is. Not every folder can be read or synced. */
    int folder = open(self->folder, O_RDONLY | O_CLOEXEC);

    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return TRUE;
}
