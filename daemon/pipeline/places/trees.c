#include "daemon/pipeline/places/trees.h"

#include "classifiers/owners/teams.h"
#include "collectors/git/tree.h"
#include "schema/facts/trees.h"
#include "schema/read/owners.h"

static gboolean
needs_files(const FlEdition *edition)
{
    g_autoptr(json_t) teams = fl_read_teams(edition->store);

    return fl_teams_have(teams, "paths") ||
           fl_store_has_codeowners(edition->store, edition->project);
}

static void
redact(FlRedactor *redactor, json_t *files)
{
    for (gsize i = 0; i < json_array_size(files); i++) {
        json_t *file = json_array_get(files, i);
        g_autofree char *text = fl_redactor_dup_string(redactor, fl_json_get_string(file, "text"));

        json_object_set_new(file, "text", json_pack("s?", text));
    }
}

/* Leaves in STORED the paths that are gone, and lends those of PATHS that are new. */
static GPtrArray *
compare_files(GHashTable *stored, const GPtrArray *paths)
{
    GPtrArray *fresh = g_ptr_array_new();

    for (guint i = 0; paths != NULL && i < paths->len; i++) {
        if (!g_hash_table_remove(stored, paths->pdata[i]) &&
            g_utf8_validate(paths->pdata[i], -1, NULL))
            g_ptr_array_add(fresh, paths->pdata[i]);
    }
    return fresh;
}

/* PATHS is NULL if they are not needed. */
static gboolean
store_tree(FlEdition *edition, gint64 repo, const char *head, const json_t *codeowners,
           const GPtrArray *paths, GError **error)
{
    FlStore *store = edition->store;
    g_autoptr(GHashTable) gone = fl_store_dup_files(store, repo);
    g_autoptr(GPtrArray) fresh = compare_files(gone, paths);
    GHashTableIter iter;
    gpointer path = NULL;

    fl_store_begin(store);
    fl_store_set_tree(store, repo, head, codeowners);
    for (g_hash_table_iter_init(&iter, gone); g_hash_table_iter_next(&iter, &path, NULL);)
        fl_store_set_file(store, repo, path, FALSE);
    for (guint i = 0; i < fresh->len; i++)
        fl_store_set_file(store, repo, fresh->pdata[i], TRUE);
    return fl_edition_commit(edition, error);
}

/* An empty repository has no HEAD, and a clone without trees no files: neither is broken. */
static gboolean
look_at_tree(FlEdition *edition, FlProjectRepo *repo, GError **error)
{
    FlRepo *git = fl_repos_open(edition->repos, repo);
    g_autofree char *head = git != NULL ? fl_repo_dup_hash(git, "HEAD", NULL) : NULL;
    g_autofree char *stored = fl_store_dup_tree(edition->store, repo->id);
    gboolean listed = needs_files(edition);

    if (head == NULL ||
        (g_strcmp0(head, stored) == 0 && (!listed || fl_store_has_files(edition->store, repo->id))))
        return TRUE;

    g_autoptr(json_t) codeowners = fl_repo_read_codeowners(git, head, NULL);

    listed |= json_array_size(codeowners) > 0;

    g_autoptr(GPtrArray) paths = listed ? fl_repo_list_files(git, head, NULL) : NULL;

    if (codeowners == NULL || (listed && paths == NULL))
        return TRUE;

    FlRedactor *redactor = fl_repos_get_redactor(edition->repos, error);

    if (redactor == NULL)
        return FALSE;
    redact(redactor, codeowners);
    return store_tree(edition, repo->id, head, codeowners, paths, error);
}

/* A rebuild leaves it to the live edition: these are facts, and no conclusion rests on them. */
gboolean
fl_look_at_trees(FlEdition *edition, GError **error)
{
    for (guint i = 0; edition->live && i < edition->repos->all->len; i++) {
        if (!look_at_tree(edition, edition->repos->all->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

gboolean
fl_has_head_moved(FlEdition *edition)
{
    const FlProjectRepo *base = fl_repos_find(edition->repos, "");

    return base != NULL && fl_store_is_tree_behind(edition->store, base->id);
}
