/* Opening a repository and finding its submodules. */
#include "collectors/git/repo-private.h"

#include <errno.h>
#include <unistd.h>

#include "schema/records/error.h"
#include "schema/records/links.h"

#define OPEN_SECONDS 10 /* opening reads a few small files */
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

GPtrArray *
fl_repo_list_changes(const FlRepo *self, const char *from, const char *to, GError **error)
{
    const char *arguments[] = {"diff-tree", "-r", "-z", "--name-only", "--no-renames",
                               from,        to,   "--", NULL};

    if (!fl_is_full_hash(from) || !fl_is_full_hash(to))
        return g_ptr_array_new_with_free_func(g_free);
    return collect(self, (FlGitCall){.arguments = arguments, .nul = TRUE}, error);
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

/* Replaces *FOLDER with the one that `git rev-parse OPTION` names. */
static gboolean
ask_for_folder(const FlRepo *self, const char *option, char **folder, GError **error)
{
    g_autoptr(GPtrArray) lines = collect(
        self, (FlGitCall){FL_ARGUMENTS("rev-parse", option), .seconds = OPEN_SECONDS}, error);

    if (lines == NULL)
        return FALSE;

    char *named = g_canonicalize_filename(lines->len > 0 ? lines->pdata[0] : self->git_dir, "/");

    g_free(*folder);
    *folder = named;
    return TRUE;
}

/* In a linked worktree or a submodule, .git is a file that names the folder. */
static gboolean
find_folders(FlRepo *self, GError **error)
{
    return (g_file_test(self->git_dir, G_FILE_TEST_IS_DIR) ||
            ask_for_folder(self, "--git-dir", &self->git_dir, error)) &&
           ask_for_folder(self, "--git-common-dir", &self->common_dir, error);
}

FlRepo *
fl_repo_open(const char *location, const char *mirrors, GCancellable *cancellable, GError **error)
{
    g_autoptr(FlRepo) self = g_new0(FlRepo, 1);
    gboolean found = FALSE;

    self->hung_until = g_new0(gint, 1);
    g_set_object(&self->cancellable, cancellable);
    found = fl_git_check_version(cancellable, error) &&
            (fl_repo_is_url(location) ? fl_repo_find_mirror(self, location, mirrors, error)
                                      : find_git_dir(self, location, error));
    if (!found || !find_folders(self, error)) {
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

gboolean
fl_repo_is_partial(const FlRepo *self)
{
    return fl_repo_run(
        self,
        (FlGitCall){FL_ARGUMENTS("config", "--local", "--get-regexp",
                                 "^(extensions\\.partialclone|remote\\..*\\.promisor)$")},
        NULL);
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
