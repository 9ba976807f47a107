/* Runs the `git` program so that it cannot hang, prompt, or act on a repository's own wishes. */
#pragma once
#include <gio/gio.h>

/* A longer record, such as a line of a minified file, is cut. */
#define FL_GIT_RECORD_LIMIT ((gsize)64 << 10)

/* RECORD ends with a NUL in place of its separator, and may be changed.
 * Returning FALSE, with ERROR set, ends the run. */
typedef gboolean (*FlGitRecordFunc)(char *record, gsize size, gpointer data, GError **error);

/* Lets another thread see that git waits for a server. */
typedef struct {
    gint seconds; /* since the last sign of life; atomic */
} FlGitSilence;

typedef struct {
    const char *const *arguments; /* those after "git" */
    const char *input;            /* may be NULL */
    gboolean nul;                 /* records end with a NUL, not a newline */
    FlGitRecordFunc func;         /* may be NULL */
    gpointer data;
    guint seconds;         /* how long to wait for git; the time that FUNC takes is not counted */
    gboolean network;      /* it may contact the URL among its arguments */
    const char *work_tree; /* for a command that writes files; may be NULL */
    guint silence_seconds; /* how long it may show no sign of life; 0 for no such limit */
    FlGitSilence *silence; /* may be NULL */
} FlGitCall;

#define FL_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs CALL on the repository whose git folder is GIT_DIR. Fails with FL_ERROR_INVALID and git's
 * own words if git does, and with FL_ERROR_UNAVAILABLE if it is missing, late or cancelled. */
gboolean fl_git_run(const char *git_dir, const FlGitCall *call, GCancellable *cancellable,
                    GError **error);

/* Fails with FL_ERROR_UNAVAILABLE unless the git on PATH is recent enough. */
gboolean fl_git_check_version(GCancellable *cancellable, GError **error);

/* An FlGitRecordFunc that adds a copy of each record to the GPtrArray DATA. */
gboolean fl_git_collect(char *record, gsize size, gpointer data, GError **error);

/* This process's environment without the variables that would point git at another repository. */
GStrv fl_git_dup_environment(void);
