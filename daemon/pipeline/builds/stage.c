#include "daemon/pipeline/builds/stage.h"

#include "classifiers/builds/parts.h"
#include "classifiers/builds/roles.h"
#include "classifiers/builds/settings.h"
#include "classifiers/history/view.h"
#include "daemon/pipeline/builds/logs.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/findings.h"
#include "schema/conclusions/needs.h"
#include "schema/conclusions/occurrences.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/issued.h"
#include "schema/facts/settings.h"
#include "web/routes/results.h"

/* A build's conclusions, and what they borrow from. */
typedef struct {
    FlBuildSummary summary;
    FlBuildFacts *facts;
    FlResults *results;
    FlIdentity *identity;
    GPtrArray *settings; /* of FlSetting */
    GArray *occurrences; /* of FlOccurrence */
    GStringChunk *strings;
} Build;

static void
build_clear(Build *self)
{
    g_clear_pointer(&self->summary.reported, g_ptr_array_unref);
    g_clear_pointer(&self->facts, fl_build_facts_free);
    g_clear_pointer(&self->results, fl_results_free);
    g_clear_pointer(&self->identity, fl_identity_free);
    g_clear_pointer(&self->settings, g_ptr_array_unref);
    g_clear_pointer(&self->occurrences, g_array_unref);
    g_clear_pointer(&self->strings, g_string_chunk_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Build, build_clear)

/* What the notes of a pruned build said stands in for them. */
static void
read_notes(const FlEdition *edition, Build *build)
{
    const FlResults *results = build->results;
    g_autoptr(GPtrArray) notes = fl_logs_list_notes(edition->store, results->parts);
    g_autoptr(GPtrArray) noted = fl_revisions_find(edition->revision_rules, notes);

    build->summary.reported = build->facts->reported->len > 0
                                  ? g_ptr_array_ref(build->facts->reported)
                                  : fl_parts_list_revisions(results->parts, noted, results->oldest);
    build->summary.settings = build->facts->settings;
    build->settings = fl_settings_find(notes);
}

static void
summarize(const FlEdition *edition, gint64 id, Build *build)
{
    const FlBuildFacts *facts = build->facts;
    FlBuildSummary *summary = &build->summary;

    build->results = fl_dup_results(id, NULL, edition->store);

    const char *change_id = fl_parts_summarize(build->results->parts, facts->stamp, summary);

    build->identity =
        fl_names_identify(edition->names, facts->site, facts->name, summary->group, change_id);
    fl_parts_place(build->identity, facts->voided, summary);
    read_notes(edition, build);
    build->strings = g_string_chunk_new(4096);
    build->occurrences = fl_store_list_build_findings(edition->store, id, build->strings);
    fl_roles_conclude(build->occurrences, build->results, summary);
}

/* An occurrence without a signature gets the outage as its finding. */
static void
add_outage(FlStore *store, GArray *occurrences)
{
    g_autoptr(FlFindingWriter) writer = fl_finding_writer_new(store);
    g_autoptr(FlFinding) outage = fl_outage_finding_new();

    for (guint i = 0; i < occurrences->len; i++) {
        FlOccurrence *o = &g_array_index(occurrences, FlOccurrence, i);

        if (o->signature != 0)
            continue;
        o->ordinal = FL_OUTAGE_ORDINAL;
        o->signature = fl_finding_writer_add(writer, o->failure, o->ordinal, outage);
    }
}

static gboolean
has_moved(const FlPlacement *was, const FlBuildSummary *is)
{
    return was->configuration != is->configuration || was->start != is->start ||
           was->voided != is->voided || g_strcmp0(was->pull_request, is->pull_request) != 0;
}

/* Raises the needs of what the build was. The next stage does the same for what it has become. */
static void
write_build(const FlEdition *edition, gint64 id, Build *build)
{
    FlStore *store = edition->store;
    FlBuildSummary *summary = &build->summary;
    FlPlacement was = fl_store_dup_placement(store, id);
    g_autofree char *old_request = was.pull_request;

    summary->configuration = fl_store_issue_configuration_id(
        store, edition->project, build->identity->site, build->identity->name);
    summary->settings = summary->settings ?: fl_store_add_settings(store, build->settings);
    if (was.on_branch)
        fl_store_raise_needs_of_compared(store, was.configuration, was.start, FL_COMPARED_SECONDS);
    fl_store_set_build_summary(store, id, summary);
    if (!has_moved(&was, summary) && fl_store_has_occurrences(store, id, build->occurrences))
        return;
    fl_store_raise_needs_of_build(store, id, FL_NEED_ANALYSIS, 0);
    fl_store_drop_occurrences(store, id);
    add_outage(store, build->occurrences);
    fl_store_add_occurrences(store, id, build->occurrences);
    fl_store_tally_request(store, was.configuration, old_request);
    fl_store_tally_request(store, summary->configuration, summary->pull_request);
}

static gboolean
conclude(FlEdition *edition, const FlTask *task, GError **error)
{
    FlStore *store = edition->store;
    g_auto(Build) build = {0};

    fl_store_begin_read(store);
    build.facts = fl_store_dup_build_facts(store, task->build);
    if (build.facts != NULL)
        summarize(edition, task->build, &build);
    if (!fl_edition_commit(edition, error))
        return FALSE;
    fl_store_begin(store);
    if (build.facts != NULL)
        write_build(edition, task->build, &build);
    fl_store_add_own_task(store, FL_TASK_TIMELINE, task->build, task->news);
    fl_store_end_task(store, task);
    return fl_edition_commit(edition, error);
}

gboolean
fl_stage_builds(FlEdition *edition, GError **error)
{
    g_autoptr(GArray) tasks = fl_store_list_tasks(edition->store, FL_TASK_BUILD);

    for (guint i = 0; i < tasks->len; i++) {
        const FlTask *task = &g_array_index(tasks, FlTask, i);

        if (!fl_logs_explain(edition, task->build, error) || !conclude(edition, task, error))
            return FALSE;
    }
    return TRUE;
}
