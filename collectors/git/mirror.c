/* Making and fetching the mirror of a URL. */
#include "collectors/git/repo-private.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>

#include "schema/records/error.h"
#include "schema/records/links.h"

#define MIRRORED_HEAD "refs/mirror/HEAD"
/* A busy server may take half a minute to list its branches. From then on it sends keep-alives. */
#define SILENCE_SECONDS 45
/* Ends a server that sends nothing but those. The largest histories take far less. */
#define FETCH_SECONDS (6 * 3600)
#define SHA256_DIGITS 64

static int
remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return g_remove(path);
}

static void
remove_tree(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* Puts an empty repository at the mirror's path, in one step since others may be reading there.
 * One that is there already stays, unless REPLACE. */
static gboolean
create(const FlRepo *self, gboolean sha256, gboolean replace, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(self->path);
    g_autofree char *scratch = g_strconcat(self->path, ".XXXXXX", NULL);

    if (g_mkdir_with_parents(parent, 0700) != 0 || g_mkdtemp(scratch) == NULL)
        return fl_fail(error, FL_ERROR_STORAGE, "cannot create %s: %s", self->path,
                       g_strerror(errno));

    g_autofree char *fresh = g_build_filename(scratch, "new", NULL);
    g_autofree char *old = g_build_filename(scratch, "old", NULL);
    const FlGitCall call = {FL_ARGUMENTS("init", "--quiet", "--bare",
                                         "--template=", sha256 ? "--object-format=sha256" : NULL),
                            .seconds = FL_GIT_SECONDS};
    gboolean made = fl_git_run(fresh, &call, self->cancellable, error);

    if (made && ((replace && g_rename(self->path, old) != 0) ||
                 (g_rename(fresh, self->path) != 0 && errno != ENOTEMPTY && errno != EEXIST)))
        made =
            fl_fail(error, FL_ERROR_STORAGE, "cannot create %s: %s", self->path, g_strerror(errno));
    remove_tree(scratch);
    return made;
}

char *
fl_repo_dup_mirror_name(const char *url)
{
    /* A new password must not start a new mirror. */
    g_autofree char *address = fl_link_dup_without_credentials(url);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, address, -1);

    return g_strdup_printf("%.16s.git", digest);
}

gboolean
fl_repo_find_mirror(FlRepo *self, const char *url, const char *mirrors, GError **error)
{
    if (mirrors == NULL)
        return fl_fail(error, FL_ERROR_INVALID, "a local repository is needed here, not a URL");

    g_autofree char *name = fl_repo_dup_mirror_name(url);
    g_autofree char *path = g_build_filename(mirrors, name, NULL);
    g_autofree char *objects = g_build_filename(path, "objects", NULL);
    gboolean exists = g_file_test(path, G_FILE_TEST_EXISTS);

    self->url = g_strdup(url);
    self->path = g_canonicalize_filename(path, NULL);
    self->git_dir = g_strdup(self->path);
    return g_file_test(objects, G_FILE_TEST_EXISTS) || create(self, FALSE, exists, error);
}

static gboolean
contact(const FlRepo *self, FlGitCall call, FlGitSilence *silence, GError **error)
{
    call.seconds = FETCH_SECONDS;
    call.network = TRUE;
    call.silence_seconds = SILENCE_SECONDS;
    call.silence = silence;
    if (!fl_git_run(self->git_dir, &call, self->cancellable, error))
        return FALSE;
    if (silence != NULL)
        g_atomic_int_set(&silence->seconds, 0);
    return TRUE;
}

static gboolean
count_digits(char *line, gsize size, gpointer digits, GError **error)
{
    *(gsize *)digits = strcspn(line, "\t");
    return TRUE;
}

/* A repository has one kind of hash, so a mirror that is still empty takes the remote's. */
static gboolean
match_hashes(const FlRepo *self, FlGitSilence *silence, GError **error)
{
    g_autoptr(GPtrArray) refs =
        fl_repo_dup_lines(self, FL_ARGUMENTS("for-each-ref", "--count=1"), NULL, error);
    gsize theirs = 0;
    gsize ours = 0;

    if (refs == NULL || refs->len > 0)
        return refs != NULL;
    if (!contact(self,
                 (FlGitCall){FL_ARGUMENTS("ls-remote", "--heads", "--tags", "--", self->url),
                             .func = count_digits, .data = &theirs},
                 silence, error) ||
        !fl_repo_run(self,
                     (FlGitCall){FL_ARGUMENTS("hash-object", "--stdin"), .func = count_digits,
                                 .data = &ours},
                     error))
        return FALSE;
    return theirs == 0 || theirs == ours || create(self, theirs == SHA256_DIGITS, TRUE, error);
}

/* Git leaves the pack that it could not finish, which on a full disk is all the room there was. */
static void
remove_partial_packs(const FlRepo *self)
{
    g_autofree char *folder = g_build_filename(self->git_dir, "objects", "pack", NULL);
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);

    for (const char *name = NULL; names != NULL && (name = g_dir_read_name(names)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_str_has_prefix(name, "tmp_"))
            g_unlink(path);
    }
}

static gboolean
explain(const FlRepo *self, const GError *failure, GError **error)
{
    g_autofree char *shown = fl_link_dup_without_credentials(self->url);
    g_autoptr(GString) reason = g_string_new(failure->message);

    g_string_replace(reason, self->url, shown, 0);
    if (strstr(reason->str, "error: 30") != NULL)
        g_string_append(reason, "; redirects are not followed, so give the final address, which "
                                "on GitLab ends in .git");
    if (strstr(reason->str, "mismatched algorithms") != NULL)
        g_string_append_printf(reason, "; remove %s to mirror the repository afresh", self->path);
    return fl_fail(error, FL_ERROR_UNAVAILABLE, "%s: %s", shown, reason->str);
}

gboolean
fl_repo_fetch(const FlRepo *self, FlGitSilence *silence, GError **error)
{
    /* HEAD is asked for by a pattern, which unlike a name may match nothing. The progress meter
     * is the sign of life while git checks what it has received. */
    const FlGitCall fetch = {FL_ARGUMENTS(
        "fetch", "--progress", "--prune", "--no-recurse-submodules", "--", self->url,
        "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", ("+HEAD*:" MIRRORED_HEAD "*"))};
    /* Dropped commits stay because git is never allowed to prune objects. */
    const FlGitCall repack = {FL_ARGUMENTS("gc", "--auto", "--quiet"), .seconds = FETCH_SECONDS};
    g_autoptr(GError) failure = NULL;

    if (self->url == NULL)
        return TRUE;
    if (match_hashes(self, silence, &failure) && contact(self, fetch, silence, &failure) &&
        fl_repo_run(self, (FlGitCall){FL_ARGUMENTS("symbolic-ref", "HEAD", MIRRORED_HEAD)},
                    &failure))
        fl_git_run(self->git_dir, &repack, self->cancellable, NULL);
    remove_partial_packs(self);
    return failure == NULL || explain(self, failure, error);
}
