#include "daemon/pipeline/places/stage.h"

#include "classifiers/branches/place.h"
#include "classifiers/builds/parts.h"
#include "classifiers/builds/settings.h"
#include "classifiers/history/view.h"
#include "daemon/pipeline/builds/logs.h"
#include "daemon/pipeline/places/branches.h"
#include "daemon/pipeline/places/revisions.h"
#include "daemon/pipeline/places/trees.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/needs.h"
#include "schema/conclusions/occurrences.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/issued.h"
#include "schema/facts/parts.h"
#include "schema/facts/settings.h"
#include "web/routes/results.h"

/* One call of git, and one transaction, serve this many builds. */
#define BUILDS_PER_ROUND 50

/* A build's head, and what it borrows from. */
typedef struct {
    const FlTask *task;
    FlBuildHead head;
    FlBuildFacts *facts; /* NULL if the build is gone */
    GPtrArray *parts;
    FlIdentity *identity;
    GPtrArray *settings; /* of FlSetting */
} Build;

static void
clear_build(gpointer data)
{
    Build *self = data;

    g_clear_pointer(&self->head.reported, g_ptr_array_unref);
    g_clear_pointer(&self->facts, fl_build_facts_free);
    g_clear_pointer(&self->parts, g_ptr_array_unref);
    g_clear_pointer(&self->identity, fl_identity_free);
    g_clear_pointer(&self->settings, g_ptr_array_unref);
}

/* It matters only after a second update step, and takes reading all results. */
static gint64
find_oldest_result(FlStore *store, const Build *build)
{
    g_autoptr(FlResults) results = fl_parts_count(build->parts, FL_PART_UPDATE) > 1
                                       ? fl_dup_results(build->task->build, NULL, store)
                                       : NULL;

    return results != NULL ? results->oldest : 0;
}

/* What the notes of a pruned build said stands in for them. */
static void
read_notes(const FlEdition *edition, Build *build)
{
    g_autoptr(GPtrArray) notes = fl_logs_list_notes(edition->store, build->parts);
    g_autoptr(GPtrArray) noted = fl_revisions_find(edition->revision_rules, notes);

    build->head.reported = build->facts->reported->len > 0
                               ? g_ptr_array_ref(build->facts->reported)
                               : fl_parts_list_revisions(build->parts, noted,
                                                         find_oldest_result(edition->store, build));
    build->head.settings = build->facts->settings;
    build->settings = fl_settings_find(notes);
}

static void
read_build(const FlEdition *edition, Build *build)
{
    const FlBuildFacts *facts = build->facts;
    FlBuildHead *head = &build->head;

    build->parts = fl_parts_sort(fl_store_list_parts(edition->store, build->task->build));

    const char *change_id = fl_parts_summarize(build->parts, facts->stamp, head);
    FlIdentity *identity = build->identity =
        fl_names_identify(edition->names, facts->site, facts->name, head->group, change_id);

    head->pull_request = identity->is_request ? identity->request ?: "" : NULL;
    head->voided = facts->voided;
    head->claim = (FlClaim){fl_parts_find_ref(build->parts, identity->is_request),
                            .is_request = identity->is_request,
                            .scheduled = fl_group_is_scheduled(head->group)};
    read_notes(edition, build);
}

/* Of two revisions for one repository the first stands. */
static void
take_revisions(FlEdition *edition, const GPtrArray *revisions, FlBuildHead *head)
{
    const FlProjectRepo *base = fl_repos_find(edition->repos, "");
    gboolean others_known = TRUE;

    for (guint i = revisions->len; i-- > 0;) {
        const FlBuildRevision *revision = revisions->pdata[i];
        FlProjectRepo *repo = fl_repos_find(edition->repos, revision->repo);

        if (repo == NULL)
            continue;
        if (repo == base) {
            head->claim.unknown = revision->problem != NULL;
            head->claim.revision = head->claim.unknown ? NULL : revision->hash;
            continue;
        }

        const FlNode *node =
            fl_graph_find(fl_repos_get_graph(edition->repos, repo), revision->hash);

        others_known &= node != NULL;
        head->others += node != NULL ? fl_node_get_generation(node) : 0;
    }
    head->others = others_known ? head->others : 0;
}

/* Raises the needs of what the build was. The later stages do the same for what it has become. */
static void
write_head(FlStore *store, gint64 id, const FlBuildHead *head)
{
    FlPlacement was = fl_store_get_placement(store, id);
    g_autofree char *old_request = fl_store_dup_request(store, id);

    if (was.on_branch)
        fl_store_raise_needs_of_compared(store, was.configuration, was.start, FL_COMPARED_SECONDS);
    fl_store_set_build_head(store, id, head);
    if (was.configuration == head->configuration && was.start == head->start &&
        was.on_branch == head->on_branch && was.voided == head->voided &&
        g_strcmp0(old_request, head->pull_request) == 0)
        return;
    fl_store_drop_all_occurrences(store, id);
    fl_store_tally_request(store, was.configuration, old_request);
    fl_store_tally_request(store, head->configuration, head->pull_request);
}

static void
place(FlEdition *edition, Build *build, const FlBranches *branches, GHashTable *answers)
{
    FlStore *store = edition->store;
    FlBuildHead *head = &build->head;
    g_autoptr(GPtrArray) revisions =
        fl_revisions_store(edition, build->task->build, head->reported, answers);

    take_revisions(edition, revisions, head);
    head->place = fl_place_find(branches, &head->claim);

    gboolean of_branch = !head->claim.is_request && !head->place.aside;

    head->on_branch = of_branch && !head->voided;
    head->configuration = fl_store_issue_configuration_id(
        store, edition->project, build->identity->site, build->identity->name,
        of_branch ? head->place.branch : FL_DEFAULT_BRANCH);
    head->settings = head->settings ?: fl_store_add_settings(store, build->settings);
    write_head(store, build->task->build, head);
}

static gboolean
place_round(FlEdition *edition, const FlTask *tasks, guint count, GError **error)
{
    FlStore *store = edition->store;
    g_autoptr(GArray) builds = g_array_new(FALSE, FALSE, sizeof(Build));
    g_autoptr(GPtrArray) reports = g_ptr_array_new();

    g_array_set_clear_func(builds, clear_build);
    fl_store_begin_read(store);
    for (guint i = 0; i < count; i++) {
        Build build = {&tasks[i], .facts = fl_store_dup_build_facts(store, tasks[i].build)};

        if (build.facts == NULL)
            continue;
        read_build(edition, &build);
        g_array_append_val(builds, build);
        g_ptr_array_add(reports, build.head.reported);
    }
    if (!fl_edition_commit(edition, error))
        return FALSE;

    /* In this order, so that a branch is seen to hold every commit that was found on it. */
    g_autoptr(GHashTable) answers = fl_revisions_resolve(edition, reports);

    if (g_hash_table_size(answers) > 0 && !fl_look_at_branches(edition, error))
        return FALSE;

    g_autoptr(FlBranches) branches = fl_read_branches(edition);

    fl_store_begin(store);
    for (guint i = 0; i < builds->len; i++)
        place(edition, &g_array_index(builds, Build, i), branches, answers);
    for (guint i = 0; i < count; i++) {
        fl_store_add_own_task(store, FL_TASK_RESULTS, tasks[i].build, tasks[i].news);
        fl_store_end_task(store, &tasks[i]);
    }
    return fl_edition_commit(edition, error);
}

static gboolean
place_all(FlEdition *edition, GError **error)
{
    g_autoptr(GArray) tasks = fl_store_list_tasks(edition->store, FL_TASK_BUILD);

    for (guint i = 0; i < tasks->len; i += BUILDS_PER_ROUND) {
        if (!place_round(edition, &g_array_index(tasks, FlTask, i),
                         MIN(BUILDS_PER_ROUND, tasks->len - i), error))
            return FALSE;
    }
    return TRUE;
}

/* Builds tell which branches are followed, and that in turn places builds. */
gboolean
fl_stage_places(FlEdition *edition, GError **error)
{
    g_autoptr(GArray) looks = fl_store_list_tasks(edition->store, FL_TASK_REVISIONS);

    fl_repos_reload(edition->repos, looks->len > 0);
    if (looks->len > 0 &&
        !(fl_revisions_retry(edition, error) && fl_look_at_branches(edition, error)))
        return FALSE;
    for (gboolean moved = TRUE; moved;) {
        if (!place_all(edition, error) || !fl_review_places(edition, &moved, error))
            return FALSE;
    }
    if ((looks->len > 0 || fl_has_head_moved(edition)) && !fl_look_at_trees(edition, error))
        return FALSE;
    if (looks->len == 0)
        return TRUE;
    fl_store_begin(edition->store);
    fl_store_end_tasks(edition->store, looks);
    return fl_edition_commit(edition, error);
}
