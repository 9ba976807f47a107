/* Opening a repository, mirroring one, and finding its submodules. */
#include "collectors/git/repo-private.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "schema/records/error.h"
#include "schema/records/links.h"

#define MIRRORED_HEAD "refs/mirror/HEAD"
#define OPEN_SECONDS 10
/* After git hangs, calls fail at once for this long, so that a job waits once and not per call. */
#define REST_SECONDS 60

static gint
get_seconds(void)
{
    return (gint)(g_get_monotonic_time() / G_USEC_PER_SEC);
}

gboolean
fl_repo_run(const FlRepo *self, FlGitCall call, GError **error)
{
    g_autoptr(GError) failure = NULL;
    gint began = get_seconds();

    if (began < g_atomic_int_get(self->hung_until))
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "git did not finish within %d s a moment ago",
                       FL_GIT_SECONDS);
    if (call.seconds == 0)
        call.seconds = FL_GIT_SECONDS;
    if (fl_git_run(self->git_dir, &call, self->cancellable, &failure))
        return TRUE;
    if (failure->code == FL_ERROR_UNAVAILABLE && get_seconds() - began >= FL_GIT_SECONDS)
        g_atomic_int_set(self->hung_until, get_seconds() + REST_SECONDS);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

static GPtrArray *
collect(const FlRepo *self, FlGitCall call, GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(g_free);

    call.func = fl_git_collect;
    call.data = records;
    return fl_repo_run(self, call, error) ? g_steal_pointer(&records) : NULL;
}

GPtrArray *
fl_repo_dup_lines(const FlRepo *self, const char *const *arguments, const char *input,
                  GError **error)
{
    return collect(self, (FlGitCall){.arguments = arguments, .input = input}, error);
}

gboolean
fl_repo_is_url(const char *location)
{
    /* As git has it: a colon before the first slash. */
    return location[strcspn(location, ":/")] == ':' && !g_file_test(location, G_FILE_TEST_EXISTS);
}

static gboolean
holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static gboolean
find_git_dir(FlRepo *self, const char *location, GError **error)
{
    self->path = g_canonicalize_filename(location, NULL);
    if (access(self->path, R_OK) != 0)
        return fl_fail(error, FL_ERROR_NOT_FOUND, "%s", g_strerror(errno));
    if (holds(self->path, ".git"))
        self->git_dir = g_build_filename(self->path, ".git", NULL);
    else if (holds(self->path, "HEAD") && holds(self->path, "objects"))
        self->git_dir = g_strdup(self->path);
    else
        return fl_fail(error, FL_ERROR_NOT_FOUND,
                       "not a git repository; name the top folder of a checkout, or a bare one");
    return TRUE;
}

static gboolean
make_mirror(FlRepo *self, const char *url, const char *mirrors, GError **error)
{
    /* A new password must not start a new mirror. */
    g_autofree char *address = fl_link_dup_without_credentials(url);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, address, -1);
    g_autofree char *name = g_strdup_printf("%.16s.git", digest);
    g_autofree char *path = NULL;

    if (mirrors == NULL)
        return fl_fail(error, FL_ERROR_INVALID, "a local repository is needed here, not a URL");
    path = g_build_filename(mirrors, name, NULL);
    self->url = g_strdup(url);
    self->path = g_canonicalize_filename(path, NULL);
    self->git_dir = g_strdup(self->path);
    if (holds(self->path, "objects"))
        return TRUE;
    if (g_mkdir_with_parents(self->path, 0700) != 0)
        return fl_fail(error, FL_ERROR_STORAGE, "cannot create %s: %s", path, g_strerror(errno));
    return fl_repo_run(self,
                       (FlGitCall){FL_ARGUMENTS("init", "--quiet", "--bare", "--template="),
                                   .seconds = OPEN_SECONDS},
                       error);
}

static gboolean
find_common_dir(FlRepo *self, GError **error)
{
    g_autoptr(GPtrArray) lines = collect(
        self, (FlGitCall){FL_ARGUMENTS("rev-parse", "--git-common-dir"), .seconds = OPEN_SECONDS},
        error);

    if (lines == NULL)
        return FALSE;
    self->common_dir =
        g_canonicalize_filename(lines->len > 0 ? lines->pdata[0] : self->git_dir, "/");
    return TRUE;
}

FlRepo *
fl_repo_open(const char *location, const char *mirrors, GCancellable *cancellable, GError **error)
{
    g_autoptr(FlRepo) self = g_new0(FlRepo, 1);
    gboolean found = FALSE;

    self->hung_until = g_new0(gint, 1);
    g_set_object(&self->cancellable, cancellable);
    found = fl_repo_is_url(location) ? make_mirror(self, location, mirrors, error)
                                     : find_git_dir(self, location, error);
    if (!found || !find_common_dir(self, error)) {
        g_autofree char *shown = fl_link_dup_without_credentials(location);

        g_prefix_error(error, "cannot open the repository %s: ", shown);
        return NULL;
    }
    return g_steal_pointer(&self);
}

void
fl_repo_free(FlRepo *self)
{
    g_free(self->path);
    g_free(self->git_dir);
    g_free(self->common_dir);
    g_free(self->url);
    g_free(self->hung_until);
    g_clear_object(&self->cancellable);
    g_free(self);
}

const char *
fl_repo_get_path(const FlRepo *self)
{
    return self->path;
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

gboolean
fl_repo_fetch(const FlRepo *self, GError **error)
{
    /* Dropped commits stay because git is never allowed to prune objects. HEAD is asked for by
     * a pattern, which unlike a name may match nothing. */
    const FlGitCall call = {
        FL_ARGUMENTS("fetch", "--quiet", "--prune", "--no-recurse-submodules",
                     "--no-write-fetch-head", "--", self->url, "+refs/heads/*:refs/heads/*",
                     "+refs/tags/*:refs/tags/*", ("+HEAD*:" MIRRORED_HEAD "*")),
        .seconds = FL_GIT_FETCH_SECONDS,
        .network = TRUE,
    };
    g_autoptr(GError) failure = NULL;
    g_autoptr(GString) reason = NULL;
    g_autofree char *shown = NULL;

    if (self->url == NULL)
        return TRUE;

    gboolean fetched = fl_git_run(self->git_dir, &call, self->cancellable, &failure);

    remove_partial_packs(self);
    if (fetched)
        return fl_repo_run(self, (FlGitCall){FL_ARGUMENTS("symbolic-ref", "HEAD", MIRRORED_HEAD)},
                           error);
    shown = fl_link_dup_without_credentials(self->url);
    reason = g_string_new(failure->message);
    g_string_replace(reason, self->url, shown, 0);
    if (strstr(reason->str, "error: 30") != NULL)
        g_string_append(reason, "; redirects are not followed, so give the final address, which "
                                "on GitLab ends in .git");
    return fl_fail(error, FL_ERROR_UNAVAILABLE, "%s: %s", shown, reason->str);
}

char *
fl_repo_dup_web(const FlRepo *self)
{
    g_autoptr(GPtrArray) lines = NULL;

    if (self->url != NULL)
        return fl_link_dup_web(self->url);
    lines = fl_repo_dup_lines(self, FL_ARGUMENTS("config", "remote.origin.url"), NULL, NULL);
    return lines != NULL && lines->len > 0 ? fl_link_dup_web(lines->pdata[0]) : NULL;
}

/* The "submodule.NAME.path\nPATH" records of .gitmodules at HASH. Git's failure to find the file
 * or a path in it is an empty list. */
static GPtrArray *
read_gitmodules(const FlRepo *self, const char *hash, GError **error)
{
    g_autofree char *blob = g_strconcat(hash, ":.gitmodules", NULL);
    g_autoptr(GError) failure = NULL;
    GPtrArray *records =
        collect(self,
                (FlGitCall){FL_ARGUMENTS("config", "--null", "--no-includes", "--blob", blob,
                                         "--get-regexp", "^submodule\\..*\\.path$"),
                            .nul = TRUE},
                &failure);

    if (g_error_matches(failure, FL_ERROR, FL_ERROR_INVALID))
        return g_ptr_array_new();
    if (failure != NULL)
        g_propagate_error(error, g_steal_pointer(&failure));
    return records;
}

static gboolean
stays_inside(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);

    return *path != '\0' && *path != '/' && !g_strv_contains((const char *const *)parts, "..");
}

static gboolean
add_submodule(char *entry, gsize size, gpointer data, GError **error)
{
    static const char gitlink[] = "160000 commit ";
    char *tab = strchr(entry, '\t');

    if (tab != NULL && g_str_has_prefix(entry, gitlink) && g_utf8_validate(tab, -1, NULL)) {
        *tab = '\0';
        g_ptr_array_add(data, fl_revision_new(tab + 1, entry + strlen(gitlink), NULL));
    }
    return TRUE;
}

GPtrArray *
fl_repo_list_submodules(const FlRepo *self, const char *hash, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)fl_revision_free);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GPtrArray) records = NULL;
    g_auto(GStrv) arguments = NULL;

    if (!fl_is_full_hash(hash))
        return g_steal_pointer(&found);
    records = read_gitmodules(self, hash, error);
    if (records == NULL)
        return NULL;
    if (records->len == 0)
        return g_steal_pointer(&found);
    /* Asking for the declared paths alone spares a walk of the whole tree. */
    g_strv_builder_add_many(builder, "ls-tree", "-z", "--full-tree", hash, "--", NULL);
    for (guint i = 0; i < records->len; i++) {
        const char *newline = strchr(records->pdata[i], '\n');

        if (newline != NULL && stays_inside(newline + 1))
            g_strv_builder_add(builder, newline + 1);
    }
    arguments = g_strv_builder_end(builder);
    if (!fl_repo_run(self,
                     (FlGitCall){(const char *const *)arguments, .nul = TRUE, .func = add_submodule,
                                 .data = found},
                     error))
        return NULL;
    return g_steal_pointer(&found);
}

FlRepo *
fl_repo_open_submodule(const FlRepo *self, const char *path, GError **error)
{
    g_autofree char *checkout = g_build_filename(self->path, path, NULL);
    g_autofree char *stored = g_build_filename(self->common_dir, "modules", path, NULL);

    if (stays_inside(path) && holds(checkout, ".git"))
        return fl_repo_open(checkout, NULL, self->cancellable, error);
    if (stays_inside(path) && holds(stored, "objects"))
        return fl_repo_open(stored, NULL, self->cancellable, error);
    fl_fail(error, FL_ERROR_NOT_FOUND,
            "the submodule %s is not checked out; check it out, or add a repository of that name",
            path);
    return NULL;
}
