#include "daemon/cli/suspects.h"

#include <math.h>

#include "collectors/git/repo.h"
#include "collectors/redact-records.h"
#include "schema/records/error.h"
#include "schema/records/links.h"

/* How many of the leading merges are looked into, and how many commits of each are shown. */
#define SHOWN 3

typedef struct {
    const FlRepo *repo;
    const FlClues *clues;
    const char *web;
    FlRedactor *redactor;
} Search;

static json_t *
suspect_to_json(const Search *search, const FlSuspect *suspect, const FlCommit *commit)
{
    g_autofree char *url =
        fl_link_dup_commit(fl_link_guess_forge(search->web), search->web, commit->hash);
    json_t *reasons = json_array();

    for (char **reason = suspect->reasons; *reason != NULL; reason++)
        json_array_append_new(reasons, json_string(*reason));
    return json_pack("{ss ss ss ss sf so sb ss? s[]}", "repo", "", "commit", commit->hash,
                     "subject", commit->subject, "author", commit->author, "score",
                     round(suspect->score * 1000) / 1000, "reasons", reasons, "clear",
                     suspect->clear, "url", url, "commits");
}

static const FlCommit *
find_commit(GPtrArray *commits, const char *hash)
{
    for (guint i = 0; i < commits->len; i++)
        if (strcmp(((FlCommit *)commits->pdata[i])->hash, hash) == 0)
            return commits->pdata[i];
    g_assert_not_reached();
}

static json_t *
rank(const Search *search, GPtrArray *commits, guint most, GError **error)
{
    g_autofree const char **hashes = g_new0(const char *, commits->len + 1);
    g_autoptr(GPtrArray) patches = NULL;
    g_autoptr(GPtrArray) suspects = NULL;
    json_t *list = NULL;

    for (guint i = 0; i < commits->len; i++)
        hashes[i] = ((FlCommit *)commits->pdata[i])->hash;
    patches = fl_repo_read_patches(search->repo, hashes, error);
    if (patches == NULL)
        return NULL;
    for (guint i = 0; i < commits->len; i++)
        fl_redact_commit(search->redactor, commits->pdata[i]);
    for (guint i = 0; i < patches->len; i++)
        fl_redact_patch(search->redactor, patches->pdata[i]);
    suspects = fl_suspects_rank(search->clues, patches);
    list = json_array();
    for (guint i = 0; i < MIN(suspects->len, most); i++) {
        const FlSuspect *suspect = suspects->pdata[i];

        json_array_append_new(
            list, suspect_to_json(search, suspect, find_commit(commits, suspect->patch->hash)));
    }
    return list;
}

/* A merge that cannot be looked into is still a suspect, so a failure here is no error. */
static void
look_into(const Search *search, const FlCommit *merge, json_t *suspect)
{
    g_autofree char *range = g_strdup_printf("%s..%s", merge->parents[0], merge->parents[1]);
    g_autoptr(GPtrArray) commits =
        fl_repo_list_range(search->repo, range, FALSE, FL_SUSPECTS_LIMIT, NULL);
    json_t *inner = commits != NULL ? rank(search, commits, SHOWN, NULL) : NULL;

    if (inner != NULL)
        json_object_set_new(suspect, "commits", inner);
}

static GPtrArray *
list_candidates(const FlRepo *repo, const char *range, GError **error)
{
    g_autoptr(GPtrArray) commits = fl_repo_list_range(repo, range, TRUE, FL_SUSPECTS_LIMIT, error);

    if (commits != NULL && commits->len == 0) {
        fl_fail(error, FL_ERROR_INVALID,
                "the range '%s' holds no commit; give the good revision first", range);
        return NULL;
    }
    return g_steal_pointer(&commits);
}

json_t *
fl_suspects_of_range(const char *path, const char *range, FlRedactor *redactor,
                     const FlClues *clues, GError **error)
{
    g_autoptr(FlRepo) repo = fl_repo_open(path, NULL, NULL, error);
    g_autoptr(GPtrArray) commits = repo != NULL ? list_candidates(repo, range, error) : NULL;

    if (commits == NULL)
        return NULL;
    g_autofree char *web = fl_repo_dup_web(repo);
    const Search search = {repo, clues, web, redactor};
    json_t *list = rank(&search, commits, G_MAXUINT, error);

    for (size_t i = 0; i < MIN(json_array_size(list), SHOWN); i++) {
        json_t *suspect = json_array_get(list, i);
        const FlCommit *commit =
            find_commit(commits, json_string_value(json_object_get(suspect, "commit")));

        if (g_strv_length(commit->parents) > 1)
            look_into(&search, commit, suspect);
    }
    return list;
}
