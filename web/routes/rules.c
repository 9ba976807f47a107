/* Trying a pattern on the stored logs, and keeping it as a rule. */
#include "schema/decisions/rules.h"
#include "classifiers/log/trial.h"
#include "schema/conclusions/editions.h"
#include "schema/conclusions/findings.h"
#include "schema/facts/logs.h"
#include "schema/read/failures.h"
#include "schema/read/projects.h"
#include "schema/read/search.h"
#include "web/routes/answers.h"
#include "web/routes/comparison.h"
#include "web/routes/verdicts.h"

#define TRIAL_LOGS 2000
/* For the project that was asked about, and as long again for all the others together. */
#define TRIAL_TIME (3 * G_TIME_SPAN_SECOND)
#define TRIAL_SAMPLES 20
#define TRIAL_ID "new-rule-on-trial"

typedef struct {
    FlStore *store;
    const FlTrial *pattern;
    const FlRules *rules; /* as they would be with it */
} Attempt;

/* The findings that the failure would have, by the pipeline's own reading. */
static GPtrArray *
read_again(const Attempt *self, gint64 id, GBytes *log)
{
    g_autoptr(GPtrArray) failures = fl_store_list_failure(self->store, id);
    g_autoptr(GArray) lessons = g_array_new(FALSE, FALSE, sizeof(FlLesson));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);

    if (failures->len == 0)
        return g_ptr_array_new();

    FlFailure *failure = failures->pdata[0];

    return fl_compare_log(self->store, self->rules, log,
                          &(FlLogUse){failure->test, failure->status, failure->detail},
                          failure->test_id, &failure->comparison, lessons, strings);
}

/* The item of LIST whose KEY is TEXT, which is added if there is none. */
static json_t *
get_item(json_t *list, const char *key, const char *text)
{
    if (fl_json_find(list, key, text) == NULL)
        json_array_append_new(list, json_pack("{s:s}", key, text));
    return fl_json_find(list, key, text);
}

/* Counts the failure ROW for the cause that it has today, among CAUSES. NULL if it has none. */
static json_t *
count_cause(json_t *causes, const json_t *row)
{
    if (fl_json_get(row, "cause") == NULL)
        return NULL;

    json_t *cause = get_item(causes, "id", fl_json_get_string(row, "cause"));

    json_object_set(cause, "title", json_object_get(row, "title"));
    fl_json_add(cause, "logs", 1);
    return cause;
}

static void
count_move(json_t *trial, const json_t *row, const FlFinding *taken)
{
    /* What follows the rule's id is what its named groups captured. */
    const char *key = taken->fingerprint + strcspn(taken->fingerprint, " ");
    json_t *group = get_item(json_object_get(trial, "groups"), "key", key + strspn(key, " "));

    json_object_update_missing_new(group, json_pack("{s:[]}", "from"));
    fl_json_add(group, "logs", 1);
    count_cause(json_object_get(group, "from"), row);
}

/* Takes MATCH over. */
static void
count_match(const Attempt *self, json_t *trial, gint64 failure, GBytes *log, json_t *match)
{
    g_autoptr(json_t) row = fl_read_failure_row(self->store, failure);
    g_autoptr(GPtrArray) findings = read_again(self, failure, log);
    json_t *cause = count_cause(json_object_get(trial, "causes"), row);
    gboolean moves = FALSE;

    for (guint i = 0; i < findings->len; i++) {
        if (g_strcmp0(((FlFinding *)findings->pdata[i])->rule, TRIAL_ID) != 0)
            continue;
        moves = TRUE;
        count_move(trial, row, findings->pdata[i]);
    }

    const FlFinding *kept = moves || findings->len == 0 ? NULL : findings->pdata[0];

    fl_json_add(trial, "matched", 1);
    fl_json_add(trial, "moved", moves);
    if (cause != NULL)
        fl_json_add(cause, "moved", moves);
    fl_json_set(row, "match", match);
    fl_json_set(row, "stays",
                kept != NULL
                    ? json_pack("{s:s?, s:s?}", "evidence", kept->text, "reason", kept->reason)
                    : NULL);
    if (json_array_size(json_object_get(trial, "matches")) < TRIAL_SAMPLES)
        json_array_append(json_object_get(trial, "matches"), row);
}

/* In the project that the store looks at, for so many microseconds. */
static json_t *
try_logs(const Attempt *self, gint64 time, GError **error)
{
    g_autoptr(json_t) logs = fl_read_logs(self->store, NULL, 0, G_MAXINT64, TRIAL_LOGS + 1);
    g_autoptr(json_t) trial = json_pack("{s:i, s:i, s:[], s:[], s:[]}", "matched", 0, "moved", 0,
                                        "causes", "groups", "matches");
    gint64 deadline = g_get_monotonic_time() + time;
    gsize searched = 0;

    while (searched < MIN(json_array_size(logs), TRIAL_LOGS) && g_get_monotonic_time() < deadline) {
        gint64 failure = fl_json_get_integer(json_array_get(logs, searched++), "failure");
        g_autoptr(GBytes) log = fl_store_dup_failure_log(self->store, failure);
        g_autofree char *text = NULL;
        guint line = 0;

        if (log != NULL && !fl_trial_find(self->pattern, log, &line, &text, error))
            return NULL;
        if (line > 0)
            count_match(self, trial, failure, log,
                        json_pack("{s:i, s:s}", "line", (int)line, "text", text));
    }
    fl_json_set(trial, "searched", json_integer((json_int_t)searched));
    fl_json_set(trial, "complete", json_boolean(searched == json_array_size(logs)));
    return g_steal_pointer(&trial);
}

/* A rule acts in every project, so it is tried in the others that the caller may read. */
static json_t *
try_elsewhere(const FlCall *call, const Attempt *attempt, GError **error)
{
    g_autoptr(json_t) projects = fl_read_projects(call, error);
    g_autoptr(json_t) results = json_array();
    json_t *items = json_object_get(projects, "items");

    for (gsize i = 0; i < json_array_size(items); i++) {
        const char *name = fl_json_get_string(json_array_get(items, i), "name");
        g_autoptr(json_t) project = fl_read_subject(call->store, "project", name);

        if (fl_json_get_integer(project, "project") == call->project)
            continue;
        fl_store_use_live_edition(call->store, fl_json_get_integer(project, "project"));

        json_t *trial = try_logs(attempt, TRIAL_TIME / (gint64)json_array_size(items), error);

        if (trial == NULL)
            return NULL;
        fl_json_set(trial, "project", json_string(name));
        json_object_del(trial, "causes");
        json_object_del(trial, "groups");
        json_object_del(trial, "matches");
        json_array_append_new(results, trial);
    }
    return g_steal_pointer(&results);
}

static FlRules *
dup_rules_with(FlStore *store, const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) files = fl_store_list_rule_files(store, FALSE);
    g_autofree char *text = fl_trial_dup_file(TRIAL_ID, TRIAL_ID, pattern, NULL, NULL, error);

    if (text == NULL)
        return NULL;
    g_ptr_array_add(files, fl_note_new(TRIAL_ID, text));
    return fl_rules_new(files, error);
}

json_t *
fl_answer_trial(const FlCall *call, GError **error)
{
    const char *source = fl_json_get_string(call->body, "pattern");
    g_autoptr(FlTrial) pattern = fl_trial_new(source, error);
    g_autoptr(FlRules) rules = pattern != NULL ? dup_rules_with(call->store, source, error) : NULL;
    Attempt attempt = {call->store, pattern, rules};
    g_autoptr(json_t) trial = rules != NULL ? try_logs(&attempt, TRIAL_TIME, error) : NULL;
    json_t *elsewhere = trial != NULL ? try_elsewhere(call, &attempt, error) : NULL;

    fl_store_use_live_edition(call->store, call->project);
    if (elsewhere == NULL)
        return NULL;
    fl_json_set(trial, "elsewhere", elsewhere);
    return g_steal_pointer(&trial);
}

json_t *
fl_answer_keep_rule(const FlCall *call, GError **error)
{
    const json_t *rule = call->body;
    const char *id = fl_json_get_string(rule, "id");
    g_autoptr(GPtrArray) files = fl_store_list_rule_files(call->store, FALSE);
    g_autofree char *text = fl_trial_dup_file(
        id, fl_json_get_string(rule, "title"), fl_json_get_string(rule, "pattern"),
        fl_json_get_string(rule, "category"), fl_json_get_string(rule, "advice"), error);

    return text != NULL && fl_check_may_change_rules(call, error) &&
                   fl_trial_check_id(id, files, error)
               ? fl_keep_rule(call, text)
               : NULL;
}
