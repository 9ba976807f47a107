/* What the files that implement repo.h share. */
#pragma once
#include "collectors/git/git.h"
#include "collectors/git/repo.h"

struct FlRepo {
    char *path;
    char *git_dir;
    char *common_dir; /* differs from GIT_DIR in a linked worktree */
    char *url;        /* NULL unless it is a mirror */
    GCancellable *cancellable;
    gint *hung_until; /* in seconds of the monotonic clock; atomic */
};

/* Options of rev-list. Without the second, a partial clone tries to fetch what it lacks. */
#define FL_IGNORE_MISSING "--ignore-missing", "--missing=allow-any"

/* Runs CALL with the time limit of a read. */
gboolean fl_repo_run(const FlRepo *self, FlGitCall call, GError **error);

/* The lines that git prints. INPUT may be NULL. */
GPtrArray *fl_repo_dup_lines(const FlRepo *self, const char *const *arguments, const char *input,
                             GError **error);

/* Points SELF at the mirror of URL, which is made, empty, if there is none. */
gboolean fl_repo_find_mirror(FlRepo *self, const char *url, const char *mirrors, GError **error);

/* Whether it was cloned with --filter. What it lacks is never fetched: its remote is not an
 * address that was configured here. */
gboolean fl_repo_is_partial(const FlRepo *self);

gboolean fl_is_full_hash(const char *text);

/* Adds a line of PREFIX and the hash for each of HASHES, which may be NULL, that is a full one:
 * git would read anything else as a name or an option. */
void fl_append_hashes(GString *input, const char *prefix, const char *const *hashes);
