/* Telling an issue's readers of news, once. */
#pragma once
#include "daemon/trackers/visit.h"

/* Learns whether a comment that got no reply was made. Its news may since have been overtaken. */
gboolean fl_comments_end_doubt(FlVisit *self, GError **error);

/* STEP is one that tells. */
gboolean fl_comments_tell(FlVisit *self, FlIssueStep step, GError **error);
