/* The comments that tell an issue's readers of news. */
#pragma once
#include "daemon/trackers/subject.h"

/* Everything in it is lent. */
typedef struct {
    const FlIssueSubject *subject;
    FlIssueStep step;            /* one that tells */
    const GPtrArray *companions; /* of FlIssueFellow, with the same news */
    const char *dashboard;       /* may be NULL */
    gboolean will_close;         /* the issue is to be closed if a fix holds */
} FlIssueNews;

/* Markdown. In a transaction. */
char *fl_news_dup_comment(FlStore *store, const FlIssueNews *news);
