#include "daemon/trackers/visit.h"

#include "classifiers/issues/text.h"
#include "daemon/system/dates.h"
#include "schema/decisions/issues.h"
#include "schema/facts/trackers.h"

/* Seconds for which a tracker may go on with a call whose reply was lost. GitHub stops after 10. */
#define AFTERMATH 15
#define LOOKING_PAUSE (3 * G_TIME_SPAN_SECOND)

static const struct {
    const char *name; /* stored, and in markers */
    const char *done;
    const char *planned;
} steps[] = {
    [FL_STEP_FILE] = {"issue", "Filed", "Would file"},
    [FL_STEP_REOPEN] = {NULL, "Reopened", "Would reopen"},
    [FL_STEP_EDIT] = {NULL, "Updated", "Would update"},
    [FL_STEP_LABEL] = {NULL, "Labelled", "Would label"},
    [FL_STEP_TELL_BACK] = {"back", "Commented \"back again\" on",
                           "Would comment \"back again\" on"},
    [FL_STEP_TELL_FIXED] = {"fixed", "Commented \"fixed\" on", "Would comment \"fixed\" on"},
    [FL_STEP_TELL_DISABLED] = {"disabled", "Commented \"disabled\" on",
                               "Would comment \"disabled\" on"},
    [FL_STEP_TELL_CULPRIT] = {"culprit", "Named the culprit on", "Would name the culprit on"},
    [FL_STEP_CLOSE] = {NULL, "Closed", "Would close"},
    [FL_STEP_SPARE] = {NULL, NULL, NULL},
};

gboolean
fl_visit_save(const FlVisit *self, GError **error)
{
    if (!self->tending->dry)
        fl_store_update_issue(self->tending->store, self->issue);
    return fl_store_check(self->tending->store, error);
}

void
fl_visit_note_trouble(const FlVisit *self, const char *words)
{
    g_autofree char *trouble =
        g_strconcat("the issue of cause ", self->issue->cause, ": ", words, NULL);

    if (!self->tending->dry)
        fl_store_note_tracker_trouble(self->tending->store, self->tending->project, trouble,
                                      fl_now());
}

static char *
dup_title(const FlVisit *self)
{
    return fl_issue_dup_title(fl_json_get_string(self->subject->row, "title")
                                  ?: self->issue->cause);
}

/* A dry run comes to each cause of a comment in turn, and names the comment only for the first. */
static gboolean
is_companions_turn(const FlVisit *self, FlIssueStep step)
{
    g_autoptr(GPtrArray) companions = fl_issue_list_companions(self->cause, step);

    return self->tending->dry && companions->len > 0 &&
           ((FlIssueFellow *)companions->pdata[0])->issue->id < self->issue->id;
}

void
fl_visit_say(const FlVisit *self, FlIssueStep step)
{
    if (step == FL_STEP_SPARE || is_companions_turn(self, step))
        return;

    g_autofree char *title = dup_title(self);
    g_autofree char *line = g_strdup_printf(
        "%s %s for cause %s: %s", self->tending->dry ? steps[step].planned : steps[step].done,
        self->issue->url ?: "an issue", self->issue->cause, title);

    if (self->tending->say != NULL)
        self->tending->say(line, self->tending->data);
}

char *
fl_visit_dup_marker(const FlIssue *issue, FlIssueStep step)
{
    g_autofree char *name = g_strdup_printf("%s.%u", issue->key, issue->comments + 1);

    return fl_issue_dup_marker(steps[step].name, step == FL_STEP_FILE ? issue->key : name);
}

gboolean
fl_visit_is_in_doubt(const FlVisit *self, FlIssueStep step)
{
    return g_strcmp0(self->issue->sending, steps[step].name) == 0;
}

gboolean
fl_visit_look_for(FlVisit *self, FlIssueStep step, gboolean *found, GError **error)
{
    FlIssue *issue = self->issue;
    g_autofree char *marker = fl_visit_dup_marker(issue, step);

    do {
        gboolean last = fl_now() >= issue->awaited || self->tending->dry;

        /* A day is more than two clocks differ by. */
        if (step == FL_STEP_FILE
                ? !fl_tracker_find_issue(self->tracker, marker, issue->asked - FL_DAY_SECONDS,
                                         &self->remote, error)
                : !fl_tracker_find_comment(self->tracker, issue->address, marker, found, error))
            return FALSE;
        if (step == FL_STEP_FILE)
            *found = self->remote.address != NULL;
        if (*found && issue->sending != NULL)
            fl_visit_note_trouble(self,
                                  "a reply was lost, and what had been posted was found again");
        if (*found || last) {
            issue->awaited = 0;
            return TRUE;
        }
    } while (fl_wire_pause(&self->tracker->wire, LOOKING_PAUSE, error));
    return FALSE;
}

gboolean
fl_visit_post(FlVisit *self, FlIssueStep step, const char *text, GError **error)
{
    FlIssue *issue = self->issue;
    g_autofree char *title = dup_title(self);

    fl_issue_set_text(&issue->sending, steps[step].name);
    issue->awaited = fl_now() + FL_WIRE_TIMEOUT;
    if (!fl_visit_save(self, error))
        return FALSE;

    gboolean posted =
        step == FL_STEP_FILE
            ? fl_tracker_create_issue(self->tracker, title, text, &self->remote, error)
            : fl_tracker_add_comment(self->tracker, issue->address, text, error);

    issue->awaited =
        !posted && fl_wire_is_in_doubt(&self->tracker->wire) ? fl_now() + AFTERMATH : 0;
    return posted;
}
