/* "Have we seen this before?": by words, by a pattern, or by a whole log. */
#include "classifiers/builds/names.h"
#include "classifiers/log/explain.h"
#include "classifiers/log/trial.h"
#include "schema/projects.h"
#include "schema/read/builds.h"
#include "schema/read/causes.h"
#include "schema/read/failures.h"
#include "schema/read/verdicts.h"
#include "schema/records/error.h"
#include "web/answers.h"
#include "web/lines.h"

#define SEARCH_BATCH 500
#define TRIAL_LOGS 2000
#define TRIAL_SECONDS 3
#define TRIAL_SAMPLES 20

/* The index parts words at anything but letters and digits; this finds them again. NULL if PHRASE
 * has none. */
static GRegex *
compile_phrase(const char *phrase)
{
    g_auto(GStrv) words = g_regex_split_simple("[^\\p{L}\\p{N}]+", phrase, 0, 0);
    g_autoptr(GString) pattern = g_string_new(NULL);

    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0')
            g_string_append_printf(pattern, "%s%s", pattern->len > 0 ? "[^a-z0-9]+" : "", *word);
    }
    return pattern->len > 0
               ? g_regex_new(pattern->str, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0,
                             NULL)
               : NULL;
}

static json_t *
find_phrase(const GRegex *phrase, GBytes *log)
{
    FlLines lines = fl_lines_of(log);
    const char *text = lines.rest;
    g_autoptr(GMatchInfo) match = NULL;
    int offset = 0;

    if (!g_regex_match_full(phrase, text, lines.end - text, 0, 0, &match, NULL))
        return NULL;
    g_match_info_fetch_pos(match, 0, &offset, NULL);
    while (lines.rest <= text + offset && fl_lines_next(&lines))
        continue;
    return fl_lines_dup_json(&lines);
}

/* The index knows nothing of time, so matches are put in order a batch at a time. The cursor is a
 * place in the batch, and the id that the batch lies below. */
static json_t *
find_logs(const FlCall *call, const char *words)
{
    gint64 ceiling = call->cursor[1] > 0 ? call->cursor[1] : G_MAXINT64 / 2;
    g_autoptr(json_t) logs = fl_read_logs(call->store, call->project, words, ceiling, SEARCH_BATCH);
    json_t *page = fl_call_cut_page(call, logs);
    json_t *log = NULL;
    gsize i = 0;

    json_object_del(page, "total");
    if (fl_json_get(page, "next") != NULL) {
        fl_json_set(page, "next",
                    json_sprintf("%s.%" G_GINT64_FORMAT, fl_json_get_string(page, "next"),
                                 call->cursor[1]));
    } else if (json_array_size(logs) == SEARCH_BATCH) {
        json_array_foreach (logs, i, log)
            ceiling = MIN(ceiling, fl_json_get_integer(log, "log"));
        fl_json_set(page, "next", json_sprintf("0.%" G_GINT64_FORMAT, ceiling));
    }
    return page;
}

json_t *
fl_answer_search(const FlCall *call, GError **error)
{
    const char *words = fl_call_get_string(call, "q");
    g_autoptr(GRegex) phrase = compile_phrase(words);

    if (phrase == NULL) {
        fl_fail(error, FL_ERROR_INVALID, "\"q\" must hold a letter or a digit");
        return NULL;
    }

    json_t *page = find_logs(call, words);
    json_t *items = json_object_get(page, "items");
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (items, i, item) {
        g_autoptr(GBytes) log =
            fl_read_log(call->store, fl_json_get_integer(item, "failure"), FALSE);
        json_t *row = fl_read_failure_row(call->store, fl_json_get_integer(item, "failure"));

        fl_json_set(row, "match", find_phrase(phrase, log));
        json_array_set_new(items, i, row);
    }
    return page;
}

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
    g_autoptr(json_t) logs =
        fl_read_logs(call->store, call->project, NULL, G_MAXINT64, TRIAL_LOGS + 1);
    g_autoptr(json_t) trial = json_pack("{s:i, s:[], s:[]}", "matched", 0, "causes", "matches");
    g_autoptr(json_t) causes = json_object();
    gsize searched = 0;

    while (searched < MIN(json_array_size(logs), TRIAL_LOGS) && g_get_monotonic_time() < deadline) {
        gint64 failure = fl_json_get_integer(json_array_get(logs, searched++), "failure");
        g_autoptr(GBytes) log = fl_read_log(call->store, failure, FALSE);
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

    return text != NULL ? fl_write_rule(call, text, error) : NULL;
}

static json_t *
describe_finding(const FlFinding *finding, const char *cause)
{
    json_t *frames = json_array();

    for (guint i = 0; i < finding->frames->len; i++) {
        const FlFrame *frame = finding->frames->pdata[i];

        json_array_append_new(frames,
                              json_pack("{s:s?, s:s?, s:i, s:i, s:b}", "function", frame->function,
                                        "file", frame->file, "line", (int)frame->line, "log_line",
                                        (int)frame->log_line, "own", frame->own));
    }
    return json_pack(
        "{s:s?, s:s, s:s?, s:s, s:s, s:s?, s:o?, s:s?, s:s?, s:s?, s:o}", "cause", cause,
        "fingerprint", finding->fingerprint, "rule", finding->rule, "title", finding->title,
        "category", finding->category, "advice", finding->advice, "evidence",
        finding->text != NULL
            ? json_pack("{s:i, s:s}", "line", (int)finding->line, "text", finding->text)
            : NULL,
        "reason", finding->reason, "caveat", finding->caveat, "test_case", finding->test_case,
        "frames", frames);
}

/* The name of the configuration of the request's build that the call names, or NULL. */
static char *
dup_configuration(const FlCall *call)
{
    const char *build = fl_call_get_string(call, "build");

    if (build == NULL)
        return NULL;

    g_autoptr(json_t) settings = fl_store_dup_project(call->store, call->project);
    g_autoptr(FlNames) names = fl_names_new(fl_json_get(settings, "name_rules"), NULL);
    g_autoptr(FlIdentity) identity =
        names != NULL ? fl_names_identify(names, "", build, "Pull Request", NULL) : NULL;

    return identity != NULL ? g_strdup(identity->name) : NULL;
}

json_t *
fl_answer_explain(const FlCall *call, GError **error)
{
    FlStatus status = FL_STATUS_FAILED;

    if (call->text == NULL || call->rules == NULL) {
        fl_fail(error, FL_ERROR_INVALID, "the body must be a log");
        return NULL;
    }
    if (fl_call_get_string(call, "status") != NULL)
        fl_status_from_string(fl_call_get_string(call, "status"), &status);

    g_autoptr(GPtrArray) found =
        fl_explain(call->rules, call->text, fl_call_get_string(call, "test"), status);
    g_autofree char *configuration = dup_configuration(call);
    g_autoptr(json_t) listed = json_array();
    json_t *findings = json_array();
    json_t *causes = json_array();

    for (guint i = 0; i < found->len; i++) {
        const FlFinding *finding = found->pdata[i];
        g_autofree char *cause =
            fl_read_cause_of_fingerprint(call->store, call->project, finding->fingerprint);

        json_array_append_new(findings, describe_finding(finding, cause));
        fl_add_standing(call, json_array_get(findings, i), finding->kind == FL_FINDING_LAUNCHER,
                        configuration);
        if (cause == NULL || fl_json_holds(listed, cause))
            continue;
        json_array_append_new(listed, json_string(cause));
        json_array_append_new(causes, fl_read_cause_row(call->store, cause));
    }
    return json_pack("{s:o, s:o}", "findings", findings, "causes", causes);
}
