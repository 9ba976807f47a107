/* Brings one issue up to date with its cause. Whatever is unsafe to repeat is noted before it is
 * sent, and looked for before it is sent again. */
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

/* Stores ISSUE as it goes, and its trouble too. */
gboolean fl_tend(const FlTending *self, FlIssue *issue, const FlIssueSubject *subject,
                 GError **error);
