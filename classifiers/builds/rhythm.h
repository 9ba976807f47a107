/* How often a configuration reports, and whether it still does. */
#pragma once
#include "schema/records/build.h"

/* Sets last_build, last_start and interval from BUILDS (of FlBuildEntry): its timeline. */
void fl_rhythm_measure(FlRhythm *self, const GArray *builds);

/* The time up to which the configurations of a project should have reported. NEWEST is the start of
 * its newest build, and BEFORE that of the newest which started by fl_rhythm_get_eve(NEWEST). */
gint64 fl_rhythm_get_eve(gint64 newest);
gint64 fl_rhythm_get_due_time(gint64 newest, gint64 before);

/* Sets missing and stale. */
void fl_rhythm_judge(FlRhythm *self, gint64 due_time);

/* Whether people are told that its build is missing. EXPECTED: somebody said that it should come.
 */
gboolean fl_rhythm_is_missed(const FlRhythm *self, gboolean expected, gint64 newest);
