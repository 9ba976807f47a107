#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "daemon/cli/command.h"
#include "daemon/stacks/watch.h"
#include "schema/records/error.h"

#define CTEST_DEFAULT_TIMEOUT "1500"

/* When to take the stacks: gdb needs some seconds, and more for the long tests of large programs.
 */
static gboolean
get_moment(const char *timeout, double *moment, GError **error)
{
    char *end = NULL;
    double seconds = g_ascii_strtod(timeout, &end);

    if (*end != '\0' || !(seconds > 0 && seconds < 1e9))
        return fl_fail(error, FL_ERROR_USAGE, "the timeout must be a number of seconds, not '%s'",
                       timeout);
    *moment = MAX(seconds - CLAMP(floor(seconds / 10), 15, 120), seconds / 2);
    return TRUE;
}

/* CTest tells a crash from a failure by how the process ends. */
static int
end_as(int status)
{
    const struct rlimit no_core = {0, 0};
    sigset_t fatal;

    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    setrlimit(RLIMIT_CORE, &no_core);
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    (void)signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    (void)raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

static int
run(int argc, char **argv, GError **error)
{
    g_autofree char *timeout = NULL;
    g_auto(GStrv) command = NULL;
    const GOptionEntry options[] = {
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &timeout,
         "The test's time limit, which CTest enforces (default: $FAULTLINE_TIMEOUT, else 1500)",
         "SECONDS"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &command},
        G_OPTION_ENTRY_NULL,
    };
    double moment = 0;
    int status = 0;

    if (!fl_command_parse(&fl_command_run, options, &argc, &argv, error) ||
        !get_moment(timeout ?: g_getenv("FAULTLINE_TIMEOUT") ?: CTEST_DEFAULT_TIMEOUT, &moment, error))
        return FL_EXIT_USAGE;
    if (command == NULL) {
        fl_fail(error, FL_ERROR_USAGE, "give the test's command after --");
        return FL_EXIT_USAGE;
    }
    return fl_watch_run(command, moment, &status, error) ? end_as(status) : FL_EXIT_FAILURE;
}

const FlCommand fl_command_run = {
    .name = "run",
    .arguments = "-- TEST [ARGUMENT...]",
    .summary = "Run a test, and print its stacks if it crashes or hangs",
    .examples = "  faultline run -- ./solver_test --size 40\n"
                "  mpiexec -n 4 faultline run --timeout 600 -- ./halo_test\n"
                "  cmake -B build '-DCMAKE_TEST_LAUNCHER=faultline;run;--timeout;600;--'\n",
    .run = run,
};
