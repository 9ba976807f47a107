/* A cause in full: what is stored, and what is worked out when it is asked for. */
#include "classifiers/history/scope.h"
#include "schema/facts/logs.h"
#include "schema/facts/trackers.h"
#include "schema/read/causes.h"
#include "schema/read/failures.h"
#include "schema/read/incidents.h"
#include "web/routes/answers.h"
#include "web/routes/grid.h"
#include "web/routes/lines.h"
#include "web/routes/mutes.h"
#include "web/routes/results.h"
#include "web/routes/rows.h"
#include "web/routes/trials/investigation.h"
#include "web/routes/trials/reproducer.h"
#include "web/routes/warnings.h"

#define LINES_BEFORE 4
#define LINES_AFTER 7

/* Without evidence, the end of the log is what there is to see. */
static json_t *
dup_context(FlStore *store, const json_t *cause)
{
    g_autoptr(GBytes) log = fl_store_dup_failure_log(store, fl_json_get_integer(cause, "failure"));
    gint64 line = fl_json_get_integer(json_object_get(cause, "evidence"), "line");
    FlLines lines = fl_lines_of(log);

    if (line == 0) {
        for (FlLines all = lines; fl_lines_next(&all);)
            line = all.number - LINES_AFTER;
    }
    return fl_lines_dup_window(&lines, line - LINES_BEFORE, LINES_BEFORE + 1 + LINES_AFTER);
}

static json_t *
describe_places(const FlCall *call, const json_t *cause)
{
    g_autoptr(json_t) rows = fl_list_places(call, cause);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(FlPlace));
    guint failing = 0;
    json_t *row = NULL;
    gsize i = 0;

    json_array_foreach (rows, i, row) {
        FlPlace place = {fl_json_get_string(row, "site"), fl_json_get_string(row, "name"),
                         fl_json_get_string(row, "host"), fl_json_get_boolean(row, "failed")};

        g_array_append_val(places, place);
        failing += place.failed;
    }
    /* One bad night of a machine says nothing about the configuration that ran on it. */
    if (failing == 1 && g_strcmp0(fl_json_get_string(cause, "category"), "environment") == 0)
        return NULL;
    return fl_scope_describe((const FlPlace *)(gpointer)places->data, places->len);
}

static json_t *
describe_timeout(FlStore *store, const json_t *failure)
{
    if (g_strcmp0(fl_json_get_string(failure, "status"), "timeout") != 0)
        return NULL;

    g_autoptr(GArray) passes = fl_list_passing_seconds(store, fl_json_get_integer(failure, "id"));

    return fl_scope_describe_timeout((const double *)(gpointer)passes->data, passes->len,
                                     json_number_value(json_object_get(failure, "seconds")));
}

static json_t *
dup_scope(const FlCall *call, const json_t *cause, const json_t *failure)
{
    g_autoptr(json_t) places = describe_places(call, cause);
    g_autoptr(json_t) timeout = describe_timeout(call->store, failure);

    return json_pack("[O*, O*]", json_object_get(places, "text"), json_object_get(timeout, "text"));
}

static json_t *
list_incidents(const FlCall *call, const FlTriage *triage)
{
    json_t *incidents = json_array();

    for (gint64 ordinal = 0;; ordinal++) {
        json_t *incident = fl_read_incident(call->store, call->cause, ordinal,
                                            fl_call_get_boolean(call, "commits"));

        if (incident == NULL)
            return incidents;

        g_autoptr(FlShortlist) shortlist = fl_dup_shortlist(call->store, triage, ordinal);

        fl_add_shortlist(incident, shortlist, G_MAXUINT);
        fl_json_set(incident, "investigation",
                    fl_dup_investigation(call->store, call->cause, ordinal, incident, TRUE));
        json_array_append_new(incidents, incident);
    }
}

json_t *
fl_answer_cause(const FlCall *call, GError **error)
{
    g_autoptr(FlTriage) triage = fl_dup_triage(call->store, call->cause);
    json_t *cause = triage != NULL ? fl_describe_cause(call->store, triage) : NULL;

    if (cause == NULL)
        return NULL;

    g_autoptr(json_t) failure =
        fl_read_failure_row(call->store, fl_json_get_integer(cause, "failure"));
    g_autofree char *tracker = fl_store_dup_tracker_url(call->store, call->project);

    fl_add_cause_details(call->store, cause);
    fl_add_mute_ends(call->store, json_object_get(cause, "verdicts"));
    fl_json_set(cause, "incidents", list_incidents(call, triage));
    fl_json_set(cause, "context", dup_context(call->store, cause));
    fl_json_set(cause, "places", fl_describe_warning_places(call->store, call->cause));
    fl_json_set(cause, "scope", dup_scope(call, cause, failure));
    fl_json_set(
        cause, "investigation",
        fl_dup_investigation(call->store, call->cause, 0, fl_json_get(cause, "incident"), TRUE));
    fl_json_set(cause, "tracker", json_string(tracker));
    fl_add_reproducer(call, cause, failure);
    return cause;
}
