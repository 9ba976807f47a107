#include "web/api/route.h"

#include "schema/conclusions/editions.h"
#include "schema/read/builds.h"
#include "schema/read/causes.h"
#include "schema/read/failures.h"
#include "schema/read/projects.h"
#include "schema/records/error.h"
#include "web/api/document.h"
#include "web/routes/answers.h"

/* By operationId. The operations that are not plain JSON are in dispatch.c. */
static const struct {
    const char *id;
    FlAnswerFunc *answer;
} answers[] = {
    {"getStatus", fl_answer_status},
    {"listProjects", fl_read_projects},
    {"getOverview", fl_answer_overview},
    {"getScorecard", fl_answer_scorecard},
    {"listConfigurations", fl_answer_configurations},
    {"listEvents", fl_read_events},
    {"getSources", fl_answer_sources},
    {"listCauses", fl_answer_causes},
    {"listRanges", fl_answer_ranges},
    {"listRangeCauses", fl_answer_range_causes},
    {"getCause", fl_answer_cause},
    {"listFingerprints", fl_read_fingerprints},
    {"listCauseFailures", fl_read_cause_failures},
    {"getGrid", fl_answer_grid},
    {"listCommits", fl_answer_commits},
    {"getReport", fl_answer_report},
    {"fileIssue", fl_answer_filing},
    {"addCauseVerdict", fl_answer_cause_verdict},
    {"addBuildVerdict", fl_answer_build_verdict},
    {"undoVerdict", fl_answer_undo},
    {"addVerdicts", fl_answer_batch_verdict},
    {"listVerdicts", fl_answer_verdicts},
    {"getFailure", fl_answer_failure},
    {"getLog", fl_answer_log},
    {"getLogText", fl_answer_log_text},
    {"searchLog", fl_answer_log_search},
    {"compareLog", fl_answer_comparison},
    {"listBuilds", fl_read_builds},
    {"getBuild", fl_answer_build},
    {"listBuildCauses", fl_answer_build_causes},
    {"listBuildFailures", fl_read_build_failures},
    {"getGate", fl_answer_gate},
    {"listExpectedTests", fl_answer_expected_tests},
    {"listNewWarnings", fl_answer_new_warnings},
    {"listTests", fl_read_tests},
    {"listResults", fl_answer_results},
    {"listTimes", fl_answer_times},
    {"search", fl_answer_search},
    {"searchCauses", fl_answer_search_causes},
    {"tryRule", fl_answer_trial},
    {"keepRule", fl_answer_keep_rule},
    {"explain", fl_answer_explain},
    {"takeTrial", fl_answer_next_trial},
    {"renewLease", fl_answer_renewal},
    {"answerTrial", fl_answer_trial_output},
    {"getTrialLog", fl_answer_trial_log},
    {"startBisection", fl_answer_bisection},
    {"takeBisectionTrial", fl_answer_bisection_trial},
};

/* A template has at most one variable. */
static gboolean
match_template(FlRoute *self, const char *template, const char *path)
{
    const char *open = strchr(template, '{');

    if (open == NULL)
        return g_str_equal(template, path);

    const char *tail = strchr(open, '}') + 1;
    gsize before = open - template;
    gsize fixed = before + strlen(tail);

    if (strlen(path) <= fixed || strncmp(path, template, before) != 0 ||
        !g_str_has_suffix(path, tail))
        return FALSE;

    g_autofree char *subject = g_strndup(path + before, strlen(path) - fixed);

    if (strchr(subject, '/') != NULL)
        return FALSE;
    self->subject = g_steal_pointer(&subject);
    self->subject_kind = g_strndup(open + 1, tail - open - 2);
    return TRUE;
}

gboolean
fl_route_find(FlRoute *self, const char *method, const char *path)
{
    g_autofree char *key = g_ascii_strdown(method, -1);
    const char *template = NULL;
    json_t *item = NULL;

    json_object_foreach (json_object_get(fl_document_get(), "paths"), template, item) {
        if (match_template(self, template, path)) {
            self->item = item;
            break;
        }
    }
    self->id = fl_json_get_string(json_object_get(self->item, key), "operationId");
    if (self->id == NULL)
        return FALSE;
    self->operation = json_object_get(self->item, key);
    self->scope = fl_scope_from_string(fl_json_get_string(self->operation, "x-scope"));
    /* Whoever may triage may bisect, and so run trials. */
    if (self->scope == FL_SCOPE_WORK)
        self->scope |= FL_SCOPE_TRIAGE;
    return TRUE;
}

void
fl_route_clear(FlRoute *self)
{
    g_free(self->subject_kind);
    g_free(self->subject);
}

gboolean
fl_route_fail_missing(const FlRoute *self, GError **error)
{
    return fl_fail(error, FL_ERROR_NOT_FOUND, "there is no %s \"%s\"", self->subject_kind,
                   self->subject);
}

gboolean
fl_route_writes(const FlRoute *self)
{
    return (self->scope & FL_SCOPE_TRIAGE) && !g_str_equal(self->id, "tryRule") &&
           !g_str_equal(self->id, "takeTrial");
}

/* A cursor is a few integers with dots between them. */
static gboolean
read_cursor(FlCall *call, GError **error)
{
    const char *cursor = fl_call_get_string(call, "cursor");

    call->limit = fl_call_get_integer(call, "limit");
    call->resumed = cursor != NULL;
    if (cursor == NULL)
        return TRUE;

    g_auto(GStrv) parts = g_strsplit(cursor, ".", FL_CURSOR_PARTS);

    for (gsize i = 0; parts[i] != NULL; i++) {
        if (!g_ascii_string_to_signed(parts[i], 10, -G_MAXINT64 / 2, G_MAXINT64 / 2,
                                      &call->cursor[i], NULL))
            return fl_fail(error, FL_ERROR_INVALID,
                           "\"cursor\" must be the \"next\" of an earlier reply");
    }
    return TRUE;
}

static json_t *
answer_for_subject(const FlRoute *self, FlCall call, GError **error)
{
    g_autoptr(json_t) subject = NULL;
    g_autofree char *cause = NULL;

    if (self->subject != NULL) {
        subject = fl_read_subject(call.store, self->subject_kind, self->subject);
        call.project = fl_json_get_integer(subject, "project");
        fl_store_use_live_edition(call.store, call.project);
        if (g_str_equal(self->subject_kind, "cause"))
            call.cause = cause = fl_read_todays_id(call.store, self->subject);
        if (subject == NULL || (g_str_equal(self->subject_kind, "cause") && cause == NULL)) {
            fl_route_fail_missing(self, error);
            return NULL;
        }
        call.id = fl_json_get_integer(subject, "id");
    }
    for (gsize i = 0; i < G_N_ELEMENTS(answers); i++) {
        if (g_str_equal(self->id, answers[i].id))
            return answers[i].answer(&call, error);
    }
    fl_fail(error, FL_ERROR_NOT_FOUND, "only a daemon answers %s", self->id);
    return NULL;
}

json_t *
fl_route_answer(const FlRoute *self, FlCall call, GError **error)
{
    const json_t *schema = fl_document_get_body_schema(self->operation);
    g_autoptr(json_t) params = fl_document_read_params(self->operation, call.params, error);
    g_autoptr(GError) refusal = NULL;

    call.params = params;
    if (params == NULL || !read_cursor(&call, error) ||
        (schema != NULL && !fl_document_check_body(schema, call.body, error)))
        return NULL;
    if (fl_route_writes(self))
        fl_store_begin(call.store);
    else
        fl_store_begin_read(call.store);

    g_autoptr(json_t) reply = answer_for_subject(self, call, &refusal);

    if (reply != NULL)
        return fl_store_commit(call.store, error) ? g_steal_pointer(&reply) : NULL;
    /* A database that failed also makes things look absent. */
    if (fl_store_check(call.store, error)) {
        if (refusal != NULL)
            g_propagate_error(error, g_steal_pointer(&refusal));
        else
            fl_fail(error, FL_ERROR_STORAGE, "the database lacks a part of the answer");
    }
    fl_store_rollback(call.store);
    return NULL;
}
