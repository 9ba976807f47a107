#include "classifiers/warnings/standing.h"

static gboolean
was_always_there(const FlIncident *incident)
{
    for (guint i = 0; i < incident->ranges->len; i++) {
        if (((const FlRange *)incident->ranges->pdata[i])->good != NULL)
            return FALSE;
    }
    return incident->last_good.id == 0 && !incident->regression;
}

static const char *
explain_state(FlFindingKind kind, const FlIncident *incident)
{
    switch (incident->state) {
    case FL_STATE_ACTIVE:
        return kind == FL_FINDING_WARNING ? "Where it was seen, not every configuration has since "
                                            "compiled its file without it."
                                          : "Its tests have not all been shown to be rid of it. "
                                            "Output that was cut shows nothing.";
    case FL_STATE_FIXED:
        return "It is gone wherever it was seen.";
    case FL_STATE_STALE:
        return "The configurations that showed it stopped reporting.";
    default:
        return incident->state_reason;
    }
}

void
fl_warning_complete_analysis(FlFindingKind kind, FlAnalysis *analysis)
{
    const FlIncident *newest = analysis->incidents->pdata[0];

    if (fl_cause_kind_of(kind) != FL_CAUSE_WARNING)
        return;
    analysis->standing = analysis->branches->len > 0 && was_always_there(newest);
    for (guint i = 0; i < analysis->incidents->len; i++) {
        FlIncident *incident = analysis->incidents->pdata[i];

        /* No commit is more likely than another to have brought it, and there may be thousands. */
        if (was_always_there(incident))
            g_ptr_array_set_size(incident->ranges, 0);
        incident->state_reason = explain_state(kind, incident);
        /* A compiler does not warn by chance. */
        incident->one_off &= kind != FL_FINDING_WARNING;
    }
}
