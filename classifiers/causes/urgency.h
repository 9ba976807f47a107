/* Which causes need somebody first. NEWEST is the start of the project's newest build. */
#pragma once
#include "classifiers/causes/triage.h"

/* What began or ended after this time did so last night. */
gint64 fl_urgency_get_eve(gint64 newest);

gboolean fl_urgency_is_new(const FlCauseSummary *cause, gint64 newest);

/* Why the cause needs nobody now, and is folded away in lists: "known", "muted", "launcher" or
 * "resource". NULL if it is not. */
const char *fl_urgency_explain_fold(const FlTriage *triage);

/* Sorts TRIAGES (of FlTriage), the most pressing first. */
void fl_urgency_sort(GPtrArray *triages, gint64 newest);

/* How many of GLIMPSES (of FlCauseGlimpse) are new. */
guint fl_urgency_count_new(const GArray *glimpses, gint64 newest);

/* Drops those of GLIMPSES that cannot be among the MOST pressing, and returns how many. */
guint fl_urgency_thin_out(GArray *glimpses, gint64 most);
