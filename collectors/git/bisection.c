#include "collectors/git/bisection.h"

#include "collectors/git/repo-private.h"

#define WORKTREE_SECONDS 1800 /* a large tree on a shared file system */

GPtrArray *
fl_repo_list_halving(const FlRepo *self, const char *const *tips, const char *const *goods,
                     GError **error)
{
    g_autoptr(GString) input = g_string_new(NULL);
    GPtrArray *lines = NULL;

    fl_append_hashes(input, "", tips);
    fl_append_hashes(input, "^", goods);
    lines = fl_repo_dup_lines(self, FL_ARGUMENTS("rev-list", "--bisect-all", "--stdin"), input->str,
                              error);
    for (guint i = 0; lines != NULL && i < lines->len; i++)
        g_strdelimit(lines->pdata[i], " ", '\0'); /* "<hash> (dist=3)" */
    return lines;
}

gboolean
fl_repo_add_worktree(const FlRepo *self, const char *folder, const char *hash, GError **error)
{
    /* --force takes over the folder's entry from a run that was killed. */
    return fl_repo_run(self,
                       (FlGitCall){FL_ARGUMENTS("worktree", "add", "--force", "--detach",
                                                "--no-checkout", "--", folder, hash)},
                       error);
}

gboolean
fl_repo_check_out(const FlRepo *self, const char *folder, const char *hash, GError **error)
{
    g_autofree char *git_dir = g_build_filename(folder, ".git", NULL);
    const FlGitCall call = {
        FL_ARGUMENTS("checkout", "--quiet", "--force", "--detach", hash, "--"),
        .seconds = WORKTREE_SECONDS,
        .work_tree = folder,
    };

    g_assert(fl_is_full_hash(hash));
    if (fl_git_run(git_dir, &call, self->cancellable, error))
        return TRUE;
    if (fl_repo_is_partial(self))
        g_prefix_error(error, "%s is a partial clone; give a full one with --repo: ", self->path);
    return FALSE;
}

gboolean
fl_repo_remove_worktree(const FlRepo *self, const char *folder, GError **error)
{
    const FlGitCall call = {FL_ARGUMENTS("worktree", "remove", "--force", "--force", "--", folder),
                            .seconds = WORKTREE_SECONDS};

    return fl_git_run(self->git_dir, &call, NULL, error);
}
