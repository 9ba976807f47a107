/* What the verdicts about a cause add up to, once those that have lapsed are left out. */
#pragma once
#include "schema/records/triage.h"

/* All but KNOWN and NOTES point into CAUSE, and are NULL or empty if there is none. */
typedef struct {
    FlCauseSummary *cause;
    const char *owner;
    const FlCauseVerdict *issue;
    gboolean known;
    const FlCauseVerdict *mute;
    const FlCauseVerdict *culprit;
    GPtrArray *ruled_out; /* of hashes, in the order that they were */
    guint notes;
} FlTriage;

/* Takes CAUSE over. NOW is the time of day. */
FlTriage *fl_triage_new(FlCauseSummary *cause, gint64 now);
void fl_triage_free(FlTriage *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTriage, fl_triage_free)

gboolean fl_triage_rules_out(const FlTriage *self, const char *hash);
