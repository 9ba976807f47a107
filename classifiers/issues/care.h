/* What to do about a cause's issue. The time of the builds decides what is done, and the time of
 * day only when the tracker is asked. */
#pragma once
#include "schema/records/finding.h"
#include "schema/records/issue.h"

/* A weekend of builds, in which a fix that only hid the fault would mostly show. */
#define FL_ISSUE_CLOSING_DAYS 3

/* Everything in it is lent. */
typedef struct {
    FlState state;
    const GArray *branches; /* of FlIssueBranch */
    FlFindingKind kind;
    gboolean muted;
    gboolean standing;   /* a warning that was always there */
    const char *culprit; /* a hash, or NULL */
    const char *outline; /* changes when the body of its issue should */
    const json_t *labels;
    gboolean linked;     /* it has an issue */
    gboolean superseded; /* and that is not the one in question, as after a merge */
    gint64 last_seen;
    gint64 returned;          /* its onset if it has come back after a fix, else 0 */
    const GPtrArray *fellows; /* of FlIssueFellow; may be NULL */
} FlIssueCause;

/* Another cause that is linked to the issue in question, with the record of its own link. */
typedef struct {
    FlIssue *issue;
    FlIssueCause cause;
} FlIssueFellow;

/* Whether it is to be filed unasked. KINDS has a bit for each FlCauseKind that the project wants
 * so. */
gboolean fl_issue_is_worth_filing(const FlIssueCause *cause, guint kinds);
/* The daily limit counts the issues filed after this time. */
gint64 fl_issue_get_day_start(gint64 newest);
/* Whether an issue that was asked for, and is not there yet, should still be made. */
gboolean fl_issue_is_still_wanted(const FlIssue *issue, const FlIssueCause *cause, guint kinds);

typedef enum {
    FL_STEP_NONE,
    FL_STEP_FILE,
    FL_STEP_REOPEN,
    FL_STEP_EDIT,
    FL_STEP_LABEL,
    FL_STEP_TELL_BACK,
    FL_STEP_TELL_FIXED,
    FL_STEP_TELL_DISABLED,
    FL_STEP_TELL_CULPRIT,
    FL_STEP_CLOSE,
    FL_STEP_SPARE, /* the readers have its news from a fellow's comment */
} FlIssueStep;

/* The next thing to do. CLOSES says that the project has issues closed and reopened unasked. */
FlIssueStep fl_issue_choose_step(const FlIssue *issue, const FlIssueCause *cause, gboolean closes);

/* Whether the next step may depend on the cause's fellows. */
gboolean fl_issue_needs_fellows(const FlIssue *issue, const FlIssueCause *cause);
/* Of FlIssueFellow, lent: those whose news is STEP too, so that one comment tells of them all. */
GPtrArray *fl_issue_list_companions(const FlIssueCause *cause, FlIssueStep step);
/* How many fellows are not fixed. */
guint fl_issue_count_open_fellows(const FlIssueCause *cause);

/* Notes in ISSUE that STEP was taken. */
void fl_issue_take_step(FlIssue *issue, const FlIssueCause *cause, FlIssueStep step);
/* Notes that the tracker has it in STATE. */
void fl_issue_observe(FlIssue *issue, const FlIssueCause *cause, FlIssueState state);
/* Notes that its readers know how the cause stands now. */
void fl_issue_catch_up(FlIssue *issue, const FlIssueCause *cause);

/* Those of the cause's labels that the issue was never given. */
json_t *fl_issue_list_new_labels(const FlIssue *issue, const FlIssueCause *cause);

/* Whether people are to be shown that the issue is closed while its cause goes on. */
gboolean fl_issue_is_flagged(FlIssueState issue, FlState cause);

/* The time of day at which to try again what has failed SINCE, and was LAST tried. */
gint64 fl_issue_get_retry_time(gint64 since, gint64 last);
/* The time of day at which the issue is next to be read. With EAGER, any that is in use is due. */
gint64 fl_issue_get_due_time(const FlIssue *issue, const FlIssueCause *cause, gboolean closes,
                             gboolean eager);

/* Seconds after which an issue is read again, to learn what people did. 200 open issues then take a
 * quarter of GitHub's calls. One that is closed, of a cause that is over, rarely changes. */
#define FL_ISSUE_READ_INTERVAL 600
#define FL_ISSUE_RESTING_INTERVAL 86400
