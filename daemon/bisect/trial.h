/* Runs the user's command on one commit. */
#pragma once
#include <gio/gio.h>

#include "schema/records/result.h"

typedef struct {
    char **command;
    const char *folder;
    const char *commit;
    const char *log; /* the file that gets its output */
    guint seconds;   /* 0: no limit */
} FlTrial;

/* Gives how the command ended. When it does, or is late or cancelled, all that it started ends. */
gboolean fl_trial_run(const FlTrial *self, GCancellable *cancellable, FlStatus *status,
                      GError **error);

/* What a shell's exit status says: 125 asks for a skip, as in `git bisect run`, 124 is the
 * status of `timeout`, and 128 plus a number is that signal. */
FlStatus fl_status_of_exit(int exit_status);
