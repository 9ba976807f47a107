/* What owners are found by in a repository, as its HEAD last had it: CODEOWNERS, and the paths. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"

/* The commit that they are of, or NULL. */
char *fl_store_dup_tree(FlStore *store, gint64 repo);
/* Whether that is no longer a stored tip of the branch that HEAD stands for. */
gboolean fl_store_is_tree_behind(FlStore *store, gint64 repo);
/* FILES is an array of {place, blob, text}. */
void fl_store_set_tree(FlStore *store, gint64 repo, const char *hash, const json_t *files);

/* Whether any repository of the project has a CODEOWNERS. */
gboolean fl_store_has_codeowners(FlStore *store, gint64 project);

gboolean fl_store_has_files(FlStore *store, gint64 repo);
/* A set of paths. */
GHashTable *fl_store_dup_files(FlStore *store, gint64 repo);
void fl_store_set_file(FlStore *store, gint64 repo, const char *path, gboolean present);
