#include "daemon/trackers/comments.h"

#include "classifiers/issues/text.h"
#include "daemon/trackers/news.h"
#include "schema/conclusions/editions.h"
#include "schema/decisions/issues.h"

static void
note_comment(FlIssue *issue)
{
    issue->comments++;
    fl_issue_set_text(&issue->sending, NULL);
}

gboolean
fl_comments_end_doubt(FlVisit *self, GError **error)
{
    for (FlIssueStep step = FL_STEP_TELL_BACK; step <= FL_STEP_TELL_CULPRIT; step++) {
        gboolean found = FALSE;

        if (!fl_visit_is_in_doubt(self, step))
            continue;
        if (!fl_visit_look_for(self, step, &found, error))
            return FALSE;
        if (found) {
            fl_issue_take_step(self->issue, self->cause, step);
            note_comment(self->issue);
        }
    }
    fl_issue_set_text(&self->issue->sending, NULL);
    return TRUE;
}

/* It has each companion's marker too, so that they find it if faultline stops before noting it. */
static char *
dup_comment(const FlVisit *self, FlIssueStep step, const GPtrArray *companions, GError **error)
{
    const FlTending *tending = self->tending;
    const FlIssue *issue = self->issue;
    FlIssueNews news = {self->subject, step, companions, tending->dashboard,
                        issue->own && self->tracker->wire.settings->closes && !issue->settled};
    g_autoptr(GPtrArray) markers = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(markers, fl_visit_dup_marker(issue, step));
    for (guint i = 0; i < companions->len; i++)
        g_ptr_array_add(markers,
                        fl_visit_dup_marker(((FlIssueFellow *)companions->pdata[i])->issue, step));
    g_ptr_array_add(markers, NULL);
    fl_store_begin_read(tending->store);
    fl_store_use_live_edition(tending->store, tending->project);

    g_autofree char *markdown = fl_news_dup_comment(tending->store, &news);
    g_autofree char *head = g_strjoinv("\n", (char **)markers->pdata);

    return fl_store_commit(tending->store, error) ? fl_issue_dup_comment(head, markdown) : NULL;
}

static gboolean
post_comment(FlVisit *self, FlIssueStep step, GError **error)
{
    g_autoptr(GPtrArray) companions = fl_issue_list_companions(self->cause, step);
    g_autofree char *text = dup_comment(self, step, companions, error);

    if (text == NULL || !fl_visit_post(self, step, text, error))
        return FALSE;
    fl_store_begin(self->tending->store);
    for (guint i = 0; i < companions->len; i++) {
        FlIssueFellow *fellow = companions->pdata[i];

        fl_issue_take_step(fellow->issue, &fellow->cause, step);
        note_comment(fellow->issue);
        fl_store_update_issue(self->tending->store, fellow->issue);
    }
    return fl_store_commit(self->tending->store, error);
}

/* A database that was put back to an earlier copy does not know what it has said, so it looks. */
gboolean
fl_comments_tell(FlVisit *self, FlIssueStep step, GError **error)
{
    gboolean found = FALSE;

    if (!fl_visit_look_for(self, step, &found, error) ||
        (!found && !post_comment(self, step, error)))
        return FALSE;
    note_comment(self->issue);
    return TRUE;
}
