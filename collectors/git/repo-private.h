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

/* Runs CALL with the time limit of a read. */
gboolean fl_repo_run(const FlRepo *self, FlGitCall call, GError **error);

/* The lines that git prints. INPUT may be NULL. */
GPtrArray *fl_repo_dup_lines(const FlRepo *self, const char *const *arguments, const char *input,
                             GError **error);

gboolean fl_is_full_hash(const char *text);

/* Adds a line of PREFIX and the hash for each of HASHES, which may be NULL, that is a full one:
 * git would read anything else as a name or an option. */
void fl_append_hashes(GString *input, const char *prefix, const char *const *hashes);
