#include "classifiers/history/incident.h"

#include "classifiers/history/chance.h"
#include "classifiers/history/doubt.h"
#include "classifiers/history/flaky.h"
#include "classifiers/history/order.h"
#include "classifiers/history/origin.h"
#include "classifiers/history/rest.h"
#include "classifiers/history/set.h"
#include "classifiers/history/steady.h"

#include <string.h>

typedef struct {
    FlState state;
    const char *reason;
} State;

static const State FAILING = {FL_STATE_ACTIVE, "It has not passed since it last failed."};
static const State PARTLY_FIXED = {FL_STATE_ACTIVE,
                                   "It passes again in some places, but not yet in all."};
static const State HIDDEN = {FL_STATE_ACTIVE,
                             "Its tests now fail for another cause, which may hide it."};
static const State UNSURE = {FL_STATE_ACTIVE,
                             "It has passed since, but too few times to rule out luck."};
static const State FIXED = {FL_STATE_FIXED, "It passes again wherever it failed and still runs."};
static const State DISABLED = {FL_STATE_DISABLED, "Its tests or cases were turned off or removed."};
static const State STALE = {FL_STATE_STALE,
                            "The configurations where it failed stopped reporting."};

/* Whether somebody ran the test by hand after the fix, as one does to find what broke it. */
static gboolean
is_look_back(const FlDraft *draft, const FlSpell *spell)
{
    const FlBuild *first = fl_edge_get_after(&spell->onset);

    return first != NULL && first->by_hand && first->start > draft->fix->start;
}

/* How SPELL stands, given what the rest of its incident did. SUPERSEDED: the cause is back. */
static FlEnding
settle_ending(const FlProjectView *project, const FlDraft *draft, const FlSpell *spell,
              gboolean superseded)
{
    FlEnding ending = spell->ending;

    if (ending == FL_ENDING_UNSURE && spell->off != FL_NO_BUILD)
        ending = FL_ENDING_DISABLED;
    else if (ending == FL_ENDING_UNSURE && spell->pair->configuration->stale)
        ending = FL_ENDING_STALE;
    if (ending == FL_ENDING_FIXED || draft->fix == NULL ||
        fl_order_includes(project, fl_edge_get_before(&spell->fix), draft->fix))
        return ending;
    /* It never failed with the fix, so it does not speak against it. */
    if (superseded || is_look_back(draft, spell) || ending == FL_ENDING_UNSURE ||
        ending == FL_ENDING_DISABLED)
        return FL_ENDING_CARRIED;
    return ending;
}

static const State *
find_state(const FlProjectView *project, const FlDraft *draft, gboolean superseded)
{
    guint counts[FL_ENDING_CARRIED + 1] = {0};

    for (guint i = 0; i < draft->spells->len; i++)
        counts[settle_ending(project, draft, draft->spells->pdata[i], superseded)]++;
    if (counts[FL_ENDING_FAILING] > 0)
        return counts[FL_ENDING_FIXED] > 0 ? &PARTLY_FIXED : &FAILING;
    if (counts[FL_ENDING_UNSURE] > 0)
        return &UNSURE;
    if (counts[FL_ENDING_HIDDEN] > 0)
        return counts[FL_ENDING_FIXED] > 0 ? &PARTLY_FIXED : &HIDDEN;
    if (counts[FL_ENDING_DISABLED] > 0)
        return &DISABLED;
    return draft->fix != NULL ? &FIXED : &STALE;
}

/* When the last of DRAFT's spells was turned off. */
static const FlBuild *
find_last_off(const FlDraft *draft)
{
    const FlBuild *last = NULL;

    for (guint i = 0; i < draft->spells->len; i++) {
        const FlSpell *spell = draft->spells->pdata[i];
        const FlBuild *off = fl_edge_get_build(&spell->fix, spell->off);

        if (off != NULL && spell->ending != FL_ENDING_FIXED &&
            (last == NULL || off->start > last->start))
            last = off;
    }
    return last;
}

static void
describe_extent(const FlDraft *draft, const State *state, FlIncident *incident)
{
    g_autoptr(GHashTable) tests = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) disabled = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) flaky = g_hash_table_new(g_str_hash, g_str_equal);
    const FlBuild *first_bad = fl_draft_get_first_bad(draft);

    incident->one_off = state == &FIXED;
    incident->last_seen = first_bad->start;
    for (guint i = 0; i < draft->spells->len; i++) {
        const FlSpell *spell = draft->spells->pdata[i];

        incident->failures += spell->failures;
        incident->last_seen = MAX(incident->last_seen, fl_edge_get_before(&spell->fix)->start);
        incident->one_off &= fl_edge_get_before(&spell->fix) == first_bad;
        if (spell->pair->test == NULL)
            continue;
        g_hash_table_add(tests, spell->pair->test);
        if (spell->flaky && !draft->pooled)
            g_hash_table_add(flaky, spell->pair->test);
        if (spell->off != FL_NO_BUILD && spell->ending != FL_ENDING_FIXED)
            g_hash_table_add(disabled, spell->pair->test);
    }
    incident->ended = state == &DISABLED ? fl_build_get_milestone(find_last_off(draft)).start
                                         : incident->first_fixed.start;
    incident->test_count = g_hash_table_size(tests);
    incident->configuration_count = fl_draft_count_configurations(draft);
    incident->disabled_tests = fl_set_dup_sorted(disabled);
    incident->flaky_tests = fl_set_dup_sorted(flaky);
}

static void
describe_fix(const FlProjectView *project, const FlDraft *draft, FlIncident *incident)
{
    incident->first_fixed = fl_build_get_milestone(draft->fix);
    if (draft->fix_window != NULL) {
        fl_window_describe(draft->fix_window, TRUE, incident->fix_ranges);
        return;
    }

    g_autoptr(GPtrArray) fixes = fl_draft_find_fixes(draft, project);

    for (guint i = 0; i < fixes->len; i++)
        fl_window_describe(fixes->pdata[i], TRUE, incident->fix_ranges);
}

/* Whether the incident at INDEX is the return of one that had been fixed. */
static gboolean
is_regression(const FlProjectView *project, GPtrArray *drafts, guint index)
{
    const FlDraft *draft = drafts->pdata[index];

    for (guint i = 0; index > 0 && i < draft->spells->len; i++) {
        if (fl_draft_get_spell(draft, i)->returned)
            return TRUE;
    }
    while (index-- > 0) {
        const FlDraft *earlier = drafts->pdata[index];

        if (earlier->fix != NULL && earlier->fix->start <= fl_draft_get_first_bad(draft)->start &&
            find_state(project, earlier, FALSE) == &FIXED)
            return TRUE;
    }
    return FALSE;
}

static FlIncident *
describe_incident(const FlProjectView *project, const FlDraft *draft, const State *state)
{
    FlIncident *incident = fl_incident_new();

    incident->state = state->state;
    incident->state_reason = state->reason;
    incident->first_bad = fl_build_get_milestone(fl_draft_get_first_bad(draft));
    incident->last_good = fl_build_get_milestone(fl_draft_get_last_good(draft));
    fl_window_describe(draft->window, FALSE, incident->ranges);
    if (state == &FIXED)
        describe_fix(project, draft, incident);
    describe_extent(draft, state, incident);
    fl_origin_describe(project, draft, incident);
    return incident;
}

/* Whether chance has been ruled out of each spell of such a cause. */
static gboolean
is_lasting(FlFindingKind kind)
{
    return fl_cause_kind_of(kind) == FL_CAUSE_SLOWDOWN || kind == FL_FINDING_WARNING;
}

FlAnalysis *
fl_history_analyse(GPtrArray *pairs, const FlProjectView *project)
{
    g_autoptr(GArray) spells = fl_spells_find(pairs, project);
    g_autoptr(GPtrArray) drafts = is_lasting(project->kind)
                                      ? fl_steady_find_incidents(spells, project)
                                      : fl_chance_try_steady(spells, project);
    FlAnalysis *analysis = fl_analysis_new();
    gboolean superseded = FALSE;

    analysis->flaky = drafts == NULL;
    if (analysis->flaky)
        drafts = fl_flaky_find_incidents(spells, project, &analysis->rate);
    else
        analysis->perhaps_flaky = fl_doubt_is_perhaps_flaky(drafts, project);
    for (guint i = drafts->len; i-- > 0;) {
        const FlDraft *draft = drafts->pdata[i];
        FlIncident *incident =
            describe_incident(project, draft, find_state(project, draft, superseded));

        if (analysis->perhaps_flaky && i + 1 == drafts->len && incident->state == FL_STATE_FIXED)
            incident->state_reason =
                "It passes again, but it failed so briefly that this may be luck.";
        incident->regression = is_regression(project, drafts, i);
        superseded |= incident->state == FL_STATE_ACTIVE && incident->regression;
        if (analysis->state == FL_STATE_NONE || incident->state == FL_STATE_ACTIVE)
            analysis->state = incident->state;
        g_ptr_array_add(analysis->incidents, incident);
    }
    /* Any run may settle the doubt. */
    if (!analysis->perhaps_flaky)
        fl_rest_find(drafts, analysis->resting);
    return analysis;
}
