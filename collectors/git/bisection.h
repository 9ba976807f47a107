/* What a bisection needs of git. Unlike repo.h, this writes: a worktree is noted in its repository.
 */
#pragma once
#include "collectors/git/repo.h"

/* The hashes (of char *) in the history of TIPS and not of GOODS, in the order in which
 * `git bisect` would try them: the one that halves them best comes first. */
GPtrArray *fl_repo_list_halving(const FlRepo *self, const char *const *tips,
                                const char *const *goods, GError **error);

/* Makes FOLDER, an absolute path that is empty or absent, a worktree with no files yet. */
gboolean fl_repo_add_worktree(const FlRepo *self, const char *folder, const char *hash,
                              GError **error);

/* Puts the worktree FOLDER at HASH. Untracked files stay, so that builds can be incremental. */
gboolean fl_repo_check_out(const FlRepo *self, const char *folder, const char *hash,
                           GError **error);

/* Deletes the worktree FOLDER and all in it, even after SELF was cancelled. */
gboolean fl_repo_remove_worktree(const FlRepo *self, const char *folder, GError **error);
