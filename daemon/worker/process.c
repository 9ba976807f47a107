#include "daemon/worker/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "schema/records/error.h"
#include "schema/records/investigation.h"

#define GRACE_SECONDS 5 /* for mpiexec or srun to end the ranks that they started elsewhere */
#define GRACE_POLLS_PER_SECOND 50
/* A command that prints more is in a loop, and would fill the disk before its time is up. */
#define OUTPUT_LIMIT ((gint64)1 << 30)

struct FlProcess {
    GPid pid;
    int output;
    gint64 start;
    guint seconds;
};

static void
lead_group(gpointer data)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

FlProcess *
fl_process_new(const FlLaunch *launch, GError **error)
{
    g_autoptr(GError) failure = NULL;
    FlProcess self = {0, open(launch->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
                      g_get_monotonic_time(), launch->seconds};

    if (self.output < 0) {
        fl_fail(error, FL_ERROR_STORAGE, "cannot write %s: %s", launch->output, g_strerror(errno));
        return NULL;
    }
    if (g_spawn_async_with_pipes_and_fds(launch->folder, (const char *const *)launch->command,
                                         (const char *const *)launch->environment,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                         lead_group, NULL, -1, self.output, self.output,
                                         &launch->lock, &launch->lock, launch->lock >= 0, &self.pid,
                                         NULL, NULL, NULL, &failure))
        return g_memdup2(&self, sizeof self);
    close(self.output);
    fl_fail(error, FL_ERROR_INVALID, "%s", failure->message);
    return NULL;
}

/* It is not reaped, so that its group's number stays its own. */
static gboolean
has_ended(const FlProcess *self, siginfo_t *info)
{
    *info = (siginfo_t){0};
    return waitid(P_PID, (id_t)self->pid, info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info->si_pid != 0;
}

void
fl_process_free(FlProcess *self)
{
    siginfo_t info;

    if (!has_ended(self, &info))
        kill(-self->pid, SIGTERM);
    for (guint i = 0; i < GRACE_SECONDS * GRACE_POLLS_PER_SECOND && !has_ended(self, &info); i++)
        g_usleep(G_USEC_PER_SEC / GRACE_POLLS_PER_SECOND);
    kill(-self->pid, SIGKILL);
    waitpid(self->pid, NULL, 0);
    close(self->output);
    g_free(self);
}

gboolean
fl_process_poll(FlProcess *self, int *exit_status)
{
    siginfo_t info;
    struct stat output;

    if (has_ended(self, &info)) {
        *exit_status = info.si_status + (info.si_code == CLD_EXITED ? 0 : FL_EXIT_SIGNALLED);
        return TRUE;
    }
    *exit_status = FL_EXIT_CUT_SHORT;
    return (self->seconds > 0 && fl_process_get_seconds(self) >= self->seconds) ||
           (fstat(self->output, &output) == 0 && output.st_size > OUTPUT_LIMIT);
}

guint
fl_process_get_seconds(const FlProcess *self)
{
    return (guint)(fl_process_get_millis(self) / 1000);
}

gint64
fl_process_get_millis(const FlProcess *self)
{
    return (g_get_monotonic_time() - self->start) / 1000;
}
