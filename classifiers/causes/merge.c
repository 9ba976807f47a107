#include "classifiers/causes/merge.h"

#include "schema/records/numbers.h"

#include <string.h>

static gint64
get_end(const FlIncident *incident)
{
    return incident->state == FL_STATE_ACTIVE ? G_MAXINT64
                                              : MAX(incident->ended, incident->last_seen + 1);
}

static gboolean
overlap(const FlIncident *a, const FlIncident *b)
{
    return a->first_bad.start < get_end(b) && b->first_bad.start < get_end(a);
}

/* The lower is further from a fix. As within one cause, a place that is silent holds up none. */
static int
weigh(FlState state)
{
    switch (state) {
    case FL_STATE_ACTIVE:
        return 0;
    case FL_STATE_DISABLED:
        return 1;
    default:
        return state == FL_STATE_FIXED ? 2 : 3;
    }
}

static void
lengthen(FlIncident *host, const FlIncident *guest)
{
    int order = weigh(guest->state) - weigh(host->state);

    if (order < 0 || (order == 0 && guest->last_seen > host->last_seen)) {
        host->state = guest->state;
        host->state_reason = guest->state_reason;
        host->first_fixed = guest->first_fixed;
        host->ended = guest->ended;
        g_ptr_array_unref(host->fix_ranges);
        host->fix_ranges = g_ptr_array_ref(guest->fix_ranges);
        g_ptr_array_unref(host->fix_changes);
        host->fix_changes = g_ptr_array_ref(guest->fix_changes);
        g_strfreev(host->disabled_tests);
        host->disabled_tests = g_strdupv(guest->disabled_tests);
    }
    host->one_off &= guest->one_off && guest->first_bad.id == host->first_bad.id;
    host->last_seen = MAX(host->last_seen, guest->last_seen);
}

/* Takes GUEST over. */
static void
add_incident(FlAnalysis *whole, FlIncident *guest, GHashTable *grown)
{
    guint place = whole->incidents->len;

    for (guint i = 0; i < whole->incidents->len; i++) {
        FlIncident *host = whole->incidents->pdata[i];

        if (strcmp(host->branch, guest->branch) != 0)
            continue;
        if (overlap(host, guest)) {
            lengthen(host, guest);
            g_hash_table_add(grown, host);
            fl_incident_free(guest);
            return;
        }
        if (host->first_bad.start < guest->first_bad.start) {
            place = MIN(place, i);
            guest->regression |= host->state == FL_STATE_FIXED;
        }
    }
    g_ptr_array_insert(whole->incidents, (int)place, guest);
}

/* The number of branches if it has none of that name. */
static guint
find_branch(const FlAnalysis *analysis, const char *name)
{
    guint i = 0;

    while (i < analysis->branches->len &&
           strcmp(g_array_index(analysis->branches, FlBranchState, i).branch, name) != 0)
        i++;
    return i;
}

/* A steady failure must not pass for chance because it was merged with a flaky one. */
static int
weigh_branch(const FlBranchState *state)
{
    return 2 * weigh(state->state) +
           (state->state == FL_STATE_ACTIVE && (state->flaky || state->perhaps_flaky));
}

static void
add_branch(FlAnalysis *whole, FlBranchState guest)
{
    guint place = find_branch(whole, guest.branch);

    if (place == whole->branches->len) {
        guest.branch = g_strdup(guest.branch);
        g_array_append_val(whole->branches, guest);
        return;
    }

    FlBranchState *host = &g_array_index(whole->branches, FlBranchState, place);

    guest.branch = host->branch;
    if (weigh_branch(&guest) < weigh_branch(host))
        *host = guest;
}

static int
compare_branches(gconstpointer a, gconstpointer b)
{
    return weigh(((const FlBranchState *)a)->state) - weigh(((const FlBranchState *)b)->state);
}

static int
compare_incidents(gconstpointer a, gconstpointer b, gpointer whole)
{
    return (int)find_branch(whole, (*(FlIncident *const *)a)->branch) -
           (int)find_branch(whole, (*(FlIncident *const *)b)->branch);
}

/* Both sorts are stable, so the branch that led goes on leading unless another is worse off. */
static void
arrange(FlAnalysis *whole)
{
    FlBranchState *states = (FlBranchState *)whole->branches->data;

    g_array_sort(whole->branches, compare_branches);
    g_ptr_array_sort_with_data(whole->incidents, compare_incidents, whole);
    for (guint i = whole->incidents->len; i-- > 0;) {
        const FlIncident *incident = whole->incidents->pdata[i];
        FlBranchState *state = &states[find_branch(whole, incident->branch)];

        state->incident = i;
        if (state->state != FL_STATE_ACTIVE)
            state->state = incident->state;
    }
    whole->state = states[0].state;
    whole->flaky = states[0].flaky;
    whole->perhaps_flaky = states[0].perhaps_flaky;
    whole->rate = states[0].rate;
}

void
fl_merge_histories(FlAnalysis *whole, FlAnalysis *part, GHashTable *grown)
{
    while (part->incidents->len > 0)
        add_incident(whole, g_ptr_array_steal_index(part->incidents, 0), grown);
    for (guint i = 0; i < part->branches->len; i++)
        add_branch(whole, g_array_index(part->branches, FlBranchState, i));
    arrange(whole);
    if (part->compared_from != 0)
        whole->compared_from = MIN(whole->compared_from ?: G_MAXINT64, part->compared_from);
    whole->compared_until = MAX(whole->compared_until, part->compared_until);
    /* One more failure cannot simply be counted, since it may be of either's incident. */
    g_array_append_vals(whole->resting, part->resting->data, part->resting->len);
    g_array_set_size(whole->resting, whole->state == FL_STATE_ACTIVE ? 0 : whole->resting->len);
    g_array_sort(whole->resting, fl_numbers_compare);
}
