#include "daemon/bisect/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/wait.h>

#include "collectors/git/git.h"
#include "schema/records/error.h"

#define GRACE_SECONDS 5 /* for mpiexec or srun to end the ranks that they started elsewhere */

FlStatus
fl_status_of_exit(int exit_status)
{
    switch (exit_status) {
    case 0:
        return FL_STATUS_PASSED;
    case 124:
        return FL_STATUS_TIMEOUT;
    case 125:
        return FL_STATUS_SKIPPED;
    case 128 + SIGSEGV:
        return FL_STATUS_SEGFAULT;
    default:
        return exit_status > 128 && exit_status < 128 + NSIG ? FL_STATUS_ABORTED : FL_STATUS_FAILED;
    }
}

static void
lead_group(gpointer data)
{
    setpgid(0, 0);
}

static gboolean
start(const FlTrial *self, GPid *process, GError **error)
{
    g_auto(GStrv) environment = fl_git_dup_environment();
    g_auto(GStrv) command = g_strdupv(self->command);
    g_autoptr(GError) failure = NULL;
    int log = open(self->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

    if (log < 0)
        return fl_fail(error, FL_ERROR_STORAGE, "cannot write %s: %s", self->log,
                       g_strerror(errno));
    /* The script that the user sees is the one that runs, whatever old commits had in its place. */
    if (strchr(command[0], '/') != NULL && g_file_test(command[0], G_FILE_TEST_IS_EXECUTABLE)) {
        g_free(command[0]);
        command[0] = g_canonicalize_filename(self->command[0], NULL);
    }
    environment = g_environ_setenv(environment, "CTEST_OUTPUT_ON_FAILURE", "1", TRUE);
    environment = g_environ_setenv(environment, "FAULTLINE_COMMIT", self->commit, TRUE);
    environment = g_environ_setenv(environment, "PWD", self->folder, TRUE);
    g_spawn_async_with_fds(self->folder, command, environment,
                           G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, lead_group, NULL,
                           process, -1, log, log, &failure);
    g_close(log, NULL);
    return failure == NULL || fl_fail(error, FL_ERROR_UNAVAILABLE, "%s", failure->message);
}

/* Whether PROCESS ended in time. It is not reaped, so that its group's number stays its own. */
static gboolean
wait_for(GPid process, guint seconds, GCancellable *cancellable)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;

    for (gulong pause = 1000;; pause = MIN(pause * 2, 50000)) {
        siginfo_t info = {0};

        if (waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
            info.si_pid != 0)
            return TRUE;
        if (g_cancellable_is_cancelled(cancellable) ||
            (seconds > 0 && g_get_monotonic_time() > deadline))
            return FALSE;
        g_usleep(pause);
    }
}

gboolean
fl_trial_run(const FlTrial *self, GCancellable *cancellable, FlStatus *status, GError **error)
{
    GPid process = 0;
    gboolean ended = FALSE;
    int how = 0;

    if (!start(self, &process, error))
        return FALSE;
    ended = wait_for(process, self->seconds, cancellable);
    if (!ended) {
        kill(-process, SIGTERM);
        wait_for(process, GRACE_SECONDS, NULL);
    }
    kill(-process, SIGKILL);
    waitpid(process, &how, 0);
    *status = !ended ? FL_STATUS_TIMEOUT
                     : fl_status_of_exit(WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how));
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}
