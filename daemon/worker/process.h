/* The operator's command while it runs, with all that it starts. */
#pragma once
#include <glib.h>

/* Borrows everything. */
typedef struct {
    char **command;
    char **environment;
    const char *folder;
    const char *output; /* the file that gets what it prints */
    guint seconds;      /* 0: no limit */
    int lock;           /* a descriptor that it is to hold open, or -1 */
} FlLaunch;

typedef struct FlProcess FlProcess;

FlProcess *fl_process_new(const FlLaunch *launch, GError **error);
/* Ends whatever is left of it. */
void fl_process_free(FlProcess *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlProcess, fl_process_free)

/* Whether it is over. EXIT_STATUS is then as a shell gives it, or FL_EXIT_CUT_SHORT if it took too
 * long or printed without end. */
gboolean fl_process_poll(FlProcess *self, int *exit_status);

guint fl_process_get_seconds(const FlProcess *self);
gint64 fl_process_get_millis(const FlProcess *self);
