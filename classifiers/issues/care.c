#include "classifiers/issues/care.h"

#define HOUR ((gint64)3600)
#define DAY (24 * HOUR)

/* One failure may be chance. */
#define BUILDS_TO_FILE 2
/* A nightly build does not start at the same second each night. */
#define JITTER HOUR
/* Seconds before the first retry. Each later pause is as long as the trouble has lasted. */
#define FIRST_PAUSE 2
/* Each takes a hidden line of the comment, of which GitHub allows 64 kB. */
#define MOST_COMPANIONS 200

static const FlIssueBranch *
get_branch(const FlIssueCause *cause, guint index)
{
    return &g_array_index(cause->branches, FlIssueBranch, index);
}

gboolean
fl_issue_is_worth_filing(const FlIssueCause *cause, guint kinds)
{
    if ((kinds & (1U << fl_cause_kind_of(cause->kind))) == 0 ||
        cause->kind == FL_FINDING_LAUNCHER || cause->muted || cause->standing || cause->linked)
        return FALSE;
    for (guint i = 0; i < cause->branches->len; i++) {
        const FlIssueBranch *branch = get_branch(cause, i);

        if (branch->state == FL_STATE_ACTIVE && !branch->flaky && !branch->perhaps_flaky &&
            !branch->abandoned && branch->news_builds >= BUILDS_TO_FILE)
            return TRUE;
    }
    return FALSE;
}

gint64
fl_issue_get_day_start(gint64 newest)
{
    return newest - DAY + JITTER;
}

gboolean
fl_issue_is_still_wanted(const FlIssue *issue, const FlIssueCause *cause, guint kinds)
{
    return issue->author != NULL ? !cause->linked : fl_issue_is_worth_filing(cause, kinds);
}

/* What can be said of the cause: FL_STATE_NONE if its passes may be luck, or nothing runs it. */
static FlState
get_certain_state(const FlIssueCause *cause)
{
    if (cause->state == FL_STATE_ACTIVE || cause->state == FL_STATE_DISABLED)
        return cause->state;
    if (cause->state != FL_STATE_FIXED)
        return FL_STATE_NONE;
    for (guint i = 0; i < cause->branches->len; i++) {
        const FlIssueBranch *branch = get_branch(cause, i);

        if (!branch->abandoned && (branch->state != FL_STATE_FIXED || branch->perhaps_flaky))
            return FL_STATE_NONE;
    }
    return FL_STATE_FIXED;
}

static gboolean
has_stayed_fixed(const FlIssueCause *cause)
{
    guint proofs = 0;

    for (guint i = 0; i < cause->branches->len; i++) {
        const FlIssueBranch *branch = get_branch(cause, i);

        if (branch->state == FL_STATE_FIXED && !branch->some_disabled &&
            branch->last_run - branch->ended >= FL_ISSUE_CLOSING_DAYS * DAY)
            proofs++;
        else if (!branch->abandoned)
            return FALSE;
    }
    return proofs > 0 && get_certain_state(cause) == FL_STATE_FIXED;
}

json_t *
fl_issue_list_new_labels(const FlIssue *issue, const FlIssueCause *cause)
{
    g_auto(GStrv) given = fl_json_dup_strv(issue->labels, NULL);
    json_t *labels = json_array();

    for (gsize i = 0; i < json_array_size(cause->labels); i++) {
        json_t *label = json_array_get(cause->labels, i);

        if (!g_strv_contains((const char *const *)given, json_string_value(label)))
            json_array_append(labels, label);
    }
    return labels;
}

static FlIssueStep
choose_news(const FlIssue *issue, const FlIssueCause *cause)
{
    FlState state = get_certain_state(cause);

    if (cause->superseded)
        return FL_STEP_NONE;
    if (state == FL_STATE_ACTIVE && issue->told != FL_STATE_ACTIVE)
        return FL_STEP_TELL_BACK;
    if (issue->state == FL_ISSUE_CLOSED)
        return FL_STEP_NONE;
    if (state != FL_STATE_NONE && state != issue->told)
        return state == FL_STATE_FIXED ? FL_STEP_TELL_FIXED : FL_STEP_TELL_DISABLED;
    if (state != FL_STATE_FIXED && cause->culprit != NULL &&
        g_strcmp0(cause->culprit, issue->culprit) != 0)
        return FL_STEP_TELL_CULPRIT;
    return FL_STEP_NONE;
}

static guint
count_fellows(const FlIssueCause *cause)
{
    return cause->fellows != NULL ? cause->fellows->len : 0;
}

static gboolean
is_open(FlState state)
{
    return state == FL_STATE_ACTIVE || state == FL_STATE_DISABLED || state == FL_STATE_STALE;
}

guint
fl_issue_count_open_fellows(const FlIssueCause *cause)
{
    guint count = 0;

    for (guint i = 0; i < count_fellows(cause); i++)
        count += is_open(((const FlIssueFellow *)cause->fellows->pdata[i])->cause.state);
    return count;
}

static gboolean
have_all_stayed_fixed(const FlIssueCause *cause)
{
    for (guint i = 0; i < count_fellows(cause); i++) {
        const FlIssueFellow *fellow = cause->fellows->pdata[i];

        if (fellow->cause.state == FL_STATE_FIXED && !has_stayed_fixed(&fellow->cause))
            return FALSE;
    }
    return fl_issue_count_open_fellows(cause) == 0 && has_stayed_fixed(cause);
}

/* One night's builds come one by one, and the next may end a fellow that has not failed since. A
 * warning is not seen again until its file is compiled, which may take months. */
static gboolean
awaits_fellow(const FlIssueCause *cause)
{
    gint64 ended = 0;

    for (guint i = 0; i < cause->branches->len; i++)
        ended = MAX(ended, get_branch(cause, i)->ended);
    for (guint i = 0; i < count_fellows(cause); i++) {
        const FlIssueFellow *fellow = cause->fellows->pdata[i];

        if (fellow->cause.state == FL_STATE_ACTIVE && fellow->cause.kind != FL_FINDING_WARNING &&
            fellow->cause.last_seen < ended)
            return TRUE;
    }
    return FALSE;
}

/* Whether the readers were told of the same culprit, or of a return on the same night. */
static gboolean
has_fellow_told(const FlIssueCause *cause, FlIssueStep news)
{
    for (guint i = 0; i < count_fellows(cause); i++) {
        const FlIssueFellow *fellow = cause->fellows->pdata[i];

        if (news == FL_STEP_TELL_CULPRIT && g_strcmp0(fellow->issue->culprit, cause->culprit) == 0)
            return TRUE;
        if (news == FL_STEP_TELL_BACK && cause->returned != 0 &&
            fellow->issue->told == FL_STATE_ACTIVE &&
            ABS(fellow->cause.returned - cause->returned) < DAY - JITTER)
            return TRUE;
    }
    return FALSE;
}

static FlIssueStep
choose_telling(const FlIssueCause *cause, FlIssueStep news)
{
    if ((news == FL_STEP_TELL_FIXED || news == FL_STEP_TELL_DISABLED) && awaits_fellow(cause))
        return FL_STEP_NONE;
    return has_fellow_told(cause, news) ? FL_STEP_SPARE : news;
}

gboolean
fl_issue_needs_fellows(const FlIssue *issue, const FlIssueCause *cause)
{
    FlIssue open = *issue;

    /* It may turn out to have been reopened. */
    open.state = FL_ISSUE_OPEN;
    return choose_news(&open, cause) != FL_STEP_NONE ||
           (issue->own && cause->state == FL_STATE_FIXED);
}

/* The one that the issue was filed for takes its own return in, since it may have to reopen. */
GPtrArray *
fl_issue_list_companions(const FlIssueCause *cause, FlIssueStep step)
{
    GPtrArray *companions = g_ptr_array_new();

    for (guint i = 0; i < count_fellows(cause) && companions->len < MOST_COMPANIONS; i++) {
        FlIssueFellow *fellow = cause->fellows->pdata[i];

        if (fellow->issue->sending == NULL && choose_news(fellow->issue, &fellow->cause) == step &&
            (step != FL_STEP_TELL_BACK || !fellow->issue->own) &&
            (step != FL_STEP_TELL_CULPRIT || g_strcmp0(fellow->cause.culprit, cause->culprit) == 0))
            g_ptr_array_add(companions, fellow);
    }
    return companions;
}

FlIssueStep
fl_issue_choose_step(const FlIssue *issue, const FlIssueCause *cause, gboolean closes)
{
    if (issue->state != FL_ISSUE_OPEN && issue->state != FL_ISSUE_CLOSED)
        return issue->state == FL_ISSUE_FILING ? FL_STEP_FILE : FL_STEP_NONE;

    FlIssueStep news = choose_news(issue, cause);
    gboolean open = issue->state == FL_ISSUE_OPEN;
    g_autoptr(json_t) labels = fl_issue_list_new_labels(issue, cause);

    if (!issue->own)
        return choose_telling(cause, news);
    if (closes && !open && news == FL_STEP_TELL_BACK)
        return FL_STEP_REOPEN;
    if (g_strcmp0(issue->written, cause->outline) != 0 &&
        !fl_issue_is_flagged(issue->state, cause->state))
        return FL_STEP_EDIT;
    if (open && json_array_size(labels) > 0)
        return FL_STEP_LABEL;
    if (news == FL_STEP_NONE && closes && open && !issue->settled && have_all_stayed_fixed(cause))
        return FL_STEP_CLOSE;
    return choose_telling(cause, news);
}

void
fl_issue_observe(FlIssue *issue, const FlIssueCause *cause, FlIssueState state)
{
    issue->state = state;
    issue->settled =
        cause->state != FL_STATE_ACTIVE && (issue->settled || state == FL_ISSUE_CLOSED);
    /* If a person closed it while the cause went on, only a fix that lasted makes for a return. */
    if (state == FL_ISSUE_CLOSED && has_stayed_fixed(cause))
        issue->told = FL_STATE_FIXED;
}

void
fl_issue_catch_up(FlIssue *issue, const FlIssueCause *cause)
{
    issue->told = get_certain_state(cause) ?: FL_STATE_ACTIVE;
    fl_issue_set_text(&issue->culprit, cause->culprit);
}

void
fl_issue_take_step(FlIssue *issue, const FlIssueCause *cause, FlIssueStep step)
{
    g_autoptr(json_t) labels = fl_issue_list_new_labels(issue, cause);

    switch (step == FL_STEP_SPARE ? choose_news(issue, cause) : step) {
    case FL_STEP_NONE:
    case FL_STEP_SPARE:
        break;
    case FL_STEP_FILE:
        /* Whoever files a cause that is long over wants the issue open. */
        issue->settled = has_stayed_fixed(cause);
        fl_issue_set_text(&issue->written, cause->outline);
        fl_issue_catch_up(issue, cause);
        break;
    case FL_STEP_REOPEN:
    case FL_STEP_CLOSE:
        fl_issue_observe(issue, cause, step == FL_STEP_CLOSE ? FL_ISSUE_CLOSED : FL_ISSUE_OPEN);
        break;
    case FL_STEP_EDIT:
        fl_issue_set_text(&issue->written, cause->outline);
        break;
    case FL_STEP_LABEL:
        json_array_extend(issue->labels, labels);
        break;
    case FL_STEP_TELL_BACK:
        issue->told = FL_STATE_ACTIVE;
        break;
    case FL_STEP_TELL_FIXED:
        issue->told = FL_STATE_FIXED;
        break;
    case FL_STEP_TELL_DISABLED:
        issue->told = FL_STATE_DISABLED;
        break;
    case FL_STEP_TELL_CULPRIT:
        fl_issue_set_text(&issue->culprit, cause->culprit);
        break;
    }
}

gboolean
fl_issue_is_flagged(FlIssueState issue, FlState cause)
{
    return issue == FL_ISSUE_CLOSED && cause == FL_STATE_ACTIVE;
}

gint64
fl_issue_get_retry_time(gint64 since, gint64 last)
{
    return last + CLAMP(last - since, FIRST_PAUSE, FL_ISSUE_READ_INTERVAL);
}

gint64
fl_issue_get_due_time(const FlIssue *issue, const FlIssueCause *cause, gboolean closes,
                      gboolean eager)
{
    gboolean resting = cause->state != FL_STATE_ACTIVE && issue->state != FL_ISSUE_OPEN;

    if (issue->failing_since != 0)
        return eager ? 0 : fl_issue_get_retry_time(issue->failing_since, issue->checked);
    if (issue->sending != NULL || g_strcmp0(issue->seen, cause->outline) != 0 ||
        fl_issue_choose_step(issue, cause, closes) != FL_STEP_NONE || (eager && !resting))
        return 0;
    if (issue->state == FL_ISSUE_CLOSED && issue->told != FL_STATE_FIXED && has_stayed_fixed(cause))
        return 0;
    return issue->checked + (resting ? FL_ISSUE_RESTING_INTERVAL : FL_ISSUE_READ_INTERVAL);
}
