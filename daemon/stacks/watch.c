#include "daemon/stacks/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "daemon/stacks/gdb.h"
#include "schema/records/error.h"

#define SYMBOLS_LIMIT ((gsize)32 << 20) /* a program's dynamic symbols are near its start */
#define RELEASE_TRIES 5000              /* of a millisecond each */

typedef struct {
    GPid process;
    const char *excuse; /* why there will be no stacks at a crash; may be NULL */
    gboolean releasing; /* each thread is let go when it next stops */
    int crash;          /* the signal held back from CRASHED, or 0 */
    GPid crashed;
    gboolean ended;
    int status;
} Watch;

static const char *
get_crash_name(int number)
{
    switch (number) {
    case SIGSEGV:
        return "SIGSEGV";
    case SIGABRT:
        return "SIGABRT";
    case SIGBUS:
        return "SIGBUS";
    case SIGFPE:
        return "SIGFPE";
    case SIGILL:
        return "SIGILL";
    case SIGTRAP:
        return "SIGTRAP";
    default:
        return NULL;
    }
}

static long
trace(int request, GPid thread, int data)
{
    return ptrace(request, thread, NULL, GINT_TO_POINTER(data));
}

/* What /proc says of one of the test's threads; NULL if it is gone. */
static char *
dup_thread_status(const Watch *self, GPid thread)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/status", self->process, thread);
    char *status = NULL;

    return g_file_get_contents(path, &status, NULL, NULL) ? status : NULL;
}

static gboolean
lists_signal(const char *status, const char *field, int number)
{
    const char *line = strstr(status, field);

    return line != NULL && (g_ascii_strtoull(line + strlen(field), NULL, 16) >> (number - 1) & 1);
}

/* A signal that the test handles may be part of the test. A handler that only reports, as those
 * of MPI and Fortran do, raises it again, with the crash still on the stack. */
static gboolean
is_fatal(const Watch *self, GPid thread, int number)
{
    g_autofree char *status = get_crash_name(number) ? dup_thread_status(self, thread) : NULL;

    return status != NULL && !lists_signal(status, "\nSigCgt:", number) &&
           !lists_signal(status, "\nSigIgn:", number);
}

/* LeakSanitizer fails in a traced process, and the sanitizers print stacks themselves. */
static gboolean
checks_leaks(GPid process)
{
    static const char *const signs[] = {"__asan_init", "__lsan_init", "liblsan.so"};
    g_autofree char *path = g_strdup_printf("/proc/%d/exe", process);
    g_autoptr(GMappedFile) program = g_mapped_file_new(path, FALSE, NULL);

    for (gsize i = 0; program != NULL && i < G_N_ELEMENTS(signs); i++)
        if (memmem(g_mapped_file_get_contents(program),
                   MIN(g_mapped_file_get_length(program), SYMBOLS_LIMIT), signs[i],
                   strlen(signs[i])) != NULL)
            return TRUE;
    return FALSE;
}

static void
resume(Watch *self, GPid thread, int status)
{
    int event = status >> 16;
    int number = event == 0 ? WSTOPSIG(status) : 0;

    if (self->crash == 0 && is_fatal(self, thread, number)) {
        /* Stopped in place of dying, the process waits for gdb. */
        self->crash = number;
        self->crashed = thread;
        self->releasing = TRUE;
        trace(PTRACE_DETACH, thread, SIGSTOP);
    } else if (self->releasing || (event == PTRACE_EVENT_EXEC && checks_leaks(thread))) {
        trace(PTRACE_DETACH, thread, is_fatal(self, thread, number) ? SIGSTOP : number);
    } else if (event == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP) {
        trace(PTRACE_LISTEN, thread, 0); /* job control stopped it */
    } else {
        trace(PTRACE_CONT, thread, number);
    }
}

static void
handle_events(Watch *self)
{
    int status = 0;
    GPid thread = 0;

    while (!self->ended && (thread = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
        if (WIFSTOPPED(status)) {
            resume(self, thread, status);
        } else if (thread == self->process) {
            self->ended = TRUE;
            self->status = status;
        }
    }
}

/* Asks each thread that is still traced to stop. FALSE if there is none. */
static gboolean
interrupt_threads(const Watch *self)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", self->process);
    g_autoptr(GDir) threads = g_dir_open(path, 0, NULL);
    const char *name = NULL;
    gboolean any = FALSE;

    while (threads != NULL && (name = g_dir_read_name(threads)) != NULL) {
        GPid thread = (GPid)g_ascii_strtoll(name, NULL, 10);
        g_autofree char *status = dup_thread_status(self, thread);

        if (status != NULL && strstr(status, "\nState:\tZ") == NULL)
            any |= trace(PTRACE_INTERRUPT, thread, 0) == 0;
    }
    return any;
}

/* A process can have only one tracer, so this one steps aside for gdb. */
static void
release(Watch *self)
{
    self->releasing = TRUE;
    for (int i = 0; i < RELEASE_TRIES && !self->ended && interrupt_threads(self); i++) {
        g_usleep(1000);
        handle_events(self);
    }
}

static void
report_crash(Watch *self)
{
    g_autofree char *when = g_strconcat("at signal ", get_crash_name(self->crash), NULL);

    release(self);
    if (self->ended)
        return;
    fl_gdb_print_stacks(when, self->process, self->crashed);
    syscall(SYS_tgkill, self->process, self->crashed, self->crash);
    kill(self->process, SIGCONT);
    waitpid(self->process, &self->status, 0);
    self->ended = TRUE;
}

static void
report_hang(Watch *self, double seconds)
{
    g_autofree char *when = g_strdup_printf("after %g s, shortly before the timeout", seconds);

    release(self);
    if (self->ended || self->crash != 0)
        return;
    if (fl_gdb_is_installed())
        fl_gdb_print_stacks(when, self->process, 0);
    else
        fl_gdb_print_excuse(when, self->excuse);
}

/* Waits until the parent closes GATE, having begun to trace, and becomes COMMAND. */
G_GNUC_NORETURN static void
become(char **command, const int *gate, const sigset_t *mask)
{
    char byte = 0;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_PTRACER, getppid()); /* where Yama is on, the parent's gdb may attach */
    sigprocmask(SIG_SETMASK, mask, NULL);
    close(gate[1]);
    if (read(gate[0], &byte, 1) == 0)
        execvp(command[0], command);
    int reason = errno;

    (void)fprintf(stderr, "faultline run: cannot run %s: %s\n", command[0], g_strerror(reason));
    _exit(reason == ENOENT ? 127 : 126);
}

static gboolean
start(Watch *self, char **command, const sigset_t *mask, GError **error)
{
    int gate[2];

    if (pipe2(gate, O_CLOEXEC) != 0 || (self->process = fork()) < 0)
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "cannot start the test: %s", g_strerror(errno));
    if (self->process == 0)
        become(command, gate, mask);
    if (!fl_gdb_is_installed())
        self->excuse = "gdb is not installed";
    else if (trace(PTRACE_SEIZE, self->process, PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC) != 0)
        self->excuse = "this system does not allow ptrace";
    close(gate[0]);
    close(gate[1]);
    return TRUE;
}

/* Waits for one of SIGNALS for at most MICROSECONDS, and passes it on. */
static void
forward_signal(const Watch *self, const sigset_t *signals, gint64 microseconds)
{
    struct timespec wait = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC * 1000};
    siginfo_t info;
    int number = sigtimedwait(signals, &info, &wait);

    /* What the terminal sends has reached the test too. */
    if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
        kill(self->process, number);
}

gboolean
fl_watch_run(char **command, double seconds, int *status, GError **error)
{
    static const int watched[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
    gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    Watch watch = {0};
    sigset_t signals, original;

    sigemptyset(&signals);
    for (gsize i = 0; i < G_N_ELEMENTS(watched); i++)
        sigaddset(&signals, watched[i]);
    (void)signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &original);
    if (!start(&watch, command, &original, error))
        return FALSE;
    while (!watch.ended) {
        gint64 left = deadline - g_get_monotonic_time();

        if (left > 0) {
            forward_signal(&watch, &signals, MIN(left, G_USEC_PER_SEC));
        } else {
            report_hang(&watch, seconds);
            deadline = G_MAXINT64;
        }
        handle_events(&watch);
        if (watch.crash != 0)
            report_crash(&watch);
    }
    *status = watch.crash != 0 ? W_EXITCODE(0, watch.crash) : watch.status;
    if (watch.excuse != NULL && WIFSIGNALED(*status) && get_crash_name(WTERMSIG(*status))) {
        g_autofree char *when = g_strconcat("at signal ", get_crash_name(WTERMSIG(*status)), NULL);

        fl_gdb_print_excuse(when, watch.excuse);
    }
    return TRUE;
}
