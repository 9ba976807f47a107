#include "daemon/pipeline/patches.h"

#include "schema/decisions/events.h"
#include "schema/facts/commits.h"
#include "schema/read/owners.h"

gboolean
fl_patches_fetch(FlRepos *repos, FlProjectRepo *repo, const char *const *hashes)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    g_autoptr(GError) error = NULL;

    for (; *hashes != NULL; hashes++) {
        if (!fl_store_has_patch(repos->store, repo->id, *hashes))
            g_ptr_array_add(missing, (gpointer)*hashes);
    }
    if (missing->len == 0)
        return TRUE;
    g_ptr_array_add(missing, NULL);

    FlRepo *git = fl_repos_open(repos, repo);
    g_autoptr(GPtrArray) patches =
        git != NULL ? fl_repo_read_patches(git, (const char *const *)missing->pdata, &error) : NULL;
    FlRedactor *redactor = patches != NULL ? fl_repos_get_redactor(repos, &error) : NULL;

    if (error != NULL)
        fl_repos_note_failure(repos, repo, error);
    if (redactor == NULL)
        return FALSE;
    for (guint i = 0; i < patches->len; i++)
        fl_redact_patch(redactor, g_ptr_array_index(patches, i));
    fl_store_begin(repos->store);
    for (guint i = 0; i < patches->len; i++)
        fl_store_add_patch(repos->store, repo->id, g_ptr_array_index(patches, i));
    return fl_store_commit(repos->store, NULL);
}

gboolean
fl_patches_fetch_culprits(FlRepos *repos, GError **error)
{
    g_autoptr(json_t) culprits = fl_read_culprits_without_patch(repos->store);

    for (gsize i = 0; i < json_array_size(culprits); i++) {
        const json_t *culprit = json_array_get(culprits, i);
        const char *hashes[] = {fl_json_get_string(culprit, "hash"), NULL};
        FlProjectRepo *repo = fl_repos_find(repos, fl_json_get_string(culprit, "repo"));

        if (repo == NULL || !fl_patches_fetch(repos, repo, hashes) ||
            !fl_store_has_listeners(repos->store))
            continue;
        /* The cause may now have an owner who has not heard of it. */
        fl_store_begin(repos->store);
        fl_store_add_echo(repos->store, fl_json_get_string(culprit, "cause"));
        if (!fl_store_commit(repos->store, error))
            return FALSE;
    }
    return fl_store_check(repos->store, error);
}
