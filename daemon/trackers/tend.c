#include "daemon/trackers/tend.h"

#include "classifiers/issues/text.h"
#include "daemon/system/dates.h"
#include "daemon/trackers/news.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/editions.h"
#include "schema/decisions/issues.h"
#include "schema/facts/trackers.h"
#include "schema/records/error.h"
#include "web/routes/report.h"

/* Seconds for which a tracker may go on with a call whose reply was lost. GitHub stops after 10. */
#define AFTERMATH 15
#define LOOKING_PAUSE (3 * G_TIME_SPAN_SECOND)

#define GONE "the issue was deleted, or moved where the token cannot follow"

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

typedef struct {
    const FlTending *tending;
    FlTracker *tracker;
    FlIssue *issue;
    const FlIssueSubject *subject;
    const FlIssueCause *cause;
    FlRemoteIssue remote;
} Visit;

static void
replace(char **text, const char *value)
{
    g_free(*text);
    *text = g_strdup(value);
}

static gboolean
save(const Visit *self, GError **error)
{
    if (!self->tending->dry)
        fl_store_update_issue(self->tending->store, self->issue);
    return fl_store_check(self->tending->store, error);
}

/* For Sources. WORDS follow the issue's name. */
static void
note_trouble(const Visit *self, const char *words)
{
    g_autofree char *trouble =
        g_strconcat("the issue of cause ", self->issue->cause, ": ", words, NULL);

    if (!self->tending->dry)
        fl_store_note_tracker_trouble(self->tending->store, self->tending->project, trouble,
                                      fl_now());
}

static char *
dup_title(const Visit *self)
{
    return fl_issue_dup_title(fl_json_get_string(self->subject->row, "title")
                                  ?: self->issue->cause);
}

/* A dry run comes to each cause of a comment in turn, and names the comment only for the first. */
static gboolean
is_companions_turn(const Visit *self, FlIssueStep step)
{
    g_autoptr(GPtrArray) companions = fl_issue_list_companions(self->cause, step);

    return self->tending->dry && companions->len > 0 &&
           ((FlIssueFellow *)companions->pdata[0])->issue->id < self->issue->id;
}

static void
say(const Visit *self, FlIssueStep step)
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

static char *
dup_body(const Visit *self, GError **error)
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

static char *
dup_marker(const FlIssue *issue, FlIssueStep step)
{
    g_autofree char *name = g_strdup_printf("%s.%u", issue->key, issue->comments + 1);

    return fl_issue_dup_marker(steps[step].name, step == FL_STEP_FILE ? issue->key : name);
}

/* Whether what STEP posts is there. One that may still be on its way is waited for. */
static gboolean
look_for(Visit *self, FlIssueStep step, gboolean *found, GError **error)
{
    FlIssue *issue = self->issue;
    g_autofree char *marker = dup_marker(issue, step);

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
            note_trouble(self, "a reply was lost, and what had been posted was found again");
        if (*found || last) {
            issue->awaited = 0;
            return TRUE;
        }
    } while (fl_wire_pause(&self->tracker->wire, LOOKING_PAUSE, error));
    return FALSE;
}

/* TEXT is the body of an issue or of a comment. */
static gboolean
post(Visit *self, FlIssueStep step, const char *text, GError **error)
{
    FlIssue *issue = self->issue;
    g_autofree char *title = dup_title(self);

    replace(&issue->sending, steps[step].name);
    issue->awaited = fl_now() + FL_WIRE_TIMEOUT;
    if (!save(self, error))
        return FALSE;

    gboolean posted =
        step == FL_STEP_FILE
            ? fl_tracker_create_issue(self->tracker, title, text, &self->remote, error)
            : fl_tracker_add_comment(self->tracker, issue->address, text, error);

    issue->awaited =
        !posted && fl_wire_is_in_doubt(&self->tracker->wire) ? fl_now() + AFTERMATH : 0;
    return posted;
}

static void
observe(Visit *self)
{
    replace(&self->issue->address, self->remote.address);
    fl_issue_observe(self->issue, self->cause, self->remote.open ? FL_ISSUE_OPEN : FL_ISSUE_CLOSED);
}

static gboolean
record_filing(Visit *self, GError **error)
{
    const FlTending *tending = self->tending;
    FlIssue *issue = self->issue;
    g_autoptr(FlIssue) stored = NULL;

    fl_store_begin(tending->store);
    /* A rebuild may have ended meanwhile, or a merge. */
    fl_store_use_live_edition(tending->store, tending->project);
    stored = fl_store_dup_issue(tending->store, issue->id);
    if (stored != NULL && stored->cause != NULL)
        replace(&issue->cause, stored->cause);
    observe(self);
    replace(&issue->url, self->remote.url);
    replace(&issue->sending, NULL);
    issue->filed = fl_store_get_newest_start(tending->store);
    fl_link_issue(tending->store, tending->project, issue, issue->author ?: "faultline");
    return fl_store_commit(tending->store, error);
}

static gboolean
file(Visit *self, GError **error)
{
    FlIssue *issue = self->issue;
    gboolean wanted =
        fl_issue_is_still_wanted(issue, self->cause, self->tracker->wire.settings->kinds);
    gboolean found = FALSE;

    if ((wanted || issue->sending != NULL) && !look_for(self, FL_STEP_FILE, &found, error))
        return FALSE;
    if (self->tending->dry) {
        if (wanted && !found)
            say(self, FL_STEP_FILE);
        return TRUE;
    }
    if (!found && !wanted) {
        fl_store_drop_issue(self->tending->store, issue->id);
        return TRUE;
    }
    if (!found) {
        g_autofree char *body = dup_body(self, error);

        fl_issue_take_step(issue, self->cause, FL_STEP_FILE);
        if (body == NULL || !post(self, FL_STEP_FILE, body, error))
            return FALSE;
    } else if (issue->sending == NULL) {
        fl_issue_catch_up(issue, self->cause);
    }
    if (!record_filing(self, error))
        return FALSE;
    say(self, FL_STEP_FILE);
    return TRUE;
}

static gboolean
follow_move(Visit *self, GError **error)
{
    const FlTending *tending = self->tending;
    g_autofree char *words =
        g_strconcat("it has moved to ", self->remote.url, ", and is followed there", NULL);

    if (tending->dry)
        return TRUE;
    fl_store_begin(tending->store);
    fl_store_move_issue_links(tending->store, tending->project, self->issue->url, self->remote.url);
    note_trouble(self, words);
    replace(&self->issue->url, self->remote.url);
    return fl_store_commit(tending->store, error);
}

static gboolean
read_issue(Visit *self, GError **error)
{
    FlIssue *issue = self->issue;

    if (!fl_tracker_read_issue(self->tracker, issue->address, &self->remote, error))
        return FALSE;
    if (self->remote.address == NULL) {
        if (issue->state != FL_ISSUE_GONE)
            note_trouble(self, GONE);
        issue->state = FL_ISSUE_GONE;
        return TRUE;
    }
    if (!g_str_equal(issue->address, self->remote.address) &&
        !g_str_equal(issue->url, self->remote.url) && !follow_move(self, error))
        return FALSE;
    observe(self);
    return TRUE;
}

static void
note_comment(FlIssue *issue)
{
    issue->comments++;
    replace(&issue->sending, NULL);
}

/* Learns whether a comment that got no reply was made. Its news may since have been overtaken. */
static gboolean
end_doubt(Visit *self, GError **error)
{
    for (FlIssueStep step = FL_STEP_TELL_BACK; step <= FL_STEP_TELL_CULPRIT; step++) {
        gboolean found = FALSE;

        if (g_strcmp0(self->issue->sending, steps[step].name) != 0)
            continue;
        if (!look_for(self, step, &found, error))
            return FALSE;
        if (found) {
            fl_issue_take_step(self->issue, self->cause, step);
            note_comment(self->issue);
        }
    }
    replace(&self->issue->sending, NULL);
    return TRUE;
}

/* It has each companion's marker too, so that they find it if faultline stops before noting it. */
static char *
dup_comment(const Visit *self, FlIssueStep step, const GPtrArray *companions, GError **error)
{
    const FlTending *tending = self->tending;
    const FlIssue *issue = self->issue;
    FlIssueNews news = {self->subject, step, companions, tending->dashboard,
                        issue->own && self->tracker->wire.settings->closes && !issue->settled};
    g_autoptr(GPtrArray) markers = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(markers, dup_marker(issue, step));
    for (guint i = 0; i < companions->len; i++)
        g_ptr_array_add(markers, dup_marker(((FlIssueFellow *)companions->pdata[i])->issue, step));
    g_ptr_array_add(markers, NULL);
    fl_store_begin_read(tending->store);
    fl_store_use_live_edition(tending->store, tending->project);

    g_autofree char *markdown = fl_news_dup_comment(tending->store, &news);
    g_autofree char *head = g_strjoinv("\n", (char **)markers->pdata);

    return fl_store_commit(tending->store, error) ? fl_issue_dup_comment(head, markdown) : NULL;
}

static gboolean
post_comment(Visit *self, FlIssueStep step, GError **error)
{
    g_autoptr(GPtrArray) companions = fl_issue_list_companions(self->cause, step);
    g_autofree char *text = dup_comment(self, step, companions, error);

    if (text == NULL || !post(self, step, text, error))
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
static gboolean
tell(Visit *self, FlIssueStep step, GError **error)
{
    gboolean found = FALSE;

    if (!look_for(self, step, &found, error) || (!found && !post_comment(self, step, error)))
        return FALSE;
    note_comment(self->issue);
    return TRUE;
}

static gboolean
perform(Visit *self, FlIssueStep step, GError **error)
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
    return step == FL_STEP_SPARE || tell(self, step, error);
}

/* An edit or a label that is refused holds up neither the news nor the closing. */
static gboolean
take_steps(Visit *self, GError **error)
{
    FlIssue *issue = self->issue;
    gboolean closes = self->tracker->wire.settings->closes;
    FlIssueCause cause = *self->cause;
    g_autoptr(GError) refusal = NULL;

    for (FlIssueStep step; (step = fl_issue_choose_step(issue, &cause, closes)) != FL_STEP_NONE;) {
        g_autoptr(GError) problem = NULL;

        if (self->tending->dry || perform(self, step, &problem)) {
            fl_issue_take_step(issue, &cause, step);
            say(self, step);
            if (!save(self, error))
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
visit(Visit *self, GError **error)
{
    FlIssue *issue = self->issue;

    if (!(issue->state == FL_ISSUE_FILING ? file(self, error) : read_issue(self, error)))
        return FALSE;
    return issue->state == FL_ISSUE_FILING || issue->state == FL_ISSUE_GONE ||
           (end_doubt(self, error) && take_steps(self, error));
}

gboolean
fl_tend(const FlTending *self, FlIssue *issue, const FlIssueSubject *subject, GError **error)
{
    Visit state = {self, self->tracker, issue, subject, &subject->cause};
    g_autoptr(GError) problem = NULL;
    gboolean visited = visit(&state, &problem);

    fl_remote_issue_clear(&state.remote);
    /* The database may not have what ISSUE says, and the next round starts from what it has. */
    if (g_error_matches(problem, FL_ERROR, FL_ERROR_STORAGE)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    issue->checked = fl_now();
    replace(&issue->seen, visited ? subject->outline : NULL);
    if (visited) {
        issue->failing_since = 0;
        replace(&issue->problem, issue->state == FL_ISSUE_GONE ? GONE : NULL);
    } else if (!self->tracker->wire.down) {
        issue->failing_since = issue->failing_since ?: issue->checked;
        replace(&issue->problem, problem->message);
        note_trouble(&state, problem->message);
    }
    if (!save(&state, error))
        return FALSE;
    if (!visited)
        g_propagate_error(error, g_steal_pointer(&problem));
    return visited;
}
