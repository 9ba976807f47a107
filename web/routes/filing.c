/* A person asks for a cause's issue. Whoever has the tracker's token then files it. */
#include "schema/decisions/issues.h"
#include "schema/facts/trackers.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"
#include "web/routes/issues.h"
#include "web/routes/rows.h"

static json_t *
dup_triage(const FlCall *call)
{
    g_autoptr(json_t) row = fl_dup_cause_row(call->store, call->cause);

    return json_incref(json_object_get(row, "triage"));
}

json_t *
fl_answer_filing(const FlCall *call, GError **error)
{
    g_autofree char *tracker = fl_store_dup_tracker_url(call->store, call->project);
    g_autoptr(json_t) triage = dup_triage(call);
    FlIssueState state = fl_issue_state_from_string(fl_json_get_string(triage, "issue_state"));

    if (tracker == NULL) {
        fl_fail(error, FL_ERROR_INVALID, "the project has no `tracker` in its configuration");
        return NULL;
    }
    if (state == FL_ISSUE_FILING ||
        (fl_json_get(triage, "issue") != NULL && state != FL_ISSUE_GONE))
        return g_steal_pointer(&triage);

    g_autoptr(FlIssue) unlinked =
        fl_store_dup_issue(call->store, fl_store_find_unlinked_issue(call->store, call->cause));

    if (unlinked != NULL)
        fl_link_issue(call->store, call->project, unlinked, call->author);
    else
        fl_ask_for_issue(call->store, call->project, call->cause, call->author);
    return dup_triage(call);
}
