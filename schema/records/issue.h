/* An issue that is kept true for a cause, and what that is decided by. */
#pragma once
#include "schema/records/incident.h"
#include "schema/records/json.h"

typedef enum {
    FL_ISSUE_UNKNOWN, /* a person linked it, and it has not been read or is not in the tracker */
    FL_ISSUE_FILING,
    FL_ISSUE_OPEN,
    FL_ISSUE_CLOSED,
    FL_ISSUE_GONE, /* deleted, or moved out of reach */
} FlIssueState;

/* "filing", "open" and so on. FL_ISSUE_UNKNOWN and NULL stand for each other. */
const char *fl_issue_state_to_string(FlIssueState state);
FlIssueState fl_issue_state_from_string(const char *text);

/* Owns what it points to. Times are those of the day, but for FILED. */
typedef struct {
    gint64 id;
    char *cause;    /* its id today; NULL if there is no such cause any more */
    gint64 verdict; /* that links it; 0 until it is filed */
    char *url;      /* that verdict's */
    gboolean own;   /* faultline files it; else a person linked it */
    char *key;      /* names it in the hidden markers of its text */
    char *author;   /* who asked for it; NULL if nobody did */
    gint64 asked;
    gint64 filed;  /* the start of the project's newest build at the time */
    char *address; /* in the tracker's API; NULL until that is known */
    FlIssueState state;
    gboolean settled; /* it has been closed since the cause last failed, so is not closed again */

    FlState told;  /* what its readers know of the cause: active, fixed or disabled */
    char *culprit; /* likewise; a hash, or NULL */
    guint comments;
    json_t *labels; /* those that it was given, which people may since have taken off */
    char *seen;     /* the cause's outline when the issue was last read */
    char *written;  /* and when its body was last written */

    char *sending;  /* what may have been posted, though no reply has said so; or NULL */
    gint64 awaited; /* until then the tracker may still be at work on that */
    gint64 checked;
    char *problem; /* of the last try, or NULL */
    gint64 failing_since;
} FlIssue;

void fl_issue_free(FlIssue *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlIssue, fl_issue_free)

/* Makes FIELD, one of an issue's texts, a copy of VALUE. */
void fl_issue_set_text(char **field, const char *value);

/* How a cause stands on one followed branch that has shown it. Times are those of builds. */
typedef struct {
    FlState state;
    gboolean flaky;
    gboolean perhaps_flaky;
    gboolean abandoned;     /* the branch was deleted, or is no longer built */
    gboolean some_disabled; /* tests that showed it were turned off */
    guint news_builds;      /* that showed its incident, and were no backfill */
    gint64 ended;           /* in the last place where it did */
    gint64 last_run;        /* if it is fixed: each of its tests has run without it since then */
} FlIssueBranch;
