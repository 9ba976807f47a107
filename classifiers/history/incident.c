#include "classifiers/history/incident.h"

#include "classifiers/history/chance.h"
#include "classifiers/history/flaky.h"
#include "classifiers/history/order.h"
#include "classifiers/history/origin.h"
#include "classifiers/history/summary.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *reason;
} State;

static const State FAILING = {"active", "It has not passed since it last failed."};
static const State PARTLY_FIXED = {"active", "It passes again in some places, but not yet in all."};
static const State HIDDEN = {"active", "Its tests now fail for another cause, which may hide it."};
static const State UNSURE = {"active", "It has passed since, but too few times to rule out luck."};
static const State FIXED = {"fixed", "It passes again wherever it failed and still runs."};
static const State DISABLED = {"disabled", "Its tests or cases were turned off or removed."};
static const State STALE = {"stale", "The configurations where it failed stopped reporting."};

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
    if (superseded || ending == FL_ENDING_UNSURE || ending == FL_ENDING_DISABLED)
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
describe_extent(const FlDraft *draft, const State *state, json_t *incident)
{
    g_autoptr(GHashTable) tests = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) disabled = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) flaky = g_hash_table_new(g_str_hash, g_str_equal);
    const FlBuild *first_bad = fl_draft_get_first_bad(draft);
    const FlBuild *end = state == &FIXED ? draft->fix : NULL;
    gboolean one_off = state == &FIXED;
    gint64 last_seen = first_bad->start;
    json_int_t failures = 0;

    for (guint i = 0; i < draft->spells->len; i++) {
        const FlSpell *spell = draft->spells->pdata[i];

        failures += spell->failures;
        last_seen = MAX(last_seen, fl_edge_get_before(&spell->fix)->start);
        one_off &= fl_edge_get_before(&spell->fix) == first_bad;
        if (spell->pair->test == NULL)
            continue;
        g_hash_table_add(tests, spell->pair->test);
        if (spell->flaky && !draft->pooled)
            g_hash_table_add(flaky, spell->pair->test);
        if (spell->off != FL_NO_BUILD && spell->ending != FL_ENDING_FIXED)
            g_hash_table_add(disabled, spell->pair->test);
    }
    if (state == &DISABLED)
        end = find_last_off(draft);
    json_object_update_new(
        incident, json_pack("{sI sI so sI si si so so sb}", "onset", (json_int_t)first_bad->start,
                            "last_seen", (json_int_t)last_seen, "ended",
                            end ? json_integer(end->start) : json_null(), "failures", failures,
                            "test_count", (int)g_hash_table_size(tests), "configuration_count",
                            (int)fl_draft_count_configurations(draft), "disabled_tests",
                            fl_summary_list_names(disabled), "flaky_tests",
                            fl_summary_list_names(flaky), "one_off", one_off));
}

static void
describe_ranges(const FlProjectView *project, const FlDraft *draft, const State *state,
                json_t *incident)
{
    json_t *ranges = json_array();
    json_t *fix_ranges = json_array();

    fl_window_describe(draft->window, FALSE, ranges);
    json_object_set_new(incident, "ranges", ranges);
    json_object_set_new(incident, "fix_ranges", fix_ranges);
    if (state != &FIXED)
        return;
    if (draft->fix_window != NULL) {
        fl_window_describe(draft->fix_window, TRUE, fix_ranges);
        return;
    }

    g_autoptr(GPtrArray) fixes = fl_draft_find_fixes(draft, project);

    for (guint i = 0; i < fixes->len; i++)
        fl_window_describe(fixes->pdata[i], TRUE, fix_ranges);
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

static json_t *
describe_incident(const FlProjectView *project, const FlDraft *draft, const State *state,
                  gboolean regression)
{
    json_t *incident = json_pack(
        "{ss ss sb so so so}", "state", state->name, "state_reason", state->reason, "regression",
        regression, "first_bad", fl_origin_describe_build(fl_draft_get_first_bad(draft)),
        "last_good", fl_origin_describe_build(fl_draft_get_last_good(draft)), "first_fixed",
        fl_origin_describe_build(state == &FIXED ? draft->fix : NULL));

    describe_extent(draft, state, incident);
    fl_origin_describe(project, draft, incident);
    describe_ranges(project, draft, state, incident);
    return incident;
}

json_t *
fl_history_analyse(GPtrArray *pairs, const FlProjectView *project)
{
    g_autoptr(GArray) spells = fl_spells_find(pairs, project);
    g_autoptr(GPtrArray) drafts = fl_chance_try_steady(spells, project);
    gboolean flaky = drafts == NULL;
    gboolean superseded = FALSE;
    const char *overall = NULL;
    json_t *incidents = json_array();
    double rate = 0;

    if (flaky)
        drafts = fl_flaky_find_incidents(spells, project, &rate);
    for (guint i = drafts->len; i-- > 0;) {
        const State *state = find_state(project, drafts->pdata[i], superseded);
        gboolean regression = is_regression(project, drafts, i);
        gboolean active = strcmp(state->name, FAILING.name) == 0;

        json_array_append_new(incidents,
                              describe_incident(project, drafts->pdata[i], state, regression));
        superseded |= active && regression;
        if (overall == NULL || active)
            overall = state->name;
    }
    return json_pack("{ss sb so so}", "state", overall != NULL ? overall : STALE.name, "flaky",
                     flaky, "rate", flaky ? json_real(rate) : json_null(), "incidents", incidents);
}
