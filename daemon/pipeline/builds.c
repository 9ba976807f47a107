/* One build's conclusions, from its parts alone. */
#include "classifiers/builds/names.h"
#include "classifiers/builds/revisions.h"
#include "classifiers/builds/settings.h"
#include "classifiers/roles.h"
#include "daemon/pipeline/stages.h"
#include "schema/findings.h"
#include "schema/logs.h"
#include "schema/parts.h"
#include "schema/projects.h"
#include "schema/signatures.h"
#include "schema/tasks.h"

/* Logs are read in batches of at most this many, and about this size. */
#define BATCH_LOGS 256
#define BATCH_BYTES ((gsize)8 << 20)

typedef struct {
    FlProject *project;
    const FlRules *rules;
    FlNames *names;
    FlRevisionRules *revision_rules;
} Stage;

typedef struct {
    const FlFailure *failure;
    GBytes *log;
    GPtrArray *findings;
} Reading;

static void
clear_reading(gpointer data)
{
    Reading *reading = data;

    g_bytes_unref(reading->log);
    g_ptr_array_unref(reading->findings);
}

/* Explains the failures from *NEXT on, as many as make a batch, and stores their findings. */
static gboolean
read_batch(const Stage *stage, GPtrArray *failures, guint *next, GError **error)
{
    FlStore *store = stage->project->store;
    g_autoptr(GArray) batch = g_array_new(FALSE, FALSE, sizeof(Reading));

    g_array_set_clear_func(batch, clear_reading);
    for (gsize size = 0; *next < failures->len && batch->len < BATCH_LOGS && size < BATCH_BYTES;) {
        const FlFailure *failure = g_ptr_array_index(failures, (*next)++);
        GBytes *log = fl_store_dup_log(store, failure->log) ?: g_bytes_new_static("", 0);
        Reading reading = {failure, log,
                           fl_explain(stage->rules, log, failure->test, failure->status)};

        size += g_bytes_get_size(log);
        g_array_append_val(batch, reading);
    }
    fl_store_begin(store);
    for (guint i = 0; i < batch->len; i++) {
        const Reading *reading = &g_array_index(batch, Reading, i);

        fl_store_set_findings(store, stage->project->id, reading->failure->id, reading->findings);
        fl_store_set_log_indexed(store, reading->failure->log, reading->log, TRUE);
    }
    return fl_project_commit(stage->project, error);
}

static gboolean
read_logs(const Stage *stage, gint64 build, gboolean reread, GError **error)
{
    g_autoptr(GPtrArray) failures =
        fl_store_list_unread_failures(stage->project->store, build, reread);

    for (guint next = 0; next < failures->len;) {
        if (!read_batch(stage, failures, &next, error))
            return FALSE;
    }
    return TRUE;
}

/* The update step's revision comes first, and so stands ahead of a note's for the same repository.
 */
static json_t *
dup_reported(const Stage *stage, const char *revision, GPtrArray *notes)
{
    g_autoptr(GPtrArray) found = fl_revisions_find(stage->revision_rules, notes);
    json_t *reported = json_array();

    if (revision != NULL)
        json_array_append_new(reported, json_pack("[ssn]", "", revision));
    for (guint i = 0; i < found->len; i++) {
        const FlRevision *noted = g_ptr_array_index(found, i);
        gboolean same =
            revision != NULL && *noted->repo == '\0' && g_str_has_prefix(revision, noted->hash);

        if (same)
            json_array_set_new(reported, 0, json_pack("[sss?]", "", revision, noted->parent));
        else
            json_array_append_new(reported,
                                  json_pack("[sss?]", noted->repo, noted->hash, noted->parent));
    }
    return reported;
}

static json_t *
dup_settings(GPtrArray *notes)
{
    g_autoptr(GPtrArray) found = fl_settings_find(notes);
    json_t *settings = found->len > 0 ? json_array() : NULL;

    for (guint i = 0; i < found->len; i++) {
        const FlSetting *setting = g_ptr_array_index(found, i);

        json_array_append_new(settings,
                              json_pack("[sss]", setting->kind, setting->name, setting->value));
    }
    return settings;
}

static gint64
get_start(const json_t *facts)
{
    return fl_json_get_integer(facts, "start")
               ?: fl_stamp_get_time(fl_json_get_string(facts, "stamp"))
                      ?: fl_json_get_integer(facts, "received");
}

static gboolean
conclude(const Stage *stage, const FlTask *task, const json_t *facts, GError **error)
{
    FlProject *project = stage->project;
    FlStore *store = project->store;
    const char *group = fl_json_get_string(facts, "group")
                            ?: fl_stamp_get_group(fl_json_get_string(facts, "stamp"));
    g_autoptr(FlIdentity) identity = fl_names_identify(
        stage->names, fl_json_get_string(facts, "site"), fl_json_get_string(facts, "name"), group,
        fl_json_get_string(facts, "change_id"));
    g_autoptr(GPtrArray) notes = fl_store_list_notes(store, task->build);
    g_autoptr(json_t) reported = dup_reported(stage, fl_json_get_string(facts, "revision"), notes);
    g_autoptr(json_t) settings = dup_settings(notes);
    g_autoptr(FlResults) results = fl_store_dup_results(store, task->build, NULL);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) occurrences =
        fl_store_list_build_findings(store, task->build, results, strings);
    g_autoptr(FlFinding) outage = fl_outage_finding_new();
    FlDamage damage = fl_roles_assign(occurrences, results->passed + results->failed);

    /* Results from before and after a rerun's update are of no one revision. */
    if (results->oldest != 0 && results->oldest < fl_json_get_integer(facts, "revised"))
        json_array_clear(reported);
    fl_store_begin(store);

    FlBuildConclusion conclusion = {
        .configuration =
            fl_store_add_configuration(store, project->id, identity->site, identity->name),
        .start = get_start(facts),
        .group = group,
        .host = fl_json_get_string(facts, "host"),
        .url = fl_json_get_string(facts, "url"),
        .pull_request = identity->is_request ? identity->request ?: "" : NULL,
        .voided = fl_json_get_boolean(facts, "voided"),
        .reported = reported,
        .settings = settings,
        .results = results,
        .outage = damage.outage,
        .untested = damage.untested,
    };

    /* For what it was; the next stage does the same for what it becomes. */
    fl_store_mark_build(store, task->build, FL_DIRTY);
    fl_store_conclude_build(store, task->build, &conclusion);
    fl_store_set_occurrences(store, project->id, task->build, occurrences, outage);
    fl_store_add_task(store, FL_TASK_TIMELINE, project->id, task->build);
    fl_store_end_task(store, task);
    return fl_project_commit(project, error);
}

gboolean
fl_stage_builds(FlProject *project, const FlRules *rules, GError **error)
{
    g_autoptr(GArray) tasks = fl_store_list_tasks(project->store, FL_TASK_BUILD, project->id);
    g_autoptr(json_t) settings = fl_store_dup_project(project->store, project->id);
    g_autoptr(FlNames) names = fl_names_new(fl_json_get(settings, "name_rules"), error);

    if (names == NULL)
        return FALSE;

    g_autoptr(FlRevisionRules) revision_rules =
        fl_revision_rules_new(fl_json_get(settings, "revision_patterns"), error);
    Stage stage = {project, rules, names, revision_rules};

    if (revision_rules == NULL)
        return FALSE;
    for (guint i = 0; i < tasks->len; i++) {
        const FlTask *task = &g_array_index(tasks, FlTask, i);
        g_autoptr(json_t) facts = fl_store_dup_build_facts(project->store, task->build);

        if (!fl_store_check(project->store, error) ||
            !read_logs(&stage, task->build, fl_json_get_boolean(facts, "reread"), error) ||
            !conclude(&stage, task, facts, error))
            return FALSE;
    }
    return TRUE;
}
