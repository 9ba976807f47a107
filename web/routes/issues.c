#include "web/routes/issues.h"

#include <time.h>

#include "schema/decisions/issues.h"
#include "schema/decisions/verdicts.h"
#include "schema/facts/trackers.h"
#include "schema/read/issues.h"
#include "schema/read/summaries.h"
#include "schema/read/verdicts.h"

FlIssueCause
fl_describe_issue_cause(const FlTriage *triage, const GArray *branches)
{
    return (FlIssueCause){
        .state = triage->cause->status.state,
        .branches = branches,
        .kind = triage->cause->status.kind,
        .muted = triage->mute != NULL,
        .standing = triage->cause->status.standing,
        .culprit = triage->culprit != NULL ? triage->culprit->commit : NULL,
        .linked = triage->issue != NULL,
        .last_seen = triage->cause->status.last_seen,
        .returned = triage->cause->status.regression ? triage->cause->status.onset : 0,
    };
}

void
fl_add_issue_state(FlStore *store, const FlTriage *triage, json_t *object)
{
    const char *cause = triage->cause->id;
    gint64 id = fl_store_find_asked_issue(store, cause);

    if (id == 0 && triage->issue != NULL)
        id = fl_store_find_linked_issue(store, cause, triage->issue->url);

    g_autoptr(FlIssue) issue = id != 0 ? fl_store_dup_issue(store, id) : NULL;
    g_autoptr(json_t) tracker = issue != NULL ? fl_read_tracker(store) : NULL;
    FlIssueState state = issue != NULL ? issue->state : FL_ISSUE_UNKNOWN;
    const char *problem = tracker != NULL ? issue->problem : NULL;

    if (state == FL_ISSUE_FILING && tracker == NULL)
        problem = "the project has no tracker any more";
    if (state != FL_ISSUE_UNKNOWN && fl_json_get_boolean(tracker, "failed"))
        problem = fl_json_get_string(tracker, "last_error");
    fl_json_set(object, "issue_state", json_string(fl_issue_state_to_string(state)));
    fl_json_set(object, "issue_closed_early",
                json_boolean(fl_issue_is_flagged(state, triage->cause->status.state)));
    fl_json_set(object, "issue_problem", json_string(problem));
}

json_t *
fl_describe_tracker(FlStore *store)
{
    json_t *tracker = fl_read_tracker(store);

    if (tracker == NULL)
        return NULL;

    json_t *troubles = fl_read_issue_troubles(store);
    const char *state = fl_json_get(tracker, "last_success") != NULL ? "working" : "untried";

    if (fl_json_get_boolean(tracker, "failed") || json_array_size(troubles) > 0)
        state = "failing";
    json_object_del(tracker, "failed");
    fl_json_set(tracker, "state", json_string(state));
    fl_json_set(tracker, "troubles", troubles);
    return tracker;
}

gint64
fl_ask_for_issue(FlStore *store, gint64 project, const char *cause, const char *author)
{
    g_autoptr(FlIssue) issue = g_new0(FlIssue, 1);

    *issue = (FlIssue){.cause = g_strdup(cause),
                       .own = TRUE,
                       .author = g_strdup(author),
                       .asked = time(NULL),
                       .state = FL_ISSUE_FILING,
                       .told = FL_STATE_ACTIVE};
    fl_store_add_issue(store, project, issue);
    return issue->id;
}

void
fl_link_issue(FlStore *store, gint64 project, FlIssue *issue, const char *author)
{
    g_autoptr(json_t) value = json_pack("{s:s}", "url", issue->url);
    FlVerdict verdict = {project, "issue", value, author, issue->cause};
    G_GNUC_UNUSED g_autofree char *fingerprint =
        fl_read_anchor(store, issue->cause, &verdict.anchor);

    issue->verdict = fl_store_add_verdict(store, &verdict);
    fl_store_update_issue(store, issue);
}

static void
watch_link(FlStore *store, gint64 project, gint64 verdict, const char *id)
{
    FlCauseSummary *summary = fl_read_summary(store, id);

    if (summary == NULL)
        return;

    g_autoptr(FlTriage) triage = fl_triage_new(summary, time(NULL));
    g_autoptr(GArray) branches = fl_read_issue_branches(store, id);
    FlIssueCause cause = fl_describe_issue_cause(triage, branches);
    g_autoptr(FlIssue) issue = g_new0(FlIssue, 1);

    *issue = (FlIssue){.cause = g_strdup(id), .verdict = verdict, .asked = time(NULL)};
    fl_issue_catch_up(issue, &cause);
    fl_store_add_issue(store, project, issue);
}

void
fl_watch_links(FlStore *store, gint64 project, const char *cause)
{
    g_autofree char *tracker = fl_store_dup_tracker_url(store, project);
    g_autoptr(json_t) links = tracker != NULL ? fl_store_list_unwatched_links(store, cause) : NULL;

    for (gsize i = 0; i < json_array_size(links); i++)
        watch_link(store, project, fl_json_get_integer(json_array_get(links, i), "verdict"),
                   fl_json_get_string(json_array_get(links, i), "cause"));
}
