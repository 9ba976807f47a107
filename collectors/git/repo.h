/* A git repository, read through the `git` program.
 *
 * Every call has a time limit and ends at once when the repository's GCancellable is cancelled;
 * both give FL_ERROR_UNAVAILABLE. For a minute after git hangs, calls fail without waiting.
 * Any thread may use a repository. Nothing but fl_repo_fetch() uses the network. */
#pragma once
#include <gio/gio.h>

#include "collectors/git/git.h"
#include "schema/records/branch.h"
#include "schema/records/history.h"

#define FL_GIT_SECONDS 30 /* for one read */

typedef struct FlRepo FlRepo;

/* TRUE for https://host/path, ssh://host/path, git@host:path and the like. */
gboolean fl_repo_is_url(const char *location);

/* LOCATION is a checkout, a bare repository or a URL. A URL stands for its mirror, a folder in
 * MIRRORS that is empty until fl_repo_fetch(); with MIRRORS NULL a URL is refused.
 * CANCELLABLE may be NULL. */
FlRepo *fl_repo_open(const char *location, const char *mirrors, GCancellable *cancellable,
                     GError **error);
void fl_repo_free(FlRepo *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlRepo, fl_repo_free)

/* The folder that git is run in. */
const char *fl_repo_get_path(const FlRepo *self);

/* The name of URL's folder among the mirrors. */
char *fl_repo_dup_mirror_name(const char *url);

/* Brings a mirror up to date, and keeps the commits that a force-push dropped.
 * Does nothing to a checkout or a bare repository: those are their owner's to update.
 * Gives up on a server that stays silent. SILENCE may be NULL. One fetch of a mirror at a time. */
gboolean fl_repo_fetch(const FlRepo *self, FlGitSilence *silence, GError **error);

/* The project's page, such as "https://github.com/owner/name", from the URL or else from the
 * remote "origin"; NULL if there is none. */
char *fl_repo_dup_web(const FlRepo *self);

typedef enum {
    FL_RESOLVED,
    FL_UNRESOLVED_UNKNOWN, /* a fetch may bring it */
    FL_UNRESOLVED_AMBIGUOUS,
    FL_UNRESOLVED_NOT_A_HASH,
} FlResolveStatus;

typedef struct {
    FlResolveStatus status;
    char hash[65]; /* in full; "" unless resolved */
} FlResolved;

/* A phrase that follows the revision: "is not in the repository". NULL for FL_RESOLVED. */
const char *fl_resolve_status_to_reason(FlResolveStatus status);

/* One FlResolved for each of REVISIONS, in order. They are as builds reported them: only a hash
 * of a commit, whole or short, resolves, since a name means something else each night. */
GArray *fl_repo_resolve(const FlRepo *self, const char *const *revisions, GError **error);

/* The full hash of NAME, which a person typed: a hash, "HEAD", "HEAD~3", a tag or a branch. */
char *fl_repo_dup_hash(const FlRepo *self, const char *name, GError **error);

/* The full hash of a checkout's HEAD, or NULL. It has not moved after the time SINCE. */
char *fl_repo_dup_head(const FlRepo *self, gint64 *since);

/* The branch that a checkout is on, as "refs/heads/NAME"; NULL if its HEAD is detached. */
char *fl_repo_dup_head_ref(const FlRepo *self);

/* Of FlTip: its own branches and its remotes'. *HEAD gets the one that HEAD names, or else the
 * default branch of the remote "origin". If it gets NULL, HEAD's commit is listed as "". */
GArray *fl_repo_list_tips(const FlRepo *self, char **head, GError **error);

/* COMMIT is valid during the call. Returning FALSE, with ERROR set, ends the walk. */
typedef gboolean (*FlCommitFunc)(const FlCommit *commit, gpointer data, GError **error);

/* Walks the commits in the history of any of TIPS and of none of KNOWN (which may be NULL), each
 * before its parents. Both hold full hashes; those that the repository lacks are ignored. */
gboolean fl_repo_foreach_commit(const FlRepo *self, const char *const *tips,
                                const char *const *known, FlCommitFunc func, gpointer data,
                                GError **error);

/* The two names in RANGE, "GOOD..BAD"; with no BAD that is "HEAD". */
GStrv fl_repo_split_range(const char *range, GError **error);

/* The commits (of FlCommit) in RANGE, "GOOD..BAD" as a person typed it, each before its parents.
 * Refuses more than LIMIT with FL_ERROR_LIMIT. */
GPtrArray *fl_repo_list_range(const FlRepo *self, const char *range, gboolean first_parent,
                              guint limit, GError **error);

/* The patches of a whole range are in memory together. */
#define FL_PATCH_DIFF_LIMIT ((gsize)128 << 10)
#define FL_PATCH_PATHS_LIMIT 5000

/* What each of HASHES (in full) changed, as FlPatch in the same order; one that the repository
 * lacks is left out. A merge is compared with its first parent, and its message is followed by
 * those of the commits it brought in, each under a line "commit <hash>". A diff holds the lines
 * that start with '+', '-' and "@@". Where a partial clone lacks the diff or the paths of one
 * commit, they are left out of all. */
GPtrArray *fl_repo_read_patches(const FlRepo *self, const char *const *hashes, GError **error);

/* The paths of the files that differ between two commits, which are given in full. */
GPtrArray *fl_repo_list_changes(const FlRepo *self, const char *from, const char *to,
                                GError **error);

/* The submodules at HASH, as FlRevision with the path as `repo`. */
GPtrArray *fl_repo_list_submodules(const FlRepo *self, const char *hash, GError **error);

/* The submodule at PATH, where this checkout holds a copy of it; else FL_ERROR_NOT_FOUND. */
FlRepo *fl_repo_open_submodule(const FlRepo *self, const char *path, GError **error);
