#include "classifiers/causes/triage.h"

/* "Known" and a culprit are said of one incident, so they lapse when the cause comes back. */
static gboolean
has_come_back(const FlCauseStatus *cause, const FlCauseVerdict *verdict)
{
    return cause->regression && cause->onset > verdict->last_seen;
}

static gboolean
is_culprit_verdict(const FlCauseSummary *cause, const FlCauseVerdict *verdict)
{
    return g_str_equal(verdict->kind, "culprit") && verdict->bond != FL_BOND_MERGED &&
           !has_come_back(&cause->status, verdict);
}

/* Of two verdicts on one commit the later holds, and so does the later of two culprits. */
static void
judge_commits(FlTriage *self)
{
    g_autoptr(GPtrArray) judged = g_ptr_array_new();

    for (guint i = self->cause->verdicts->len; i-- > 0;) {
        const FlCauseVerdict *verdict = &g_array_index(self->cause->verdicts, FlCauseVerdict, i);

        if (!is_culprit_verdict(self->cause, verdict) ||
            g_ptr_array_find_with_equal_func(judged, verdict->commit, g_str_equal, NULL))
            continue;
        g_ptr_array_add(judged, verdict->commit);
        if (!verdict->confirmed)
            g_ptr_array_insert(self->ruled_out, 0, verdict->commit);
        else if (self->culprit == NULL)
            self->culprit = verdict;
    }
}

static void
apply_mute(FlTriage *self, const FlCauseVerdict *mute, gint64 now)
{
    self->mute_end = fl_mute_find_end(mute, now);
    self->mute = self->mute_end.reason == FL_MUTE_HOLDS ? mute : NULL;
    self->ended_mute = self->mute == NULL ? mute : NULL;
}

/* A later verdict takes the place of an earlier one of its kind, even once it has lapsed. Those of
 * a merged cause come first, so its issue only stands in where there is none. What would hide the
 * cause, give it away or name its culprit was not said of it. One that history joined to it is the
 * same defect and may give it an owner, but whoever hid that had not seen this evidence. */
static void
apply(FlTriage *self, const FlCauseVerdict *verdict, gint64 now)
{
    const FlCauseStatus *cause = &self->cause->status;

    if (g_str_equal(verdict->kind, "issue"))
        self->issue = verdict;
    else if (g_str_equal(verdict->kind, "note"))
        self->notes++;
    else if (verdict->bond == FL_BOND_MERGED)
        return;
    else if (g_str_equal(verdict->kind, "owner"))
        self->owner = g_strcmp0(verdict->owner, "") != 0 ? verdict->owner : NULL;
    else if (verdict->bond == FL_BOND_OWN && g_str_equal(verdict->kind, "known"))
        self->known = !has_come_back(cause, verdict);
    else if (verdict->bond == FL_BOND_OWN && g_str_equal(verdict->kind, "mute"))
        apply_mute(self, verdict, now);
}

FlTriage *
fl_triage_new(FlCauseSummary *cause, gint64 now)
{
    FlTriage *self = g_new0(FlTriage, 1);

    self->cause = cause;
    self->ruled_out = g_ptr_array_new();
    for (guint i = 0; i < cause->verdicts->len; i++)
        apply(self, &g_array_index(cause->verdicts, FlCauseVerdict, i), now);
    judge_commits(self);
    return self;
}

void
fl_triage_free(FlTriage *self)
{
    fl_cause_summary_free(self->cause);
    g_ptr_array_unref(self->ruled_out);
    g_free(self);
}

gboolean
fl_triage_rules_out(const FlTriage *self, const char *hash)
{
    return g_ptr_array_find_with_equal_func(self->ruled_out, hash, g_str_equal, NULL);
}

gboolean
fl_triage_is_silent(const FlTriage *self)
{
    return self->mute != NULL ||
           (self->mute_end.reason == FL_MUTE_FIXED && self->ended_mute->course.returned == 0);
}

const FlCauseVerdict *
fl_triage_find_verdict(const FlTriage *self, gint64 id)
{
    for (guint i = 0; i < self->cause->verdicts->len; i++) {
        if (g_array_index(self->cause->verdicts, FlCauseVerdict, i).id == id)
            return &g_array_index(self->cause->verdicts, FlCauseVerdict, i);
    }
    return NULL;
}

gboolean
fl_triage_has_lapsed(const FlTriage *self, const FlCauseVerdict *verdict)
{
    if (g_str_equal(verdict->kind, "mute"))
        return verdict != self->mute;
    return (g_str_equal(verdict->kind, "known") || g_str_equal(verdict->kind, "culprit")) &&
           has_come_back(&self->cause->status, verdict);
}
