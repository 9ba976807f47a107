/* What the verdicts about a cause add up to, once those that have lapsed are left out. */
#pragma once
#include "classifiers/causes/mute.h"
#include "schema/records/triage.h"

/* The pointers point into CAUSE, and are NULL or empty if there is none. */
typedef struct {
    FlCauseSummary *cause;
    const char *owner;
    const FlCauseVerdict *issue;
    gboolean known;
    const FlCauseVerdict *mute;
    const FlCauseVerdict *ended_mute; /* the newest, if that is over */
    FlMuteEnd mute_end;               /* of that one */
    const FlCauseVerdict *culprit;
    GPtrArray *ruled_out; /* of hashes, in the order that they were */
    guint notes;
} FlTriage;

/* Takes CAUSE over. NOW is the time of day. */
FlTriage *fl_triage_new(FlCauseSummary *cause, gint64 now);
void fl_triage_free(FlTriage *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTriage, fl_triage_free)

gboolean fl_triage_rules_out(const FlTriage *self, const char *hash);

/* Whether nobody is to be told of the cause: it is muted, or has only been fixed since it was. */
gboolean fl_triage_is_silent(const FlTriage *self);

/* NULL if it was undone, or is not about this cause. */
const FlCauseVerdict *fl_triage_find_verdict(const FlTriage *self, gint64 id);
gboolean fl_triage_has_lapsed(const FlTriage *self, const FlCauseVerdict *verdict);
