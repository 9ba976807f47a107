/* Writes the causes whose signatures are dirty. */
#include "schema/causes.h"
#include "daemon/pipeline/stages.h"
#include "schema/findings.h"
#include "schema/signatures.h"
#include "schema/tasks.h"
#include "schema/tribits.h"

/* A launcher fault comes and goes, so it counts as over only after a quiet week. */
#define FAULT_SECONDS ((gint64)7 * 86400)

#define SUSPECTS_IN_SUMMARY 3

/* One transaction's worth. Each commit empties the page cache of every reader. */
#define BATCH_CAUSES 50

/* Most causes have one signature, whose analysis for the joins is also the cause's. This many are
 * kept for that; in a rebuild with more, the rest are made twice. */
#define ANALYSES_KEPT 1000

/* Brings a dirty signature's summary up to date. Sets *REGROUP if it may belong elsewhere now. */
static gboolean
summarize(FlProject *project, const FlSignature *signature, GHashTable *analyses, gboolean *regroup,
          GError **error)
{
    g_autoptr(GArray) alone = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(json_t) summary = NULL;
    g_autoptr(json_t) analysis = NULL;

    g_array_append_val(alone, signature->id);
    fl_store_begin_read(project->store);
    if (signature->counts && signature->kind != FL_FINDING_LAUNCHER)
        analysis = fl_project_analyse(project, alone, &summary);
    if (!fl_project_commit(project, error))
        return FALSE;
    if (analysis != NULL && g_hash_table_size(analyses) < ANALYSES_KEPT)
        g_hash_table_insert(analyses, GSIZE_TO_POINTER(signature->id), g_steal_pointer(&analysis));
    *regroup = *regroup || !signature->counts || signature->cause == NULL;

    g_autofree char *text = json_dumps(summary, JSON_COMPACT);

    if (g_strcmp0(text, signature->summary) == 0)
        return TRUE;
    *regroup = TRUE;
    fl_store_begin(project->store);
    fl_store_set_summary(project->store, signature->id, text);
    fl_store_add_task(project->store, FL_TASK_REGROUP, project->id, 0);
    return fl_project_commit(project, error);
}

static gboolean
group(FlProject *project, GHashTable *analyses, GError **error)
{
    g_autoptr(GPtrArray) dirty = fl_store_list_signatures(project->store, project->id, TRUE);
    gboolean regroup = FALSE;

    for (guint i = 0; i < dirty->len; i++) {
        if (!summarize(project, g_ptr_array_index(dirty, i), analyses, &regroup, error))
            return FALSE;
    }

    g_autoptr(GArray) tasks = fl_store_list_tasks(project->store, FL_TASK_REGROUP, project->id);

    if (!regroup && tasks->len == 0)
        return TRUE;
    if (!fl_regroup(project, error))
        return FALSE;
    fl_store_begin(project->store);
    fl_store_add_task(project->store, FL_TASK_CAUSES, project->id, 0);
    fl_store_end_tasks(project->store, tasks);
    return fl_project_commit(project, error);
}

/* A launcher fault, or a cause that only pull requests show: one incident, and no range. */
static json_t *
dup_rangeless_analysis(const FlProject *project, const json_t *tally)
{
    gboolean fault = fl_json_get_integer(tally, "kind") == FL_FINDING_LAUNCHER;
    gboolean on_branch = fl_json_get_integer(tally, "failures") > 0;
    gboolean over =
        fault && project->newest - fl_json_get_integer(tally, "last_seen") > FAULT_SECONDS;
    const char *state = !on_branch ? "pull-request" : over ? "fixed" : "active";
    const char *reason = fault ? "The tests got no chance to run, which points to the launcher, "
                                 "the scheduler or the machine."
                               : "It has not been seen on the branch.";

    return json_pack("{ss sb sn s[{ss sO sO sn sb ss ss sO sn sn sO sO sO s[] s[] s[] sn}]}",
                     "state", state, "flaky", fault, "rate", "incidents", "state", state, "onset",
                     json_object_get(tally, "first_seen"), "last_seen",
                     json_object_get(tally, "last_seen"), "ended", "regression", FALSE, "origin",
                     fault ? "environment" : "unknown", "origin_reason", reason, "first_bad",
                     json_object_get(tally, "first_bad"), "last_good", "first_fixed", "failures",
                     json_object_get(tally, "failures"), "test_count",
                     json_object_get(tally, "test_count"), "configuration_count",
                     json_object_get(tally, "configuration_count"), "ranges", "fix_ranges",
                     "changes", "compared_with");
}

static json_t *
dup_analysis(FlProject *project, GArray *members, const json_t *tally, GHashTable *analyses)
{
    json_t *analysis = NULL;

    if (members->len == 1)
        analysis = json_incref(
            g_hash_table_lookup(analyses, GSIZE_TO_POINTER(g_array_index(members, gint64, 0))));
    if (analysis == NULL && fl_json_get_integer(tally, "kind") != FL_FINDING_LAUNCHER)
        analysis = fl_project_analyse(project, members, NULL);
    return analysis ?: dup_rangeless_analysis(project, tally);
}

static json_t *
dup_brief_ranges(const json_t *ranges)
{
    json_t *brief = json_array();

    for (gsize i = 0; i < json_array_size(ranges); i++) {
        json_t *range = json_copy(json_array_get(ranges, i));

        json_object_del(range, "commits");
        json_object_del(range, "merges");
        json_object_del(range, "reported");
        json_array_append_new(brief, range);
    }
    return brief;
}

static json_t *
dup_summary(json_t *incident)
{
    json_t *summary = json_copy(incident);
    json_t *suspects = json_copy(json_object_get(incident, "suspects"));

    while (json_array_size(suspects) > SUSPECTS_IN_SUMMARY)
        json_array_remove(suspects, json_array_size(suspects) - 1);
    json_object_set_new(summary, "suspects", suspects);
    json_object_set_new(summary, "ranges", dup_brief_ranges(json_object_get(incident, "ranges")));
    json_object_set_new(summary, "fix_ranges",
                        dup_brief_ranges(json_object_get(incident, "fix_ranges")));
    return summary;
}

/* Adds to DIRTY all that is to be stored of the cause: its tally, analysis, digests and summary,
 * and how it stood before. */
static gboolean
work_out(FlProject *project, json_t *dirty, GHashTable *analyses, GError **error)
{
    FlStore *store = project->store;
    const char *id = fl_json_get_string(dirty, "id");

    fl_store_begin_read(store);

    g_autoptr(GArray) members = fl_store_list_members(store, id);
    gint64 leader = members->len > 0 ? g_array_index(members, gint64, 0) : 0;
    g_autoptr(json_t) tally = fl_store_dup_tally(store, id, leader);
    g_autoptr(json_t) before = fl_store_dup_standing(store, id);
    g_autoptr(json_t) analysis =
        tally != NULL ? dup_analysis(project, members, tally, analyses) : NULL;
    g_autoptr(json_t) digests = json_array();
    const json_t *incidents = json_object_get(analysis, "incidents");

    if (!fl_project_commit(project, error))
        return FALSE;
    g_return_val_if_fail(json_array_size(incidents) > 0, TRUE);
    for (gsize i = 0; i < json_array_size(incidents); i++) {
        g_autofree char *digest =
            fl_incident_complete(project, id, leader, json_array_get(incidents, i));

        json_array_append_new(digests, json_string(digest));
    }
    json_object_update_new(dirty,
                           json_pack("{sO sO sO so sO*}", "tally", tally, "analysis", analysis,
                                     "digests", digests, "summary",
                                     dup_summary(json_array_get(incidents, 0)), "before", before));
    return TRUE;
}

/* Writes the causes of DIRTY from FIRST on, as many as make a batch. */
static gboolean
write_batch(FlProject *project, json_t *dirty, gsize first, GHashTable *analyses, GError **error)
{
    FlStore *store = project->store;
    gsize end = MIN(first + BATCH_CAUSES, json_array_size(dirty));

    for (gsize i = first; i < end; i++) {
        if (!work_out(project, json_array_get(dirty, i), analyses, error))
            return FALSE;
    }
    fl_store_begin(store);
    for (gsize i = first; i < end; i++) {
        json_t *cause = json_array_get(dirty, i);
        const char *id = fl_json_get_string(cause, "id");
        const json_t *tally = json_object_get(cause, "tally");
        const json_t *analysis = json_object_get(cause, "analysis");

        if (analysis == NULL)
            continue;
        fl_store_set_cause(store, project->id, id, tally, analysis,
                           json_object_get(cause, "digests"), json_object_get(cause, "summary"));
        fl_announce(project, id, json_object_get(cause, "before"), tally, analysis,
                    fl_json_get_boolean(cause, "news"));
        json_object_clear(cause);
    }
    fl_store_add_case_runs(store, project->case_runs);
    json_array_clear(project->case_runs);
    return fl_project_commit(project, error);
}

static void
free_analysis(gpointer analysis)
{
    json_decref(analysis);
}

gboolean
fl_stage_causes(FlProject *project, GError **error)
{
    g_autoptr(GHashTable) analyses = g_hash_table_new_full(NULL, NULL, NULL, free_analysis);

    if (!group(project, analyses, error))
        return FALSE;

    g_autoptr(GArray) tasks = fl_store_list_tasks(project->store, FL_TASK_CAUSES, project->id);
    g_autoptr(json_t) dirty = fl_store_dup_dirty_causes(project->store, project->id);

    for (gsize i = 0; i < json_array_size(dirty); i += BATCH_CAUSES) {
        if (!write_batch(project, dirty, i, analyses, error))
            return FALSE;
    }
    fl_store_begin(project->store);
    fl_store_apply_tracked_tests(project->store, project->id);
    fl_store_end_tasks(project->store, tasks);
    return fl_project_commit(project, error);
}
