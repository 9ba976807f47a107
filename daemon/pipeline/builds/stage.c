#include "daemon/pipeline/builds/stage.h"

#include "classifiers/builds/roles.h"
#include "daemon/pipeline/builds/baselines.h"
#include "daemon/pipeline/warnings/reports.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/findings.h"
#include "schema/conclusions/occurrences.h"
#include "schema/conclusions/splits.h"
#include "schema/conclusions/tasks.h"
#include "web/routes/results.h"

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

/* Raises the needs of what the build showed. The next stage does the same for what it now shows. */
static void
write_occurrences(FlStore *store, gint64 build, gint64 configuration, GArray *occurrences)
{
    if (fl_store_has_occurrences(store, build, FL_LANE_OF_FAILURES, occurrences))
        return;

    g_autofree char *request = fl_store_dup_request(store, build);

    fl_store_drop_occurrences(store, build, FL_LANE_OF_FAILURES);
    add_outage(store, occurrences);
    fl_store_add_occurrences(store, build, FL_LANE_OF_FAILURES, occurrences);
    fl_store_tally_request(store, configuration, request);
}

static gboolean
conclude(FlEdition *edition, const FlTask *task, GError **error)
{
    FlStore *store = edition->store;
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    FlBuildSummary summary = {0};

    fl_store_begin_read(store);

    FlPlacement placement = fl_store_get_placement(store, task->build);
    g_autoptr(FlResults) results = fl_dup_results(task->build, NULL, store);
    g_autoptr(GArray) occurrences = fl_store_list_build_findings(store, task->build, strings);

    fl_store_follow_splits(store, edition->project, task->build, occurrences);
    fl_roles_conclude(occurrences, results, placement.voided, &summary);
    if (!fl_edition_commit(edition, error) || !fl_reports_take(edition, task, results, error))
        return FALSE;
    fl_store_begin(store);
    fl_store_set_build_summary(store, task->build, &summary);
    write_occurrences(store, task->build, placement.configuration, occurrences);
    fl_store_add_own_task(store, FL_TASK_TIMELINE, task->build, task->news);
    fl_store_end_task(store, task);
    return fl_edition_commit(edition, error);
}

gboolean
fl_stage_builds(FlEdition *edition, GError **error)
{
    g_autoptr(GArray) placed = fl_store_list_tasks(edition->store, FL_TASK_RESULTS);

    if (placed->len > 0 && !fl_baselines_follow(edition, placed, error))
        return FALSE;

    g_autoptr(GArray) tasks = fl_store_list_tasks(edition->store, FL_TASK_RESULTS);

    for (guint i = 0; i < tasks->len; i++) {
        if (!conclude(edition, &g_array_index(tasks, FlTask, i), error))
            return FALSE;
    }
    return TRUE;
}
