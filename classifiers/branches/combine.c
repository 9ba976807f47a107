#include "classifiers/branches/combine.h"

#include <string.h>

#include "schema/records/branch.h"
#include "schema/records/numbers.h"

/* A later incident may have come and gone while an earlier one goes on. */
static void
lead_with_active(GPtrArray *incidents)
{
    for (guint i = 0; i < incidents->len; i++) {
        if (((const FlIncident *)incidents->pdata[i])->state == FL_STATE_ACTIVE) {
            g_ptr_array_insert(incidents, 0, g_ptr_array_steal_index(incidents, i));
            return;
        }
    }
}

void
fl_combine_label(FlAnalysis *analysis, const char *branch)
{
    FlBranchState state = {g_strdup(branch), analysis->state, analysis->flaky,
                           analysis->perhaps_flaky, analysis->rate};

    lead_with_active(analysis->incidents);
    g_array_append_val(analysis->branches, state);
    for (guint i = 0; i < analysis->incidents->len; i++) {
        FlIncident *incident = analysis->incidents->pdata[i];

        incident->branch = incident->branch ?: g_strdup(branch);
    }
}

static const char *
get_branch(const FlAnalysis *analysis)
{
    return g_array_index(analysis->branches, FlBranchState, 0).branch;
}

/* The lower leads. A branch that is no longer built does not stand in the way of a fix, but a fix
 * on another branch is none for the default one. */
static int
weigh(const FlAnalysis *analysis)
{
    switch (analysis->state) {
    case FL_STATE_ACTIVE:
        return analysis->flaky || analysis->perhaps_flaky ? 1 : 0;
    case FL_STATE_DISABLED:
        return 2;
    case FL_STATE_STALE:
        return strcmp(get_branch(analysis), FL_DEFAULT_BRANCH) == 0 ? 3 : 4;
    default:
        return 3;
    }
}

static int
compare_analyses(gconstpointer left, gconstpointer right)
{
    const FlAnalysis *a = *(FlAnalysis *const *)left;
    const FlAnalysis *b = *(FlAnalysis *const *)right;

    return weigh(a) - weigh(b) ?: strcmp(get_branch(a), get_branch(b));
}

static void
absorb(FlAnalysis *whole, FlAnalysis *part)
{
    FlBranchState state = g_array_index(part->branches, FlBranchState, 0);

    state.branch = g_strdup(state.branch);
    state.incident = whole->incidents->len;
    g_array_append_val(whole->branches, state);
    while (part->incidents->len > 0)
        g_ptr_array_add(whole->incidents, g_ptr_array_steal_index(part->incidents, 0));
    g_array_append_vals(whole->resting, part->resting->data, part->resting->len);
}

FlAnalysis *
fl_combine(GPtrArray *analyses)
{
    g_ptr_array_sort(analyses, compare_analyses);

    FlAnalysis *whole = g_ptr_array_steal_index(analyses, 0);

    for (guint i = 0; i < analyses->len; i++)
        absorb(whole, analyses->pdata[i]);
    g_ptr_array_set_size(analyses, 0);
    g_array_sort(whole->resting, fl_numbers_compare);
    return whole;
}
