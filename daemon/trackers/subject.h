/* A cause as one moment has it, for its issue. */
#pragma once
#include "daemon/trackers/settings.h"
#include "web/routes/issues.h"

typedef struct {
    FlIssueCause cause; /* borrows from the rest */
    FlTriage *triage;
    GArray *branches;
    GPtrArray *fellows; /* NULL where they do not matter */
    json_t *row;        /* a CauseRow */
    json_t *labels;
    char *outline;
} FlIssueSubject;

/* In a transaction. NULL if the issue has no cause any more. */
FlIssueSubject *fl_issue_subject_new(FlStore *store, const FlIssue *issue,
                                     const FlTrackerSettings *settings);
void fl_issue_subject_free(FlIssueSubject *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlIssueSubject, fl_issue_subject_free)
