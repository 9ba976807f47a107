#include "daemon/pipeline/trials/reading.h"

#include "classifiers/log/explain.h"
#include "classifiers/log/reports.h"
#include "classifiers/trials/judge.h"
#include "classifiers/warnings/identity.h"
#include "schema/facts/trials.h"
#include "schema/read/causes.h"
#include "schema/read/investigations.h"
#include "schema/read/warnings.h"
#include "schema/records/warnings.h"
#include "web/routes/comparison.h"

typedef struct {
    const FlEdition *edition;
    const FlInquiry *inquiry;
} Reader;

/* The cause may be known by a line that only the test's last pass sets apart. */
static GPtrArray *
explain(const FlTrialResult *failure, gpointer data)
{
    const FlEdition *edition = ((const Reader *)data)->edition;
    const FlLogUse use = {failure->test, failure->status, failure->detail};
    GPtrArray *findings =
        fl_explain_against(edition->rules, failure->log, use.test, use.status, use.detail, NULL);

    if (failure->test != NULL)
        g_ptr_array_extend_and_steal(
            findings, fl_compare_unstored_log(edition->store, edition->project, edition->rules,
                                              failure->log, &use, 0, 0));
    return findings;
}

/* At another commit the failing code may be in another place. */
static gboolean
is_of_cause(const FlFinding *finding, const char *test, gpointer data)
{
    const FlQuestion *question = ((const Reader *)data)->inquiry->question;
    g_autofree char *cause = fl_read_cause_of_fingerprint(question->store, finding->fingerprint)
                                 ?: fl_read_cause_of_gist(question->store, finding->gist, test);

    if (cause == NULL && test == NULL)
        return fl_read_has_gist(question->store, question->cause, finding->gist);
    return g_strcmp0(cause, question->cause) == 0;
}

/* A trial may tell more or less of where its checkout is than the builds did. */
static gboolean
is_the_warning(const FlQuestion *question, const FlFinding *finding)
{
    g_autofree char *cause = fl_read_cause_of_fingerprint(question->store, finding->fingerprint);
    g_autofree char *sought =
        cause == NULL ? fl_read_cause_fingerprint(question->store, question->cause) : NULL;

    return sought != NULL ? fl_warning_may_be(finding->fingerprint, sought)
                          : g_strcmp0(cause, question->cause) == 0;
}

/* The title of the cause's warning, if TEXT has it. */
static char *
dup_step_warning(Reader *reader, const char *text, gboolean of_configure)
{
    g_autoptr(FlWarnings) warnings = fl_warnings_new(of_configure);

    fl_warnings_read(warnings, text);
    fl_warnings_finish(warnings);

    g_autoptr(GHashTable) findings = fl_warnings_dup_findings(warnings->text->str);
    g_autoptr(GList) all = g_hash_table_get_values(findings);

    for (const GList *link = all; link != NULL; link = link->next)
        if (is_the_warning(reader->inquiry->question, link->data))
            return g_strdup(((const FlFinding *)link->data)->title);
    return NULL;
}

/* Likewise of its report, by one of TESTS. `ctest -V` puts a test's number before its lines. */
static char *
dup_report(Reader *reader, const char *text, char **tests)
{
    g_autoptr(GRegex) number = g_regex_new("(?m)^\\d+: ", G_REGEX_RAW, 0, NULL);
    char *plain = g_regex_replace_literal(number, text, -1, 0, "", 0, NULL);
    g_autoptr(GBytes) log = g_bytes_new_take(plain, strlen(plain));

    for (char **test = tests; *test != NULL; test++) {
        g_autoptr(GPtrArray) reports = fl_reports_find(reader->edition->rules, log, *test);

        for (guint i = 0; i < reports->len; i++)
            if (is_of_cause(reports->pdata[i], *test, reader))
                return g_strdup(((const FlFinding *)reports->pdata[i])->title);
    }
    return NULL;
}

/* A trial that went well is good only if its output would have shown the warning. */
static FlAnswer
judge_warning(const FlJudge *judge, const char *step, const FlTrialOutput *output, int exit_status,
              char **reason)
{
    g_autofree char *text = g_utf8_make_valid(g_bytes_get_data(output->log, NULL) ?: "",
                                              (gssize)g_bytes_get_size(output->log));

    *reason = judge->in_build
                  ? dup_step_warning(judge->data, text, g_strcmp0(step, "configure") == 0)
                  : dup_report(judge->data, text, (char **)judge->tests);
    if (*reason != NULL)
        return FL_ANSWER_BAD;

    FlAnswer answer = fl_judge_trial(judge, output, exit_status, reason);
    gboolean hidden =
        !judge->in_build && output->results->len > 0 && strstr(text, ": Test command: ") == NULL;
    gboolean cut = strstr(text, " bytes left out]\n") != NULL;

    if (answer != FL_ANSWER_GOOD)
        return answer;
    g_free(*reason);
    *reason = g_strdup(hidden ? "the output of a test that passed is missing; give ctest -V"
                       : cut  ? "the output was too long to keep"
                              : "it gave no such warning");
    return hidden || cut ? FL_ANSWER_SKIP : FL_ANSWER_GOOD;
}

FlAnswer
fl_read_trial(const FlEdition *edition, const FlInquiry *inquiry, const json_t *attempt,
              char **reason)
{
    const json_t *task = json_object_get(attempt, "task");
    FlTrialEnd end = {FL_ANSWER_SKIP};
    g_autoptr(FlTrialOutput) output =
        fl_store_dup_trial(edition->store, fl_json_get_integer(attempt, "id"), &end);

    if (end.said != FL_ANSWER_AWAITED) {
        *reason = g_strdup("a person said so");
        return end.said;
    }

    g_auto(GStrv) tests = fl_inquiry_dup_tests(inquiry, task);
    const FlJudge judge = {(const char *const *)tests,
                           g_strcmp0(fl_json_get_string(task, "step"), "test") != 0,
                           fl_json_get_boolean(task, "shared"),
                           explain,
                           is_of_cause,
                           &(Reader){edition, inquiry}};

    if (inquiry->question->warns)
        return judge_warning(&judge, fl_json_get_string(task, "step"), output, end.exit_status,
                             reason);
    return fl_judge_trial(&judge, output, end.exit_status, reason);
}
