/* What an incident's ranges lack: links, suspects, and commits where there is no repository. */
#include <string.h>

#include "classifiers/builds/revisions.h"
#include "classifiers/suspects/suspects.h"
#include "daemon/pipeline/stages.h"
#include "schema/builds.h"
#include "schema/causes.h"
#include "schema/commits.h"
#include "schema/findings.h"
#include "schema/logs.h"
#include "schema/records/links.h"
#include "schema/tracks.h"

#define SUSPECTS_KEPT 10

/* A range with no good revision is ranked only while the history is this short. */
#define OPEN_RANGE_LIMIT 50

/* The update steps of at most this many builds are read for one range. */
#define UPDATES_READ 50

typedef struct {
    GPtrArray *patches; /* of FlPatch */
    json_t *commits;    /* beside them: {repo, commit, subject, author, url, pull_request} */
} Candidates;

static void
add_links(FlProject *project, json_t *ranges, const char *older, const char *newer)
{
    for (gsize i = 0; i < json_array_size(ranges); i++) {
        json_t *range = json_array_get(ranges, i);
        const FlProjectRepo *repo =
            fl_repos_find(project->repos, fl_json_get_string(range, "repo") ?: "");
        const char *from = fl_json_get_string(range, older);
        const char *to = fl_json_get_string(range, newer);
        g_autofree char *url = repo != NULL && from != NULL && to != NULL
                                   ? fl_link_dup_compare(repo->web, from, to)
                                   : NULL;

        json_object_set_new(range, "url", json_pack("s?", url));
    }
}

/* Takes PATCH over. */
static void
add_candidate(Candidates *candidates, const char *repo, const char *web, FlPatch *patch,
              const char *subject, const char *author)
{
    g_autofree char *url = fl_link_dup_commit(web, patch->hash);
    guint request = fl_link_find_request(subject);

    json_array_append_new(candidates->commits,
                          json_pack("{ss ss ss ss ss? so?}", "repo", repo, "commit", patch->hash,
                                    "subject", subject, "author", author, "url", url,
                                    "pull_request", request != 0 ? json_integer(request) : NULL));
    g_ptr_array_add(candidates->patches, patch);
}

static gboolean
is_built_from(const FlBuild *build, const char *repo, const char *hash)
{
    for (guint i = 0; i < build->revisions->len; i++) {
        const FlBuildRevision *revision = g_ptr_array_index(build->revisions, i);

        if (strcmp(revision->repo, repo) == 0 && g_strcmp0(revision->hash, hash) == 0)
            return TRUE;
    }
    return FALSE;
}

static void
add_updates(FlProject *project, gint64 build, json_t *range, Candidates *candidates)
{
    g_autoptr(GPtrArray) notes = fl_store_list_notes(project->store, build);
    g_autoptr(GPtrArray) updates = fl_updates_find(notes);
    const char *repo = fl_json_get_string(range, "repo");
    json_t *reported = json_object_get(range, "reported");

    for (guint i = 0; i < updates->len; i++) {
        const FlUpdate *update = g_ptr_array_index(updates, i);
        const FlCommit *commit = update->commit;
        const FlPatch *patch = update->patch;
        const char *name = *update->repo != '\0' ? update->repo : project->repos->project_name;

        if (g_ascii_strcasecmp(name, repo) != 0 || json_object_get(reported, commit->hash) != NULL)
            continue;

        FlPatch copy = {g_strdup(commit->hash), g_strdup(patch->message), g_strdupv(patch->paths),
                        g_strdup("")};

        add_candidate(candidates, repo, NULL, g_memdup2(&copy, sizeof copy), commit->subject ?: "",
                      commit->author ?: "");
        json_array_append_new(json_object_get(range, "commits"), json_string(commit->hash));
        json_object_set_new(
            reported, commit->hash,
            json_pack("{ss? ss?}", "subject", commit->subject, "author", commit->author));
    }
}

/* Without the repository, lists what the update steps pulled between the range's two ends, in the
 * configuration that failed first. */
static void
list_reported_commits(FlProject *project, const json_t *incident, json_t *range,
                      Candidates *candidates)
{
    gint64 first_bad = fl_json_get_integer(json_object_get(incident, "first_bad"), "id");
    gint64 last_good = fl_json_get_integer(json_object_get(incident, "last_good"), "id");
    g_autoptr(GArray) ids = fl_store_list_build_configurations(project->store, first_bad);

    if (ids->len == 0 || fl_json_get(range, "good") == NULL)
        return;

    GPtrArray *builds =
        fl_project_get_configuration(project, g_array_index(ids, gint64, 0))->builds;
    guint read = 0;

    json_object_set_new(range, "reported", json_object());
    for (guint i = builds->len; i-- > 0 && read < UPDATES_READ;) {
        const FlBuild *build = g_ptr_array_index(builds, i);

        if (read == 0 && build->id != first_bad)
            continue;
        if (build->id == last_good || is_built_from(build, fl_json_get_string(range, "repo"),
                                                    fl_json_get_string(range, "good")))
            break;
        add_updates(project, build->id, range, candidates);
        read++;
    }

    gsize count = json_array_size(json_object_get(range, "commits"));

    if (count == 0)
        return;
    json_object_set_new(range, "commit_count", json_integer((json_int_t)count));
    json_object_set_new(
        range, "problem",
        json_string("no repository is configured, so these are the commits that the "
                    "update step reported, and some may be missing"));
}

/* Has git read the patches of COMMITS that are not stored yet. */
static gboolean
fetch_patches(FlProject *project, FlProjectRepo *repo, const json_t *commits)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    g_autoptr(GError) error = NULL;

    for (gsize i = 0; i < json_array_size(commits); i++) {
        const char *hash = json_string_value(json_array_get(commits, i));

        if (!fl_store_has_patch(project->store, repo->id, hash))
            g_ptr_array_add(missing, (gpointer)hash);
    }
    if (missing->len == 0)
        return TRUE;
    g_ptr_array_add(missing, NULL);

    FlRepo *git = fl_repos_open(project->repos, repo);
    g_autoptr(GPtrArray) patches =
        git != NULL ? fl_repo_read_patches(git, (const char *const *)missing->pdata, &error) : NULL;
    FlRedactor *redactor = patches != NULL ? fl_repos_get_redactor(project->repos, &error) : NULL;

    if (error != NULL)
        fl_repos_note_failure(project->repos, repo, error);
    if (redactor == NULL)
        return FALSE;
    for (guint i = 0; i < patches->len; i++)
        fl_redact_patch(redactor, g_ptr_array_index(patches, i));
    fl_store_begin(project->store);
    for (guint i = 0; i < patches->len; i++)
        fl_store_add_patch(project->store, repo->id, g_ptr_array_index(patches, i));
    return fl_store_commit(project->store, NULL);
}

/* FALSE if a repository could not be read. */
static gboolean
add_commits(FlProject *project, const json_t *range, Candidates *candidates)
{
    FlProjectRepo *repo = fl_repos_find(project->repos, fl_json_get_string(range, "repo") ?: "");
    const json_t *commits = json_object_get(range, "commits");

    if (repo == NULL)
        return TRUE;
    if (!fetch_patches(project, repo, commits))
        return FALSE;
    for (gsize i = 0; i < json_array_size(commits); i++) {
        const char *hash = json_string_value(json_array_get(commits, i));
        g_autoptr(json_t) commit = fl_store_dup_commit(project->store, repo->id, hash);
        FlPatch *patch = commit != NULL ? fl_store_dup_patch(project->store, repo->id, hash) : NULL;

        if (patch != NULL)
            add_candidate(candidates, repo->name, repo->web, patch,
                          fl_json_get_string(commit, "subject"),
                          fl_json_get_string(commit, "author"));
    }
    return TRUE;
}

static gboolean
is_open(const json_t *incident)
{
    const json_t *ranges = json_object_get(incident, "ranges");

    for (gsize i = 0; i < json_array_size(ranges); i++) {
        if (fl_json_get_boolean(json_array_get(ranges, i), "open"))
            return TRUE;
    }
    return FALSE;
}

static void
rank(FlProject *project, const json_t *clue, const Candidates *candidates, json_t *incident)
{
    g_autoptr(GPtrArray) findings =
        fl_store_list_finding(project->store, fl_json_get_integer(clue, "failure"),
                              (guint)fl_json_get_integer(clue, "ordinal"));
    g_autoptr(GBytes) log =
        fl_store_dup_failure_log(project->store, fl_json_get_integer(clue, "failure"));
    g_autofree char *text = log != NULL ? fl_log_dup_readable(log) : NULL;
    FlClues clues = {findings, text, (const char *[]){fl_json_get_string(clue, "test"), NULL}};
    g_autoptr(GPtrArray) ranked = fl_suspects_rank(&clues, candidates->patches);
    /* A changed setting is named ahead of any commit, and an open range may not hold the culprit.
     */
    gboolean by_commit =
        g_strcmp0(fl_json_get_string(incident, "origin"), "commit") == 0 && !is_open(incident);

    for (guint i = 0; i < MIN(ranked->len, SUSPECTS_KEPT); i++) {
        const FlSuspect *suspect = g_ptr_array_index(ranked, i);
        json_t *item = json_array_get(candidates->commits, suspect->index);
        json_t *reasons = json_array();

        for (guint j = 0; suspect->reasons != NULL && suspect->reasons[j] != NULL; j++)
            json_array_append_new(reasons, json_string(suspect->reasons[j]));
        json_object_set_new(item, "score", json_real(suspect->score));
        json_object_set_new(item, "reasons", reasons);
        json_array_append(json_object_get(incident, "suspects"), item);
        if (suspect->clear && by_commit)
            json_object_set_new(incident, "clear_suspect", json_true());
    }
}

/* FALSE if it is worth trying again. */
static gboolean
add_suspects(FlProject *project, const json_t *clue, Candidates *candidates, json_t *incident)
{
    const json_t *ranges = json_object_get(incident, "ranges");
    gint64 count = 0;

    for (gsize i = 0; i < json_array_size(ranges); i++)
        count += (gint64)json_array_size(json_object_get(json_array_get(ranges, i), "commits"));
    if (is_open(incident) && count > OPEN_RANGE_LIMIT) {
        json_object_set_new(
            incident, "suspects_problem",
            json_string("with no good revision, any earlier commit may be the one"));
        return TRUE;
    }
    if (count > FL_SUSPECTS_LIMIT) {
        json_object_set_new(incident, "suspects_problem",
                            json_sprintf("more than %d commits are not ranked", FL_SUSPECTS_LIMIT));
        return TRUE;
    }
    for (gsize i = 0; i < json_array_size(ranges); i++) {
        if (!add_commits(project, json_array_get(ranges, i), candidates)) {
            json_object_set_new(incident, "suspects_problem",
                                json_string("the repository cannot be read"));
            return FALSE;
        }
    }
    if (candidates->patches->len > 0)
        rank(project, clue, candidates, incident);
    return TRUE;
}

char *
fl_incident_complete(FlProject *project, const char *cause, gint64 leader, json_t *incident)
{
    json_t *ranges = json_object_get(incident, "ranges");
    g_autoptr(GPtrArray) patches = g_ptr_array_new_with_free_func((GDestroyNotify)fl_patch_free);
    g_autoptr(json_t) commits = json_array();
    Candidates candidates = {patches, commits};

    add_links(project, ranges, "good", "bad");
    add_links(project, json_object_get(incident, "fix_ranges"), "bad", "good");
    for (gsize i = 0; i < json_array_size(ranges); i++) {
        json_t *range = json_array_get(ranges, i);

        if (fl_repos_find(project->repos, fl_json_get_string(range, "repo") ?: "") == NULL)
            list_reported_commits(project, incident, range, &candidates);
    }

    g_autoptr(json_t) clue =
        fl_store_dup_first_finding(project->store, leader, fl_json_get_integer(incident, "onset"));
    g_autoptr(json_t) inputs =
        json_pack("[OO?O]", ranges, clue, json_object_get(incident, "origin"));
    g_autofree char *text = json_dumps(inputs, JSON_COMPACT);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
    json_t *known = fl_store_dup_suspects(project->store, cause, digest);

    json_object_update_new(
        incident,
        known ?: json_pack("{s[] sb sn}", "suspects", "clear_suspect", FALSE, "suspects_problem"));
    if (known == NULL && !add_suspects(project, clue, &candidates, incident))
        return g_strdup("");
    return g_steal_pointer(&digest);
}
