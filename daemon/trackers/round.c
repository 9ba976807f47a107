#include "daemon/trackers/round.h"

#include "classifiers/causes/urgency.h"
#include "classifiers/issues/text.h"
#include "daemon/system/dates.h"
#include "daemon/system/lock.h"
#include "daemon/trackers/tend.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/editions.h"
#include "schema/decisions/issues.h"
#include "schema/facts/projects.h"
#include "schema/facts/trackers.h"
#include "schema/read/issues.h"
#include "schema/records/error.h"
#include "web/routes/rows.h"

typedef struct {
    FlIssueRound *round;
    FlStore *store;
    gboolean eager;
    FlTending tending;
    GString *troubles; /* each after a line break */
    char *failure;     /* that ended it */
} Pass;

static void
add_trouble(Pass *self, const char *cause, const GError *problem)
{
    g_string_append_printf(self->troubles, "\ntracker %s: %s%s%s%s", self->round->settings->url,
                           cause != NULL ? "cause " : "", cause ?: "", cause != NULL ? ": " : "",
                           problem->message);
    if (self->tending.tracker->wire.down)
        self->failure = g_strdup(problem->message);
}

/* Of FlTriage: the causes to file unasked, the most pressing first. */
static GPtrArray *
choose_causes(const Pass *self)
{
    const FlTrackerSettings *settings = self->round->settings;
    FlStore *store = self->store;
    gint64 newest = fl_store_get_newest_start(store);
    gint64 room =
        settings->daily_limit -
        fl_store_count_unasked_issues(store, self->tending.project, fl_issue_get_day_start(newest));
    GPtrArray *chosen = g_ptr_array_new_with_free_func((GDestroyNotify)fl_triage_free);

    if (settings->kinds == 0 || room <= 0 || fl_read_is_classifying(store))
        return chosen;

    g_auto(GStrv) causes = fl_read_unfiled_causes(store);

    for (char **id = causes; *id != NULL; id++) {
        g_autoptr(FlTriage) triage = fl_dup_triage(store, *id);
        g_autoptr(GArray) branches = fl_read_issue_branches(store, *id);

        if (triage == NULL)
            continue;

        FlIssueCause cause = fl_describe_issue_cause(triage, branches);

        if (fl_issue_is_worth_filing(&cause, settings->kinds))
            g_ptr_array_add(chosen, g_steal_pointer(&triage));
    }
    fl_urgency_sort(chosen, newest);
    g_ptr_array_set_size(chosen, (gint)MIN(chosen->len, room));
    return chosen;
}

static void
say_filing(const Pass *self, const FlTriage *triage)
{
    g_autoptr(json_t) row = fl_describe_cause(self->store, triage);
    g_autofree char *title = fl_issue_dup_title(fl_json_get_string(row, "title") ?: "");
    g_autofree char *line =
        g_strdup_printf("Would file an issue for cause %s: %s", triage->cause->id, title);

    self->round->say(line, self->round->data);
}

/* Notes the issues that are to be filed or followed from now on. */
static gboolean
enlist(const Pass *self, GError **error)
{
    FlStore *store = self->store;
    gint64 project = self->tending.project;

    fl_store_begin_read(store);
    fl_store_use_live_edition(store, project);

    g_autoptr(GPtrArray) chosen = choose_causes(self);
    g_autoptr(json_t) links = fl_store_list_unwatched_links(store, NULL);

    for (guint i = 0; self->round->dry && i < chosen->len; i++)
        say_filing(self, chosen->pdata[i]);
    if (!fl_store_commit(store, error))
        return FALSE;
    if (self->round->dry || chosen->len + json_array_size(links) == 0)
        return TRUE;
    fl_store_begin(store);
    fl_store_use_live_edition(store, project);
    fl_watch_links(store, project, NULL);
    for (guint i = 0; i < chosen->len; i++) {
        const char *cause = ((const FlTriage *)chosen->pdata[i])->cause->id;

        if (fl_store_find_asked_issue(store, cause) == 0)
            fl_ask_for_issue(store, project, cause, NULL);
    }
    return fl_store_commit(store, error);
}

/* Whether the issue is this tracker's, and still worth a look. */
static gboolean
locate(const Pass *self, FlIssue *issue, const FlIssueSubject *subject)
{
    FlTracker *tracker = self->tending.tracker;
    gboolean dropped = subject->cause.superseded && (!issue->own || issue->state == FL_ISSUE_GONE);

    if (issue->state == FL_ISSUE_FILING)
        return TRUE;
    if (issue->address == NULL || !fl_wire_may_reach(&tracker->wire, issue->address)) {
        g_free(issue->address);
        issue->address = fl_tracker_dup_issue_address(tracker, issue->url);
    }
    if (issue->address != NULL && !dropped)
        return TRUE;
    if (!self->round->dry &&
        (issue->problem != NULL || (!dropped && issue->state != FL_ISSUE_UNKNOWN))) {
        g_clear_pointer(&issue->problem, g_free);
        issue->state = dropped ? issue->state : FL_ISSUE_UNKNOWN;
        fl_store_update_issue(self->store, issue);
    }
    return FALSE;
}

/* Fails only if the database does. */
static gboolean
look_after(Pass *self, gint64 id, GError **error)
{
    const FlTrackerSettings *settings = self->round->settings;

    fl_store_begin_read(self->store);
    fl_store_use_live_edition(self->store, self->tending.project);

    g_autoptr(FlIssue) issue = fl_store_dup_issue(self->store, id);
    /* A person who asked for one need not wait for the builds. */
    gboolean ready = issue != NULL && ((issue->state == FL_ISSUE_FILING && issue->author != NULL) ||
                                       !fl_read_is_classifying(self->store));
    g_autoptr(FlIssueSubject) subject =
        ready ? fl_issue_subject_new(self->store, issue, settings) : NULL;
    g_autoptr(GError) problem = NULL;

    if (!fl_store_commit(self->store, error))
        return FALSE;
    if (ready && subject == NULL && issue->state == FL_ISSUE_FILING && !self->round->dry)
        fl_store_drop_issue(self->store, id);
    if (subject == NULL || !locate(self, issue, subject))
        return fl_store_check(self->store, error);
    if (fl_issue_get_due_time(issue, &subject->cause, settings->closes, self->eager) <= fl_now() &&
        !fl_tend(&self->tending, issue, subject, &problem))
        add_trouble(self, issue->cause, problem);
    self->round->next = MIN(self->round->next,
                            fl_issue_get_due_time(issue, &subject->cause, settings->closes, FALSE));
    return TRUE;
}

static gboolean
record_health(Pass *self, FlTrackerHealth *health, GError **error)
{
    const FlWire *wire = &self->tending.tracker->wire;
    gint64 now = fl_now();

    if (!wire->used || self->round->dry)
        return TRUE;
    if (g_cancellable_set_error_if_cancelled(self->round->cancellable, error))
        return FALSE;
    *health = (FlTrackerHealth){now, self->failure != NULL ? health->failing_since ?: now : 0,
                                wire->resume > now ? wire->resume : 0};
    fl_store_begin(self->store);
    fl_store_set_tracker_health(self->store, self->tending.project, health);
    if (self->failure != NULL)
        fl_store_note_tracker_trouble(self->store, self->tending.project, self->failure, now);
    return fl_store_commit(self->store, error);
}

/* The time of day before which a tracker that failed is left alone. */
static gint64
get_pause_end(const FlTrackerHealth *health)
{
    return health->failing_since == 0
               ? 0
               : health->resume ?: fl_issue_get_retry_time(health->failing_since, health->last_attempt);
}

static gboolean
make_pass(Pass *self, GError **error)
{
    FlTracker *tracker = self->tending.tracker;
    gint64 project = self->tending.project;
    FlTrackerHealth health = fl_store_get_tracker_health(self->store, project);
    g_autoptr(GError) problem = NULL;

    if (!self->eager && fl_now() < get_pause_end(&health)) {
        self->round->next = get_pause_end(&health);
        return TRUE;
    }
    if (!enlist(self, error))
        return FALSE;
    tracker->wire.resume = health.resume;
    /* A wrong token shows at once, and not when the first issue is due. */
    if ((self->eager || health.failing_since != 0) && !fl_tracker_check(tracker, &problem))
        add_trouble(self, NULL, problem);

    g_autoptr(GArray) ids =
        fl_store_list_issues(self->store, project, fl_now() - FL_ISSUE_RESTING_INTERVAL);

    for (guint i = 0; i < ids->len && self->failure == NULL; i++)
        if (!look_after(self, g_array_index(ids, gint64, i), error))
            return FALSE;
    if (!record_health(self, &health, error))
        return FALSE;
    if (self->failure != NULL)
        self->round->next = get_pause_end(&health) ?: self->round->next;
    return fl_store_check(self->store, error);
}

static gboolean
run_locked(FlIssueRound *self, gint64 project, gboolean eager, GError **error)
{
    const char *url = self->public_url;
    g_autofree char *dashboard =
        url != NULL ? g_strndup(url, strlen(url) - g_str_has_suffix(url, "/")) : NULL;
    g_auto(FlTracker) tracker = FL_TRACKER_INIT(self->settings, self->cancellable);
    g_autoptr(GString) troubles = g_string_new(NULL);
    Pass pass = {self,
                 self->store,
                 eager,
                 {&tracker, self->store, project, dashboard, self->dry, self->say, self->data},
                 troubles};
    gboolean made = make_pass(&pass, error);

    g_free(pass.failure);
    if (!made)
        self->stamp = 0;
    return made &&
           (troubles->len == 0 || fl_fail(error, FL_ERROR_UNAVAILABLE, "%s", troubles->str + 1));
}

gboolean
fl_issue_round_run(FlIssueRound *self, GError **error)
{
    gint64 project = fl_store_find_project(self->store, self->settings->project);

    fl_store_use_live_edition(self->store, project);

    g_autofree char *stamp = fl_read_issue_stamp(self->store);
    guint digest = g_str_hash(stamp ?: "");

    if (project == 0 || (digest == self->stamp && fl_now() < self->next))
        return fl_store_check(self->store, error);

    g_autofree char *name = g_strdup_printf("tracker-%" G_GINT64_FORMAT, project);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(FlLock) lock = self->waits
                                 ? fl_lock_wait(self->store, name, self->cancellable, &refusal)
                                 : fl_lock_try(self->store, name, &refusal);
    gboolean eager = !self->has_run;

    if (g_error_matches(refusal, G_IO_ERROR, G_IO_ERROR_BUSY))
        return TRUE;
    if (lock == NULL) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return FALSE;
    }
    self->stamp = digest;
    self->next = fl_now() + FL_ISSUE_READ_INTERVAL;
    self->has_run = TRUE;
    return run_locked(self, project, eager, error);
}
