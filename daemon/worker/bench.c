#include "daemon/worker/bench.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <utime.h>

#include "classifiers/trials/setup.h"
#include "collectors/git/worktree.h"
#include "daemon/system/folder.h"
#include "daemon/worker/environment.h"
#include "schema/records/checkout.h"
#include "schema/records/error.h"

/* No checkout's folder starts with an underscore. */
#define JOBS_FOLDER "_trial"
#define LOCK_FILE "_lock"

struct FlBench {
    char *folder;
    char *home;
    int lock;
    GHashTable *checkouts; /* a folder to its FlRepo */
};

static gboolean
make_folder(const char *folder, GError **error)
{
    return g_mkdir_with_parents(folder, 0700) == 0 ||
           fl_fail(error, FL_ERROR_STORAGE, "cannot create %s: %s", folder, g_strerror(errno));
}

FlBench *
fl_bench_claim(const char *root, const char *home, GError **error)
{
    for (guint number = 1;; number++) {
        g_autofree char *folder = g_strdup_printf("%s/%u", root, number);
        g_autofree char *path = g_build_filename(folder, LOCK_FILE, NULL);

        if (!make_folder(folder, error))
            return NULL;

        int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

        if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0) {
            FlBench self = {g_steal_pointer(&folder), g_strdup(home), lock,
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};

            return g_memdup2(&self, sizeof self);
        }

        int reason = errno;

        if (lock >= 0)
            close(lock);
        if (reason != EWOULDBLOCK) {
            fl_fail(error, FL_ERROR_STORAGE, "cannot lock %s: %s", path, g_strerror(reason));
            return NULL;
        }
    }
}

void
fl_bench_free(FlBench *self)
{
    /* A server that a command started, such as a compiler cache's, may have inherited it. */
    flock(self->lock, LOCK_UN);
    close(self->lock);
    g_hash_table_unref(self->checkouts);
    g_free(self->home);
    g_free(self->folder);
    g_free(self);
}

int
fl_bench_get_lock(const FlBench *self)
{
    return self->lock;
}

FlJob *
fl_bench_adopt(const FlBench *self)
{
    g_autofree char *jobs = g_build_filename(self->folder, JOBS_FOLDER, NULL);
    g_autoptr(GDir) listing = g_dir_open(jobs, 0, NULL);
    const char *name = listing != NULL ? g_dir_read_name(listing) : NULL;
    g_autofree char *folder = g_build_filename(jobs, name, NULL);

    return name != NULL ? fl_job_load(folder) : NULL;
}

static gboolean
check_out(FlBench *self, const FlRepo *repo, const char *folder, const char *commit, GError **error)
{
    if (fl_repo_check_out(repo, folder, commit, NULL)) {
        g_hash_table_insert(self->checkouts, g_strdup(folder), (gpointer)repo);
        return TRUE;
    }
    /* It is new, or of a clone that has gone, or git was killed in it. */
    fl_remove_folder(folder);
    if (!fl_repo_add_worktree(repo, folder, commit, error)) {
        g_prefix_error(error, "cannot make a worktree of %s: ", fl_repo_get_path(repo));
        return FALSE;
    }
    g_hash_table_insert(self->checkouts, g_strdup(folder), (gpointer)repo);
    return fl_repo_check_out(repo, folder, commit, error);
}

static void
fail_missing(const json_t *revision, GError **error)
{
    g_autofree char *name = g_strescape(fl_json_get_string(revision, "repo") ?: "", NULL);
    g_autofree char *commit = g_strescape(fl_json_get_string(revision, "commit") ?: "", NULL);

    fl_fail(error, FL_ERROR_NOT_FOUND, "no --repo has the commit %.12s of %s on a branch", commit,
            name);
}

static char *
dup_own_folder(const FlBench *self, const char *name)
{
    g_autofree char *last = fl_setup_dup_folder(name);

    return g_build_filename(self->folder, last, NULL);
}

/* The checkout that the command runs in. */
typedef struct {
    const FlRepo *repo;
    const char *folder;
    const GPtrArray *submodules; /* of FlRevision; may be NULL */
} Home;

/* The path of the submodule that the repository NAME is, or NULL. */
static const char *
find_submodule(const Home *home, const char *name)
{
    for (guint i = 0; home->submodules != NULL && i < home->submodules->len; i++) {
        const char *path = ((const FlRevision *)home->submodules->pdata[i])->repo;
        g_autofree char *last = g_path_get_basename(path);

        if (g_ascii_strcasecmp(path, name) == 0 || g_ascii_strcasecmp(last, name) == 0)
            return path;
    }
    return NULL;
}

/* One that never moves may be the command's own business, and need not be at hand. */
static gboolean
pin(FlBench *self, FlClones *clones, const Home *home, const json_t *revision, json_t *checkouts,
    GError **error)
{
    const char *name = fl_json_get_string(revision, "repo") ?: "";
    const char *commit = fl_json_get_string(revision, "commit");
    const char *path = find_submodule(home, name);
    g_autofree char *folder =
        path != NULL ? g_build_filename(home->folder, path, NULL) : dup_own_folder(self, name);

    if (path != NULL)
        fl_clones_add_submodule(clones, name, home->repo, path);

    const FlRepo *repo = fl_clones_find(clones, name, commit);

    if (repo != NULL) {
        json_object_set_new(checkouts, name, json_string(folder));
        return check_out(self, repo, folder, commit, error);
    }
    if (fl_json_get_boolean(revision, "moves")) {
        fail_missing(revision, error);
        return FALSE;
    }
    /* An earlier trial's is at another commit. */
    if (g_hash_table_remove(self->checkouts, folder) || path == NULL)
        fl_remove_folder(folder);
    return TRUE;
}

/* Each repository's name to its folder. */
static json_t *
check_all_out(FlBench *self, FlClones *clones, const json_t *order, GError **error)
{
    const char *name = fl_json_get_string(order, "home") ?: "";
    const json_t *revisions = json_object_get(order, "revisions");
    const json_t *own = fl_json_find(revisions, "repo", name);
    const char *commit = fl_json_get_string(own, "commit");
    const FlRepo *repo = fl_clones_find(clones, name, commit);
    g_autofree char *folder = g_strdup(self->home) ?: dup_own_folder(self, name);

    if (repo == NULL)
        fail_missing(own, error);
    if (repo == NULL || !check_out(self, repo, folder, commit, error))
        return NULL;

    g_autoptr(json_t) checkouts = json_pack("{s:s}", name, folder);
    g_autoptr(GPtrArray) submodules =
        json_array_size(revisions) > 1 ? fl_repo_list_submodules(repo, commit, NULL) : NULL;
    json_t *revision = NULL;
    gsize i = 0;

    json_array_foreach (revisions, i, revision)
        if (revision != own &&
            !pin(self, clones, &(Home){repo, folder, submodules}, revision, checkouts, error))
            return NULL;
    return g_steal_pointer(&checkouts);
}

/* Dates to now each file under FOLDER whose path has that ENDING. Returns whether there is one. */
static gboolean
touch_files(const char *folder, const char *ending)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    const char *name = NULL;
    gboolean found = FALSE;

    while (listing != NULL && (name = g_dir_read_name(listing)) != NULL) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;

        if (g_lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            found |= touch_files(path, ending);
        else if (S_ISREG(status.st_mode) && g_str_has_suffix(path, ending))
            found |= g_utime(path, NULL) == 0;
    }
    return found;
}

/* A compiler warns only of what it compiles. If the warning's file is in no checkout, as a
 * library's header is not, any source may be what includes it. */
static void
force_compilation(const json_t *order, json_t *checkouts, const char *build)
{
    const char *source = fl_json_get_string(fl_json_get(order, "warning"), "source");
    g_autofree char *ending = source != NULL ? fl_path_dup_resolved(source, strlen(source)) : NULL;
    const char *name = NULL;
    json_t *folder = NULL;
    gboolean found = FALSE;

    if (source == NULL || g_strcmp0(fl_json_get_string(order, "step"), "build") != 0)
        return;
    json_object_foreach (checkouts, name, folder)
        found |= touch_files(json_string_value(folder), ending);
    if (!found)
        fl_remove_folder(build);
}

FlJob *
fl_bench_prepare(FlBench *self, FlClones *clones, const json_t *order, char **command,
                 guint seconds, GError **error)
{
    g_autoptr(json_t) checkouts = check_all_out(self, clones, order, error);
    g_autofree char *tree = fl_setup_dup_folder(fl_json_get_string(order, "configuration") ?: "");
    g_autofree char *build = g_strdup_printf("%s/" FL_BUILD_FOLDER "/%.200s", self->folder, tree);
    g_autofree char *jobs = g_build_filename(self->folder, JOBS_FOLDER, NULL);
    g_autofree char *folder =
        g_strdup_printf("%s/%" G_GINT64_FORMAT, jobs, fl_json_get_integer(order, "id"));

    fl_remove_folder(jobs);
    if (checkouts != NULL)
        force_compilation(order, checkouts, build);
    if (checkouts == NULL || !make_folder(build, error) || !make_folder(folder, error))
        return NULL;

    g_autoptr(json_t) variables = fl_environment_prepare(order, checkouts, build, folder, error);

    if (variables == NULL)
        return NULL;

    g_autoptr(json_t) description =
        json_pack("{s:O, s:o, s:s?, s:O, s:i}", "order", order, "command",
                  fl_json_from_strv((const char *const *)command), "folder",
                  fl_json_get_string(checkouts, fl_json_get_string(order, "home") ?: ""),
                  "variables", variables, "seconds", (int)seconds);

    return fl_job_new(folder, description, error);
}

void
fl_bench_remove_checkouts(FlBench *self)
{
    g_autoptr(GList) folders =
        g_list_sort(g_hash_table_get_keys(self->checkouts), (GCompareFunc)g_strcmp0);

    /* A submodule's goes before the one that it is in. */
    for (const GList *item = g_list_last(folders); item != NULL; item = item->prev) {
        g_autoptr(GError) error = NULL;

        if (!fl_repo_remove_worktree(g_hash_table_lookup(self->checkouts, item->data), item->data,
                                     &error))
            g_printerr("Cannot remove the worktree %s: %s\n", (char *)item->data, error->message);
    }
    g_hash_table_remove_all(self->checkouts);
}
