/* One bisection from start to end. Its answers are kept in a folder beside the database, so that
 * it can be interrupted, or wait days for a batch queue. */
#pragma once
#include "daemon/bisect/search.h"
#include "daemon/client/backend.h"

#define FL_EXIT_NO_CULPRIT 3
#define FL_EXIT_AWAITS_ANSWER 4

/* The command line. Strings may be NULL. */
typedef struct {
    char *repo;
    char *range;
    int runs; /* 0: as many as the cause's rate of failure calls for */
    gboolean reset;
    gboolean json;

    char **command; /* NULL: name a commit, and take the answer later */
    char *worktree;
    int timeout;

    char *commit; /* that the answer is for; NULL for the one named last */
    char *log;
    int exit_status; /* of the run that wrote LOG */
    int answer;      /* an FlAnswer, or -1 */
} FlBisectOptions;

/* CAUSE is as the API gives it, from BACKEND, which is a database. Prints progress to standard
 * error and the outcome to standard output; gives the exit status. */
int fl_bisect(FlBackend *backend, const json_t *cause, const FlBisectOptions *options,
              GCancellable *cancellable, GError **error);
