#include "daemon/pipeline/causes/suspects.h"

#include <string.h>

#include "classifiers/builds/parts.h"
#include "classifiers/history/order.h"
#include "classifiers/log/lines.h"
#include "classifiers/suspects/naming.h"
#include "classifiers/warnings/crowd.h"
#include "daemon/pipeline/builds/logs.h"
#include "daemon/pipeline/patches.h"
#include "schema/conclusions/configurations.h"
#include "schema/conclusions/findings.h"
#include "schema/conclusions/incidents.h"
#include "schema/conclusions/occurrences.h"
#include "schema/conclusions/signatures.h"
#include "schema/conclusions/warnings.h"
#include "schema/facts/commits.h"
#include "schema/facts/parts.h"
#include "schema/facts/tests.h"
#include "schema/records/links.h"

/* The update steps of at most this many builds are read for one range. */
#define UPDATES_READ 50

typedef struct {
    GPtrArray *patches; /* of FlPatch */
    GPtrArray *commits; /* beside them, of FlSuspectCommit */
} Candidates;

static void
add_links(FlEdition *edition, GPtrArray *ranges, gboolean fix)
{
    for (guint i = 0; i < ranges->len; i++) {
        FlRange *range = ranges->pdata[i];
        const FlProjectRepo *repo = fl_repos_find(edition->repos, range->repo);

        if (repo != NULL && range->good != NULL && range->bad != NULL)
            range->url = fl_link_dup_compare(repo->forge, repo->web, fix ? range->bad : range->good,
                                             fix ? range->good : range->bad);
    }
}

/* Takes PATCH over. HOME is the repository that holds it, or NULL. */
static void
add_candidate(Candidates *candidates, const char *repo, const FlProjectRepo *home, FlPatch *patch,
              const char *subject, const char *author)
{
    FlSuspectCommit commit = {g_strdup(repo),
                              g_strdup(patch->hash),
                              g_strdup(subject),
                              g_strdup(author),
                              home != NULL ? fl_link_dup_commit(home->forge, home->web, patch->hash)
                                           : NULL,
                              fl_link_find_request(subject)};

    g_ptr_array_add(candidates->commits, g_memdup2(&commit, sizeof commit));
    g_ptr_array_add(candidates->patches, patch);
}

/* LISTED is the set of the hashes that RANGE has. */
static void
add_updates(FlEdition *edition, gint64 build, FlRange *range, GHashTable *listed,
            Candidates *candidates)
{
    g_autoptr(GPtrArray) parts = fl_parts_sort(fl_store_list_parts(edition->store, build));
    g_autoptr(GPtrArray) notes = fl_logs_list_notes(edition->store, parts);
    g_autoptr(GPtrArray) updates = fl_updates_find(notes);

    for (guint i = 0; i < updates->len; i++) {
        const FlUpdate *update = updates->pdata[i];
        const FlCommit *commit = update->commit;
        const char *name = *update->repo != '\0' ? update->repo : edition->repos->project_name;

        if (g_ascii_strcasecmp(name, range->repo) != 0 ||
            !g_hash_table_add(listed, g_strdup(commit->hash)))
            continue;

        FlPatch copy = {g_strdup(commit->hash), g_strdup(update->patch->message),
                        g_strdupv(update->patch->paths), g_strdup("")};

        add_candidate(candidates, range->repo, NULL, g_memdup2(&copy, sizeof copy),
                      commit->subject ?: "", commit->author ?: "");
        fl_range_add_commit(range, commit->hash, NULL, commit->subject, commit->author);
    }
}

/* Without the repository, lists what the update steps pulled between the range's two ends, in the
 * configuration that failed first. */
static void
list_reported_commits(FlEdition *edition, const FlIncident *incident, FlRange *range,
                      Candidates *candidates)
{
    g_autoptr(GArray) ids =
        fl_store_list_build_configurations(edition->store, incident->first_bad.id);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (ids->len == 0 || range->good == NULL)
        return;

    GPtrArray *builds =
        fl_cache_get_configuration(edition->cache, g_array_index(ids, gint64, 0))->builds;
    guint read = 0;

    for (guint i = builds->len; i-- > 0 && read < UPDATES_READ;) {
        const FlBuild *build = builds->pdata[i];
        const FlBuildRevision *revision = fl_order_get_revision(build, range->repo);

        if (read == 0 && build->id != incident->first_bad.id)
            continue;
        if (build->id == incident->last_good.id ||
            (revision != NULL && strcmp(revision->hash, range->good) == 0))
            break;
        add_updates(edition, build->id, range, listed, candidates);
        read++;
    }
    if (range->commits->len == 0)
        return;
    range->commit_count = range->commits->len;
    g_free(range->problem);
    range->problem = g_strdup("no repository is configured, so these are the commits that the "
                              "update step reported, and some may be missing");
}

/* FALSE if a repository could not be read. */
static gboolean
add_commits(FlEdition *edition, const FlRange *range, Candidates *candidates)
{
    FlProjectRepo *repo = fl_repos_find(edition->repos, range->repo);

    if (repo == NULL)
        return TRUE;

    g_autoptr(GPtrArray) hashes = g_ptr_array_new();

    for (guint i = 0; i < range->commits->len; i++)
        g_ptr_array_add(hashes, g_array_index(range->commits, FlRangeCommit, i).hash);
    g_ptr_array_add(hashes, NULL);
    if (!fl_patches_fetch(edition->repos, repo, (const char *const *)hashes->pdata))
        return FALSE;
    for (guint i = 0; i < range->commits->len; i++) {
        const char *hash = g_array_index(range->commits, FlRangeCommit, i).hash;
        g_autofree char *subject = NULL;
        g_autofree char *author = NULL;
        FlPatch *patch = fl_store_describe_commit(edition->store, repo->id, hash, &subject, &author)
                             ? fl_store_dup_patch(edition->store, repo->id, hash)
                             : NULL;

        if (patch != NULL)
            add_candidate(candidates, repo->name, repo, patch, subject, author);
    }
    return TRUE;
}

/* CLUE is the finding that the commits are held against. */
static void
rank(FlStore *store, const FlSighting *clue, const Candidates *candidates, FlIncident *incident)
{
    g_autoptr(GPtrArray) findings = fl_store_list_finding(store, clue->failure, clue->ordinal);
    g_autoptr(GBytes) log = fl_store_dup_failure_log(store, clue->failure);
    g_autofree char *text = log != NULL ? fl_log_dup_readable(log) : NULL;
    g_autofree char *test = NULL;
    g_autofree char *package = NULL;

    fl_store_describe_test(store, clue->test, &test, &package);
    fl_suspects_name(&(FlClues){findings, text, (const char *[]){test, NULL}}, candidates->patches,
                     candidates->commits, incident);
}

/* FALSE if it is worth trying again. */
static gboolean
add_suspects(FlEdition *edition, const FlSighting *clue, gboolean crowded, Candidates *candidates,
             FlIncident *incident)
{
    incident->suspects_problem = fl_suspects_dup_obstacle(incident);
    if (incident->suspects_problem == NULL && incident->ranges->len > 0 && crowded)
        incident->suspects_problem = g_strdup_printf(
            "more than %d warnings began together, so their files point to no commit",
            FL_CROWD_RANKED);
    if (incident->suspects_problem != NULL)
        return TRUE;
    for (guint i = 0; i < incident->ranges->len; i++) {
        if (!add_commits(edition, incident->ranges->pdata[i], candidates)) {
            incident->suspects_problem = g_strdup("the repository cannot be read");
            return FALSE;
        }
    }
    if (candidates->patches->len > 0)
        rank(edition->store, clue, candidates, incident);
    return TRUE;
}

gboolean
fl_suspects_have_clue(const FlEdition *edition, const char *cause, const FlIncident *incident)
{
    return incident->ranges->len > 0 &&
           !fl_store_began_in_crowd(edition->store, cause, incident->first_bad.id, FL_CROWD_RANKED);
}

char *
fl_suspects_complete(FlEdition *edition, const char *cause, guint ordinal, FlIncident *incident)
{
    g_autoptr(GPtrArray) patches = g_ptr_array_new_with_free_func((GDestroyNotify)fl_patch_free);
    g_autoptr(GPtrArray) commits =
        g_ptr_array_new_with_free_func((GDestroyNotify)fl_suspect_commit_free);
    Candidates candidates = {patches, commits};

    add_links(edition, incident->ranges, FALSE);
    add_links(edition, incident->fix_ranges, TRUE);
    for (guint i = 0; i < incident->ranges->len; i++) {
        FlRange *range = incident->ranges->pdata[i];

        if (fl_repos_find(edition->repos, range->repo) == NULL)
            list_reported_commits(edition, incident, range, &candidates);
    }

    gboolean has_clue = fl_suspects_have_clue(edition, cause, incident);
    FlSighting clue =
        has_clue
            ? fl_store_find_first_sighting(
                  edition->store,
                  fl_store_find_first_kin(edition->store, cause, FALSE, incident->first_bad.start),
                  FALSE, TRUE, incident->first_bad.start)
            : (FlSighting){0};
    g_autofree char *content = fl_incident_dup_digest(incident);
    g_autofree char *digest =
        g_strdup_printf("%s %" G_GINT64_FORMAT " %u", content, clue.failure, clue.ordinal);

    if (fl_store_has_incident(edition->store, cause, ordinal, digest))
        return NULL;
    return add_suspects(edition, &clue, !has_clue, &candidates, incident) ? g_steal_pointer(&digest)
                                                                          : g_strdup("");
}
