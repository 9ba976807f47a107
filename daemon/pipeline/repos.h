/* A project's repositories: git where it can be read, the stored commits where it cannot. */
#pragma once
#include "classifiers/history/graph.h"
#include "collectors/git/repo.h"
#include "collectors/redact-records.h"
#include "schema/db/store.h"
#include "schema/records/links.h"

typedef struct {
    gint64 id;
    char *name;
    char *location;
    char *web;           /* may be NULL */
    FlForge forge;       /* what serves that */
    gboolean configured; /* else it is a submodule found in a checkout */
    char *problem;       /* why git failed; it is left alone until the next fetch */
    FlRepo *git;
    FlGraph *graph;
    gint64 graph_row; /* of the last commit in the graph */
    gboolean graph_current;
    gboolean plain; /* HEAD has no submodules; asked again after a fetch or a new commit */
} FlProjectRepo;

typedef struct {
    FlStore *store;
    gint64 project;
    GCancellable *cancellable;
    char *project_name;
    FlRedactor *redactor; /* NULL until it is needed */
    GPtrArray *all;       /* of FlProjectRepo, the base repository first */
} FlRepos;

FlRepos *fl_repos_new(FlStore *store, gint64 project, GCancellable *cancellable);
void fl_repos_free(FlRepos *self);

/* Reads the list again. With RETRY, those that failed get another chance. */
void fl_repos_reload(FlRepos *self, gboolean retry);

/* The repository that a build calls NAME, "" being the base one; NULL if there is none. */
FlProjectRepo *fl_repos_find(FlRepos *self, const char *name);
/* The same for the submodule at PATH in PARENT, which may be found in PARENT's checkout. */
FlProjectRepo *fl_repos_find_submodule(FlRepos *self, FlProjectRepo *parent, const char *path);

/* NULL if REPO has a problem. Call these two outside any transaction. */
FlRepo *fl_repos_open(FlRepos *self, FlProjectRepo *repo);
void fl_repos_note_failure(FlRepos *self, FlProjectRepo *repo, const GError *error);

/* The project's, for what git tells. */
FlRedactor *fl_repos_get_redactor(FlRepos *self, GError **error);

/* Stores the history of TIPS; with WHOLE, also the part that is stored already. Returns how many
 * commits were new, or -1 if git failed. */
int fl_repos_import(FlRepos *self, FlProjectRepo *repo, const char *const *tips, gboolean whole);

FlGraph *fl_repos_get_graph(FlRepos *self, FlProjectRepo *repo);
