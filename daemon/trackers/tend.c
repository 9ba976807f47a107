#include "daemon/trackers/tend.h"

#include "classifiers/issues/text.h"
#include "daemon/system/dates.h"
#include "daemon/trackers/comments.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/editions.h"
#include "schema/decisions/issues.h"
#include "schema/records/error.h"
#include "web/routes/report.h"

#define GONE "the issue was deleted, or moved where the token cannot follow"

static char *
dup_body(const FlVisit *self, GError **error)
{
    const FlTending *tending = self->tending;
    FlCall call = {tending->store, tending->project, self->issue->cause, .url = tending->dashboard};

    fl_store_begin_read(tending->store);
    fl_store_use_live_edition(tending->store, tending->project);

    g_autoptr(json_t) report = fl_dup_report(&call, self->issue->url);

    if (!fl_store_commit(tending->store, error) ||
        (report == NULL &&
         !fl_fail(error, FL_ERROR_NOT_FOUND, "the cause has just changed its id")))
        return NULL;
    return fl_issue_dup_body(self->remote.body, self->issue->key,
                             fl_json_get_string(report, "markdown"));
}

static void
observe(FlVisit *self)
{
    fl_issue_set_text(&self->issue->address, self->remote.address);
    fl_issue_observe(self->issue, self->cause, self->remote.open ? FL_ISSUE_OPEN : FL_ISSUE_CLOSED);
}

static gboolean
record_filing(FlVisit *self, GError **error)
{
    const FlTending *tending = self->tending;
    FlIssue *issue = self->issue;
    g_autoptr(FlIssue) stored = NULL;

    fl_store_begin(tending->store);
    /* A rebuild may have ended meanwhile, or a merge. */
    fl_store_use_live_edition(tending->store, tending->project);
    stored = fl_store_dup_issue(tending->store, issue->id);
    if (stored != NULL && stored->cause != NULL)
        fl_issue_set_text(&issue->cause, stored->cause);
    observe(self);
    fl_issue_set_text(&issue->url, self->remote.url);
    fl_issue_set_text(&issue->sending, NULL);
    issue->filed = fl_store_get_newest_start(tending->store);
    fl_link_issue(tending->store, tending->project, issue, issue->author ?: "faultline");
    return fl_store_commit(tending->store, error);
}

static gboolean
file(FlVisit *self, GError **error)
{
    FlIssue *issue = self->issue;
    gboolean wanted =
        fl_issue_is_still_wanted(issue, self->cause, self->tracker->wire.settings->kinds);
    gboolean found = FALSE;

    if ((wanted || issue->sending != NULL) && !fl_visit_look_for(self, FL_STEP_FILE, &found, error))
        return FALSE;
    if (self->tending->dry) {
        if (wanted && !found)
            fl_visit_say(self, FL_STEP_FILE);
        return TRUE;
    }
    if (!found && !wanted) {
        fl_store_drop_issue(self->tending->store, issue->id);
        return TRUE;
    }
    if (!found) {
        g_autofree char *body = dup_body(self, error);

        fl_issue_take_step(issue, self->cause, FL_STEP_FILE);
        if (body == NULL || !fl_visit_post(self, FL_STEP_FILE, body, error))
            return FALSE;
    } else if (issue->sending == NULL) {
        fl_issue_catch_up(issue, self->cause);
    }
    if (!record_filing(self, error))
        return FALSE;
    fl_visit_say(self, FL_STEP_FILE);
    return TRUE;
}

static gboolean
follow_move(FlVisit *self, GError **error)
{
    const FlTending *tending = self->tending;
    g_autofree char *words =
        g_strconcat("it has moved to ", self->remote.url, ", and is followed there", NULL);

    if (tending->dry)
        return TRUE;
    fl_store_begin(tending->store);
    fl_store_move_issue_links(tending->store, tending->project, self->issue->url, self->remote.url);
    fl_visit_note_trouble(self, words);
    fl_issue_set_text(&self->issue->url, self->remote.url);
    return fl_store_commit(tending->store, error);
}

static gboolean
read_issue(FlVisit *self, GError **error)
{
    FlIssue *issue = self->issue;

    if (!fl_tracker_read_issue(self->tracker, issue->address, &self->remote, error))
        return FALSE;
    if (self->remote.address == NULL) {
        if (issue->state != FL_ISSUE_GONE)
            fl_visit_note_trouble(self, GONE);
        issue->state = FL_ISSUE_GONE;
        return TRUE;
    }
    if (!g_str_equal(issue->address, self->remote.address) &&
        !g_str_equal(issue->url, self->remote.url) && !follow_move(self, error))
        return FALSE;
    observe(self);
    return TRUE;
}

static gboolean
perform(FlVisit *self, FlIssueStep step, GError **error)
{
    const char *address = self->issue->address;

    if (step == FL_STEP_CLOSE || step == FL_STEP_REOPEN)
        return fl_tracker_set_open(self->tracker, address, step == FL_STEP_REOPEN, error);
    if (step == FL_STEP_LABEL) {
        g_autoptr(json_t) labels = fl_issue_list_new_labels(self->issue, self->cause);

        return fl_tracker_add_labels(self->tracker, address, labels, error);
    }
    if (step == FL_STEP_EDIT) {
        g_autofree char *body = dup_body(self, error);

        return body != NULL && (g_strcmp0(body, self->remote.body) == 0 ||
                                fl_tracker_set_body(self->tracker, address, body, error));
    }
    return step == FL_STEP_SPARE || fl_comments_tell(self, step, error);
}

/* An edit or a label that is refused holds up neither the news nor the closing. */
static gboolean
take_steps(FlVisit *self, GError **error)
{
    FlIssue *issue = self->issue;
    gboolean closes = self->tracker->wire.settings->closes;
    FlIssueCause cause = *self->cause;
    g_autoptr(GError) refusal = NULL;

    for (FlIssueStep step; (step = fl_issue_choose_step(issue, &cause, closes)) != FL_STEP_NONE;) {
        g_autoptr(GError) problem = NULL;

        if (self->tending->dry || perform(self, step, &problem)) {
            fl_issue_take_step(issue, &cause, step);
            fl_visit_say(self, step);
            if (!fl_visit_save(self, error))
                return FALSE;
            continue;
        }
        g_clear_error(&refusal);
        refusal = g_steal_pointer(&problem);
        if (self->tracker->wire.down || (step != FL_STEP_EDIT && step != FL_STEP_LABEL))
            break;
        if (step == FL_STEP_EDIT)
            cause.outline = issue->written;
        else
            cause.labels = NULL;
    }
    if (refusal == NULL)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&refusal));
    return FALSE;
}

static gboolean
visit(FlVisit *self, GError **error)
{
    FlIssue *issue = self->issue;

    if (!(issue->state == FL_ISSUE_FILING ? file(self, error) : read_issue(self, error)))
        return FALSE;
    return issue->state == FL_ISSUE_FILING || issue->state == FL_ISSUE_GONE ||
           (fl_comments_end_doubt(self, error) && take_steps(self, error));
}

gboolean
fl_tend(const FlTending *self, FlIssue *issue, const FlIssueSubject *subject, GError **error)
{
    FlVisit state = {self, self->tracker, issue, subject, &subject->cause};
    g_autoptr(GError) problem = NULL;
    gboolean visited = visit(&state, &problem);

    fl_remote_issue_clear(&state.remote);
    /* The database may not have what ISSUE says, and the next round starts from what it has. */
    if (g_error_matches(problem, FL_ERROR, FL_ERROR_STORAGE)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    issue->checked = fl_now();
    fl_issue_set_text(&issue->seen, visited ? subject->outline : NULL);
    if (visited) {
        issue->failing_since = 0;
        fl_issue_set_text(&issue->problem, issue->state == FL_ISSUE_GONE ? GONE : NULL);
    } else if (!self->tracker->wire.down) {
        issue->failing_since = issue->failing_since ?: issue->checked;
        fl_issue_set_text(&issue->problem, problem->message);
        fl_visit_note_trouble(&state, problem->message);
    }
    if (!fl_visit_save(&state, error))
        return FALSE;
    if (!visited)
        g_propagate_error(error, g_steal_pointer(&problem));
    return visited;
}
