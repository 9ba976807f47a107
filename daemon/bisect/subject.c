#include "daemon/bisect/subject.h"

#include "collectors/git/bisection.h"
#include "daemon/intake/mirrors.h"
#include "schema/facts/projects.h"
#include "schema/records/error.h"
#include "web/api/api.h"

void
fl_subject_free(FlSubject *self)
{
    g_free(self->id);
    g_free(self->title);
    g_strfreev(self->fingerprints);
    g_strfreev(self->tests);
    g_free(self->repo_name);
    g_clear_pointer(&self->repo, fl_repo_free);
    g_strfreev(self->tips);
    g_strfreev(self->goods);
    g_free(self->suspect);
    g_free(self);
}

/* The strings under KEY in each item of LIST; with KEY NULL, the items themselves. */
static GStrv
dup_column(const json_t *list, const char *key)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const char *text = key != NULL ? fl_json_get_string(item, key) : json_string_value(item);

        if (text != NULL)
            g_strv_builder_add(builder, text);
    }
    return g_strv_builder_end(builder);
}

/* The first item of LIST whose KEY is TEXT, or NULL. */
static const json_t *
find_item(const json_t *list, const char *key, const char *text)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (g_strcmp0(fl_json_get_string(json_array_get(list, i), key), text) == 0)
            return json_array_get(list, i);
    return NULL;
}

static gboolean
read_cause(FlSubject *self, FlBackend *backend, const json_t *cause, GError **error)
{
    g_autofree char *list_path =
        g_strdup_printf("/causes/%s/fingerprints", fl_json_get_string(cause, "id"));
    g_autofree char *failure_path =
        g_strdup_printf("/failures/%" G_GINT64_FORMAT, fl_json_get_integer(cause, "failure"));
    g_autoptr(json_t) fingerprints = fl_backend_get_items(backend, list_path, NULL, error);
    g_autoptr(json_t) failure =
        fingerprints ? fl_backend_get(backend, failure_path, NULL, error) : NULL;

    if (failure == NULL)
        return FALSE;
    self->id = g_strdup(fl_json_get_string(cause, "id"));
    self->title = g_strdup(fl_json_get_string(cause, "title"));
    self->fingerprints = dup_column(fingerprints, "fingerprint");
    self->tests = dup_column(json_object_get(cause, "tests"), "name");
    self->in_build = fl_json_get_string(failure, "test") == NULL;
    if (fl_json_get_boolean(cause, "flaky"))
        self->rate = json_number_value(json_object_get(cause, "rate"));
    return TRUE;
}

/* That of the top suspect, else the first whose range has commits, else the base one. */
static const char *
choose_repo(const json_t *incident, const json_t *repos)
{
    const json_t *ranges = json_object_get(incident, "ranges");
    const json_t *suspect = json_array_get(json_object_get(incident, "suspects"), 0);

    if (suspect != NULL)
        return fl_json_get_string(suspect, "repo");
    for (size_t i = 0; i < json_array_size(ranges); i++)
        if (fl_json_get_integer(json_array_get(ranges, i), "commit_count") > 0)
            return fl_json_get_string(json_array_get(ranges, i), "repo");
    return fl_json_get_string(json_array_get(repos, 0), "name")
               ?: fl_json_get_string(json_array_get(ranges, 0), "repo");
}

static gboolean
open_repo(FlSubject *self, FlStore *store, const json_t *repos, const json_t *incident,
          const char *wanted, GCancellable *cancellable, GError **error)
{
    g_autofree char *mirrors = fl_dup_mirrors_folder(store);
    gboolean is_name = wanted != NULL && find_item(repos, "name", wanted) != NULL;
    const char *location =
        wanted != NULL && !is_name ? fl_split_repo_option(wanted, &self->repo_name) : NULL;

    if (self->repo_name == NULL)
        self->repo_name = g_strdup(is_name ? wanted : choose_repo(incident, repos) ?: "");
    if (location != NULL) {
        self->repo = fl_repo_open(location, NULL, cancellable, error);
        return self->repo != NULL;
    }
    location = fl_json_get_string(find_item(repos, "name", self->repo_name), "location");
    if (location == NULL)
        return fl_fail(error, FL_ERROR_NOT_FOUND,
                       "the project has no repository for this cause; give one with --repo PATH");
    self->repo = fl_repo_open(location, mirrors, cancellable, error);
    return self->repo != NULL;
}

typedef struct {
    GHashTable *inside;
    GHashTable *edge;
} Bounds;

static gboolean
note_edge(const FlCommit *commit, gpointer data, GError **error)
{
    const Bounds *bounds = data;

    if (!g_hash_table_contains(bounds->inside, commit->hash))
        return TRUE;
    for (char **parent = commit->parents; *parent != NULL; parent++)
        if (!g_hash_table_contains(bounds->inside, *parent))
            g_hash_table_add(bounds->edge, g_strdup(*parent));
    return TRUE;
}

/* A range from several configurations is tighter than any GOOD..BAD, so the search is bounded by
 * its commits themselves: every parent of theirs outside it is good. */
static gboolean
bound_by(FlSubject *self, const char *good, GError **error)
{
    g_autoptr(GHashTable) inside = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) edge = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree gpointer *goods = NULL;

    for (char **tip = self->tips; *tip != NULL; tip++)
        g_hash_table_add(inside, *tip);
    if (!fl_repo_foreach_commit(self->repo, (const char *const *)self->tips,
                                (const char *[]){good, NULL}, note_edge, &(Bounds){inside, edge},
                                error))
        return FALSE;
    goods = g_hash_table_get_keys_as_array(edge, NULL);
    self->goods = g_strdupv((GStrv)goods);
    return TRUE;
}

/* GOOD and BAD may be any names. */
static gboolean
bound_between(FlSubject *self, const char *good, const char *bad, GError **error)
{
    self->goods = g_new0(char *, 2);
    self->tips = g_new0(char *, 2);
    self->goods[0] = fl_repo_dup_hash(self->repo, good, error);
    self->tips[0] = self->goods[0] != NULL ? fl_repo_dup_hash(self->repo, bad, error) : NULL;
    return self->tips[0] != NULL;
}

static gboolean
bound_by_range(FlSubject *self, const json_t *range, GError **error)
{
    const json_t *commits = json_object_get(range, "commits");
    const char *good = fl_json_get_string(range, "good"), *bad = fl_json_get_string(range, "bad");
    const char *problem = fl_json_get_string(range, "problem");
    g_autofree char *newest = NULL;

    if (good == NULL || bad == NULL)
        return fl_fail(error, FL_ERROR_NOT_FOUND,
                       "the cause has no good revision in this repository; give --range GOOD..BAD");
    if (problem != NULL ||
        (gint64)json_array_size(commits) < fl_json_get_integer(range, "commit_count"))
        return bound_between(self, good, bad, error);
    if (json_array_size(commits) == 0)
        return fl_fail(error, FL_ERROR_NOT_FOUND,
                       "this repository did not change when the cause appeared; "
                       "to search anyway, give --range GOOD..BAD");
    self->tips = dup_column(commits, NULL);
    newest = fl_repo_dup_hash(self->repo, self->tips[0], error); /* a clone may be behind */
    return newest != NULL && bound_by(self, good, error);
}

static gboolean
bound_as_typed(FlSubject *self, const char *range, GError **error)
{
    g_auto(GStrv) ends = fl_repo_split_range(range, error);
    g_autoptr(GPtrArray) commits = NULL;

    if (ends == NULL || !bound_between(self, ends[0], ends[1], error))
        return FALSE;
    commits = fl_repo_list_halving(self->repo, (const char *const *)self->tips,
                                   (const char *const *)self->goods, error);
    return commits != NULL &&
           (commits->len > 0 ||
            fl_fail(error, FL_ERROR_INVALID,
                    "the range '%s' holds no commit; give the good revision first", range));
}

FlSubject *
fl_subject_load(FlBackend *backend, const json_t *cause, const char *repo, const char *range,
                GCancellable *cancellable, GError **error)
{
    g_autoptr(FlSubject) self = g_new0(FlSubject, 1);
    FlStore *store = backend->store;
    const json_t *incident = json_array_get(json_object_get(cause, "incidents"), 0);
    g_autoptr(json_t) repos = NULL;
    gboolean bounded = FALSE;

    if (!read_cause(self, backend, cause, error))
        return NULL;
    repos = fl_store_dup_repos(store,
                               fl_store_find_project(store, fl_json_get_string(cause, "project")));
    if (!fl_store_check(store, error) ||
        !open_repo(self, store, repos, incident, repo, cancellable, error))
        return NULL;
    self->suspect = g_strdup(fl_json_get_string(
        find_item(json_object_get(incident, "suspects"), "repo", self->repo_name), "commit"));
    bounded = range != NULL ? bound_as_typed(self, range, error)
                            : bound_by_range(self,
                                             find_item(json_object_get(incident, "ranges"), "repo",
                                                       self->repo_name),
                                             error);
    return bounded ? g_steal_pointer(&self) : NULL;
}

gboolean
fl_subject_record(const FlSubject *self, FlStore *store, const char *commit, GError **error)
{
    g_autofree char *path = g_strdup_printf("/causes/%s/verdicts", self->id);
    g_autoptr(json_t) body =
        json_pack("{ss ss ss}", "kind", "culprit", "repo", self->repo_name, "commit", commit);
    g_autoptr(json_t) verdict = fl_api_post(store, path, body, "faultline bisect", error);

    if (verdict == NULL)
        g_prefix_error(error, "the culprit is %s, but it could not be recorded: ", commit);
    return verdict != NULL;
}
