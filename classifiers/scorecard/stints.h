/* When a cause was open. Every array here is of FlStint. */
#pragma once
#include "schema/records/stint.h"

/* Makes one of those that overlap, so that a cause counts once however many branches show it, and
 * leaves them oldest first. */
void fl_stints_merge(GArray *stints);

/* Whether it began before the period. So did one that was there when the records begin. */
gboolean fl_stint_is_carried_in(const FlStint *self, const FlPeriod *period);

/* Whether it was open at some time in the period, or still is. */
gboolean fl_stint_reaches(const FlStint *self, const FlPeriod *period);

/* Whether tests that were turned off at OFF have been so for too long with nothing to recall it. */
gboolean fl_is_forgotten(gint64 off, gboolean has_issue, gint64 as_of);
