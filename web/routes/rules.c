/* Trying a pattern on the stored logs, and keeping it as a rule. */
#include "classifiers/log/trial.h"
#include "schema/facts/logs.h"
#include "schema/read/failures.h"
#include "schema/read/search.h"
#include "web/routes/answers.h"
#include "web/routes/verdicts.h"

#define TRIAL_LOGS 2000
#define TRIAL_SECONDS 3
#define TRIAL_SAMPLES 20

static void
count_match(const FlCall *call, json_t *trial, json_t *causes, gint64 failure, json_t *match)
{
    g_autoptr(json_t) row = fl_read_failure_row(call->store, failure);
    const char *cause = fl_json_get_string(row, "cause");
    json_t *matches = json_object_get(trial, "matches");

    fl_json_add(trial, "matched", 1);
    fl_json_set(row, "match", match);
    if (json_array_size(matches) < TRIAL_SAMPLES)
        json_array_append(matches, row);
    if (cause == NULL)
        return;
    if (json_object_get(causes, cause) == NULL) {
        fl_json_set(causes, cause,
                    json_pack("{s:s, s:O}", "id", cause, "title", json_object_get(row, "title")));
        json_array_append(json_object_get(trial, "causes"), json_object_get(causes, cause));
    }
    fl_json_add(json_object_get(causes, cause), "logs", 1);
}

json_t *
fl_answer_trial(const FlCall *call, GError **error)
{
    g_autoptr(FlTrial) pattern = fl_trial_new(fl_json_get_string(call->body, "pattern"), error);

    if (pattern == NULL)
        return NULL;

    gint64 deadline = g_get_monotonic_time() + TRIAL_SECONDS * G_TIME_SPAN_SECOND;
    g_autoptr(json_t) logs = fl_read_logs(call->store, NULL, 0, G_MAXINT64, TRIAL_LOGS + 1);
    g_autoptr(json_t) trial = json_pack("{s:i, s:[], s:[]}", "matched", 0, "causes", "matches");
    g_autoptr(json_t) causes = json_object();
    gsize searched = 0;

    while (searched < MIN(json_array_size(logs), TRIAL_LOGS) && g_get_monotonic_time() < deadline) {
        gint64 failure = fl_json_get_integer(json_array_get(logs, searched++), "failure");
        g_autoptr(GBytes) log = fl_store_dup_failure_log(call->store, failure);
        g_autofree char *text = NULL;
        guint line = 0;

        if (log != NULL && !fl_trial_find(pattern, log, &line, &text, error))
            return NULL;
        if (line > 0)
            count_match(call, trial, causes, failure,
                        json_pack("{s:i, s:s}", "line", (int)line, "text", text));
    }
    fl_json_set(trial, "searched", json_integer((json_int_t)searched));
    fl_json_set(trial, "complete", json_boolean(searched == json_array_size(logs)));
    return g_steal_pointer(&trial);
}

json_t *
fl_answer_keep_rule(const FlCall *call, GError **error)
{
    const json_t *rule = call->body;
    g_autofree char *text =
        fl_trial_dup_file(fl_json_get_string(rule, "id"), fl_json_get_string(rule, "title"),
                          fl_json_get_string(rule, "pattern"), fl_json_get_string(rule, "category"),
                          fl_json_get_string(rule, "advice"), error);

    return text != NULL ? fl_keep_rule(call, text, error) : NULL;
}
