/* Runs a test, and has its stacks printed when it crashes or is about to time out.
 *
 * The test does not run under gdb, which takes seconds to start and stands between the test and
 * its exit status. This process traces it instead, at no cost until a signal arrives, and hands
 * it to gdb only when there is something to see. */
#pragma once
#include <glib.h>

/* Runs COMMAND with this process's input, output and signals, prints the stacks if it still runs
 * after SECONDS, and gives its wait STATUS. A command that cannot be run exits with 127 or 126. */
gboolean fl_watch_run(char **command, double seconds, int *status, GError **error);
