/* One look at one issue: what is noted and said of it, and how a text is posted only once. */
#pragma once
#include "daemon/trackers/subject.h"
#include "daemon/trackers/tracker.h"

/* Everything in it is lent. */
typedef struct {
    FlTracker *tracker;
    FlStore *store;
    gint64 project;
    const char *dashboard; /* without a last slash; may be NULL */
    gboolean dry;          /* nothing is written, there or here */
    /* Is told each thing done, or that a dry run would do. May be NULL. */
    void (*say)(const char *line, gpointer data);
    gpointer data;
} FlTending;

/* All but REMOTE is lent. */
typedef struct {
    const FlTending *tending;
    FlTracker *tracker;
    FlIssue *issue;
    const FlIssueSubject *subject;
    const FlIssueCause *cause;
    FlRemoteIssue remote;
} FlVisit;

gboolean fl_visit_save(const FlVisit *self, GError **error);
/* For Sources. WORDS follow the issue's name. */
void fl_visit_note_trouble(const FlVisit *self, const char *words);
void fl_visit_say(const FlVisit *self, FlIssueStep step);

/* That of the text that STEP would post next for ISSUE. */
char *fl_visit_dup_marker(const FlIssue *issue, FlIssueStep step);
/* Whether STEP's text was sent, and no reply came. */
gboolean fl_visit_is_in_doubt(const FlVisit *self, FlIssueStep step);
/* Whether what STEP posts is there. One that may still be on its way is waited for. */
gboolean fl_visit_look_for(FlVisit *self, FlIssueStep step, gboolean *found, GError **error);
/* TEXT is the body of an issue or of a comment. */
gboolean fl_visit_post(FlVisit *self, FlIssueStep step, const char *text, GError **error);
