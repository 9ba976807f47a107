/* Brings one issue up to date with its cause. Whatever is unsafe to repeat is noted before it is
 * sent, and looked for before it is sent again. */
#pragma once
#include "daemon/trackers/visit.h"

/* Stores ISSUE as it goes, and its trouble too. */
gboolean fl_tend(const FlTending *self, FlIssue *issue, const FlIssueSubject *subject,
                 GError **error);
