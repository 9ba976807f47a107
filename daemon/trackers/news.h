/* The comments that tell an issue's readers of news. */
#pragma once
#include "daemon/trackers/subject.h"

/* Markdown for STEP, one that tells. DASHBOARD may be NULL. WILL_CLOSE says that the issue is to be
 * closed if a fix holds. */
char *fl_news_dup_comment(const FlIssueSubject *subject, FlIssueStep step, const char *dashboard,
                          gboolean will_close);
