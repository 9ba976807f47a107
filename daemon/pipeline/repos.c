#include "daemon/pipeline/repos.h"

#include <string.h>

#include "daemon/intake/mirrors.h"
#include "schema/facts/commits.h"
#include "schema/facts/projects.h"
#include "schema/facts/trackers.h"

#define COMMITS_PER_TRANSACTION 5000

static void
free_repo(gpointer data)
{
    FlProjectRepo *repo = data;

    g_free(repo->name);
    g_free(repo->location);
    g_free(repo->web);
    g_free(repo->problem);
    g_clear_pointer(&repo->git, fl_repo_free);
    g_clear_pointer(&repo->graph, fl_graph_free);
    g_free(repo);
}

FlRepos *
fl_repos_new(FlStore *store, gint64 project, GCancellable *cancellable)
{
    FlRepos *self = g_new0(FlRepos, 1);
    g_autoptr(json_t) settings = fl_store_dup_project(store, project);

    self->store = store;
    self->project = project;
    self->cancellable = cancellable;
    self->project_name = g_strdup(fl_json_get_string(settings, "name") ?: "");
    self->all = g_ptr_array_new_with_free_func(free_repo);
    return self;
}

void
fl_repos_free(FlRepos *self)
{
    g_ptr_array_unref(self->all);
    g_clear_pointer(&self->redactor, fl_redactor_free);
    g_free(self->project_name);
    g_free(self);
}

/* The entry of OLD for the same repository in the same place, with its graph; else a new one. */
static FlProjectRepo *
take_repo(GPtrArray *old, const json_t *row)
{
    for (guint i = 0; i < old->len; i++) {
        const FlProjectRepo *repo = g_ptr_array_index(old, i);

        if (repo->id == fl_json_get_integer(row, "id") &&
            g_strcmp0(repo->location, fl_json_get_string(row, "location")) == 0)
            return g_ptr_array_steal_index(old, i);
    }

    FlProjectRepo *repo = g_new0(FlProjectRepo, 1);

    repo->id = fl_json_get_integer(row, "id");
    repo->name = g_strdup(fl_json_get_string(row, "name"));
    repo->location = g_strdup(fl_json_get_string(row, "location"));
    return repo;
}

void
fl_repos_reload(FlRepos *self, gboolean retry)
{
    g_autoptr(json_t) rows = fl_store_dup_repos(self->store, self->project);
    g_autoptr(GPtrArray) old = self->all;

    g_clear_pointer(&self->redactor, fl_redactor_free);
    self->all = g_ptr_array_new_with_free_func(free_repo);
    for (gsize i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        FlProjectRepo *repo = take_repo(old, row);

        g_free(repo->web);
        repo->web = g_strdup(fl_json_get_string(row, "web_url"));
        repo->forge = fl_store_get_forge(self->store, self->project, repo->web);
        repo->configured = fl_json_get_boolean(row, "configured");
        repo->graph_current = FALSE; /* another edition may have stored commits */
        if (retry) {
            repo->plain = FALSE;
            g_clear_pointer(&repo->problem, g_free);
            g_clear_pointer(&repo->git, fl_repo_free);
        }
        g_ptr_array_add(self->all, repo);
    }
}

FlProjectRepo *
fl_repos_find(FlRepos *self, const char *name)
{
    g_autofree char *last = g_path_get_basename(name);
    FlProjectRepo *nearest = NULL;

    for (guint i = 0; i < self->all->len; i++) {
        FlProjectRepo *repo = g_ptr_array_index(self->all, i);

        if (*name == '\0' ? repo->configured : g_ascii_strcasecmp(repo->name, name) == 0)
            return repo;
        if (repo->configured && g_ascii_strcasecmp(repo->name, last) == 0)
            nearest = repo;
    }
    return nearest;
}

FlProjectRepo *
fl_repos_find_submodule(FlRepos *self, FlProjectRepo *parent, const char *path)
{
    FlProjectRepo *repo = fl_repos_find(self, path);

    if (repo != NULL || parent->git == NULL)
        return repo;

    FlRepo *git = fl_repo_open_submodule(parent->git, path, NULL);

    if (git == NULL)
        return NULL;
    repo = g_new0(FlProjectRepo, 1);
    repo->git = git;
    repo->name = g_strdup(path);
    repo->location = g_strdup(fl_repo_get_path(git));
    repo->web = fl_repo_dup_web(git);
    repo->forge = fl_store_get_forge(self->store, self->project, repo->web);
    repo->id = fl_store_add_submodule(self->store, self->project, path, repo->location, repo->web);
    g_ptr_array_add(self->all, repo);
    return repo;
}

void
fl_repos_note_failure(FlRepos *self, FlProjectRepo *repo, const GError *error)
{
    g_free(repo->problem);
    repo->problem = g_strdup(error->message);
    if (g_cancellable_is_cancelled(self->cancellable))
        return;
    g_message("%s: repository %s: %s", self->project_name, repo->name, error->message);
    fl_store_set_repo_problem(self->store, repo->id, error->message);
}

FlRepo *
fl_repos_open(FlRepos *self, FlProjectRepo *repo)
{
    if (repo->problem != NULL || repo->git != NULL)
        return repo->problem == NULL ? repo->git : NULL;

    g_autofree char *mirrors = fl_dup_mirrors_folder(self->store);
    g_autoptr(GError) error = NULL;

    repo->git = fl_repo_open(repo->location, mirrors, self->cancellable, &error);
    if (repo->git == NULL) {
        fl_repos_note_failure(self, repo, error);
        return NULL;
    }
    if (repo->web == NULL)
        repo->web = fl_repo_dup_web(repo->git);
    if (repo->web == NULL && repo == fl_repos_find(self, ""))
        repo->web = fl_store_dup_tracker_url(self->store, self->project);
    repo->forge = fl_store_get_forge(self->store, self->project, repo->web);
    fl_store_set_repo_web(self->store, repo->id, repo->web);
    /* A mirror's problem is that of its last fetch. */
    if (!fl_repo_is_url(repo->location))
        fl_store_set_repo_problem(self->store, repo->id, NULL);
    return repo->git;
}

FlRedactor *
fl_repos_get_redactor(FlRepos *self, GError **error)
{
    if (self->redactor == NULL) {
        g_autoptr(json_t) settings = fl_store_dup_project(self->store, self->project);

        self->redactor = fl_redactor_new(fl_json_get(settings, "redact_patterns"), error);
    }
    return self->redactor;
}

static gboolean
keep_commit(const FlCommit *commit, gpointer commits, GError **error)
{
    FlCommit copy = {g_strdup(commit->hash),   g_strdupv(commit->parents),
                     commit->shallow,          commit->time,
                     g_strdup(commit->author), g_strdup(commit->email),
                     g_strdup(commit->subject)};

    g_ptr_array_add(commits, g_memdup2(&copy, sizeof copy));
    return TRUE;
}

int
fl_repos_import(FlRepos *self, FlProjectRepo *repo, const char *const *tips, gboolean whole)
{
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func((GDestroyNotify)fl_commit_free);
    g_auto(GStrv) known = whole ? NULL : fl_store_dup_recent_commits(self->store, repo->id);
    g_autoptr(GError) error = NULL;
    FlRepo *git = fl_repos_open(self, repo);
    int added = 0;

    if (git == NULL)
        return -1;
    repo->graph_current = FALSE;
    repo->plain = FALSE;
    fl_repo_foreach_commit(git, tips, (const char *const *)known, keep_commit, commits, &error);
    for (guint i = 0; error == NULL && i < commits->len && fl_repos_get_redactor(self, &error); i++)
        fl_redact_commit(self->redactor, g_ptr_array_index(commits, i));
    for (guint left = commits->len; error == NULL && left > 0;) {
        fl_store_begin(self->store);
        for (guint i = 0; i < COMMITS_PER_TRANSACTION && left > 0; i++)
            added += fl_store_add_commit(self->store, repo->id, g_ptr_array_index(commits, --left));
        fl_store_commit(self->store, &error);
    }
    if (error == NULL)
        return added;
    fl_repos_note_failure(self, repo, error);
    return -1;
}

static void
add_to_graph(const FlCommit *commit, gpointer graph)
{
    fl_graph_add(graph, commit);
}

FlGraph *
fl_repos_get_graph(FlRepos *self, FlProjectRepo *repo)
{
    if (repo->graph == NULL)
        repo->graph = fl_graph_new();
    if (!repo->graph_current)
        fl_store_foreach_commit(self->store, repo->id, &repo->graph_row, add_to_graph, repo->graph);
    repo->graph_current = TRUE;
    return repo->graph;
}
