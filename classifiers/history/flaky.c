#include "classifiers/history/flaky.h"

#include "classifiers/history/chance.h"
#include "classifiers/history/order.h"

#include <string.h>

/* Fewer failures give too rough a rate to call any gap between them a fix. */
#define FAILURES_TO_SPLIT 6

/* A wrong split announces a fix and a regression that never were, and each night is another chance
 * of one. So a gap must be ten times less likely than the passes that end an incident. */
#define SPLIT_LUCK (FL_LUCK / 10)

/* A configuration's own rate outweighs the pooled one after this many runs: fewer tell little
 * of a rate. */
#define RUNS_TO_TRUST 10.0

/* The search for a good revision gathers this many times the passes it needs, since those of
 * configurations that lag are of little use. */
#define SEARCH_DEPTH 3

/* Two such digits span half a year of seconds. */
#define DIGIT_BITS 12
#define DIGITS (1 << DIGIT_BITS)

/* What the cause's pairs did in one build. */
typedef struct {
    gint64 start;
    const FlConfiguration *configuration;
    int position;
    int failures;
    int passes;
    guint rank;
    guint place;  /* the same for all tallies of its configuration, and less than their number */
    double worth; /* its passes, less in a configuration that fails less often than the rest */
} Tally;

/* The tallies from an incident's first failure to its last. */
typedef struct {
    Tally *first;
    Tally *last;
    double failures;
    double passes;
} Stretch;

static const FlBuild *
get_build(const Tally *tally)
{
    return tally->configuration->builds->pdata[tally->position];
}

/* Tallies the configuration of the spell at FIRST, and returns where the next one's begin. */
static guint
tally_configuration(GArray *spells, guint first, GArray *tallies)
{
    const FlConfiguration *configuration =
        g_array_index(spells, FlSpell, first).pair->configuration;
    guint count = configuration->builds->len;
    /* For passes and for failures, by how many each build differs from the one before. */
    g_autofree int *steps = g_new0(int, 2 * ((gsize)count + 1));
    Tally tally = {.configuration = configuration, .place = tallies->len};

    for (; first < spells->len; first += fl_spells_count_of_pair(spells, first)) {
        const FlPair *pair = g_array_index(spells, FlSpell, first).pair;
        guint at = 0;

        if (pair->configuration != configuration)
            break;
        for (guint i = 0; i < pair->streaks->len; i++) {
            const FlStreak *streak = &g_array_index(pair->streaks, FlStreak, i);

            if (streak->outcome == FL_OUTCOME_PASS || streak->outcome == FL_OUTCOME_FAIL) {
                steps[2 * at + streak->outcome]++;
                steps[2 * (at + streak->count) + streak->outcome]--;
            }
            at += streak->count;
        }
    }

    guint length = tallies->len;

    g_array_set_size(tallies, length + count);
    for (guint at = 0; at < count; at++) {
        tally.position = (int)at;
        tally.start = get_build(&tally)->start;
        tally.passes += steps[2 * at + FL_OUTCOME_PASS];
        tally.failures += steps[2 * at + FL_OUTCOME_FAIL];
        if (tally.passes + tally.failures > 0)
            g_array_index(tallies, Tally, length++) = tally;
    }
    g_array_set_size(tallies, length);
    return first;
}

/* Sets each tally's worth. TALLIES are still grouped by configuration. */
static void
weigh(GArray *tallies)
{
    Tally *all = (Tally *)tallies->data;
    gint64 begin = G_MAXINT64, end = G_MININT64;
    double failures = 0, runs = 0;

    for (guint i = 0; i < tallies->len; i++) {
        begin = all[i].failures > 0 ? MIN(begin, all[i].start) : begin;
        end = all[i].failures > 0 ? MAX(end, all[i].start) : end;
        failures += all[i].failures;
    }
    for (guint i = 0; i < tallies->len; i++)
        runs += all[i].start >= begin && all[i].start <= end ? all[i].failures + all[i].passes : 0;
    for (guint first = 0, next = 0; first < tallies->len; first = next) {
        double rate = failures / runs;
        double own_failures = RUNS_TO_TRUST * rate, own_runs = RUNS_TO_TRUST;

        for (; next < tallies->len && all[next].configuration == all[first].configuration; next++) {
            own_failures += all[next].failures;
            if (all[next].start >= begin && all[next].start <= end)
                own_runs += all[next].failures + all[next].passes;
        }

        double share = MIN(1, own_failures / own_runs / rate);

        for (guint i = first; i < next; i++)
            all[i].worth = all[i].passes * share;
    }
}

/* A stable radix sort. Every build sorts some ten thousand tallies for each flaky cause of a large
 * site, and comparing them took a tenth of its time. */
static void
sort_by_start(GArray *tallies)
{
    Tally *all = (Tally *)tallies->data;
    g_autofree Tally *spare = g_new(Tally, tallies->len);
    Tally *sorted = spare;
    gint64 first = G_MAXINT64, last = G_MININT64;

    for (guint i = 0; i < tallies->len; i++) {
        first = MIN(first, all[i].start);
        last = MAX(last, all[i].start);
    }
    for (guint shift = 0; shift < 64 && first < last && (last - first) >> shift > 0;
         shift += DIGIT_BITS) {
        guint places[DIGITS + 1] = {0};

        for (guint i = 0; i < tallies->len; i++)
            places[((all[i].start - first) >> shift) % DIGITS + 1]++;
        for (guint digit = 1; digit < DIGITS; digit++)
            places[digit] += places[digit - 1];
        for (guint i = 0; i < tallies->len; i++)
            sorted[places[((all[i].start - first) >> shift) % DIGITS]++] = all[i];

        Tally *unsorted = all;

        all = sorted;
        sorted = unsorted;
    }
    if (all == spare)
        memcpy(sorted, all, tallies->len * sizeof(Tally));
}

static GArray *
list_tallies(GArray *spells)
{
    GArray *tallies = g_array_new(FALSE, FALSE, sizeof(Tally));

    for (guint first = 0; first < spells->len;)
        first = tally_configuration(spells, first, tallies);
    weigh(tallies);
    sort_by_start(tallies);
    return tallies;
}

/* Counts STRETCH's runs. Returns the worth of its longest gap between failures, and its *END. */
static double
measure(Stretch *stretch, Tally **end)
{
    double gap = 0, longest = 0;

    stretch->failures = stretch->passes = 0;
    for (Tally *tally = stretch->first; tally <= stretch->last; tally++) {
        stretch->failures += tally->failures;
        stretch->passes += tally->passes;
        if (tally->failures > 0 && gap > longest) {
            longest = gap;
            *end = tally;
        }
        gap = tally->failures > 0 ? 0 : gap + tally->worth;
    }
    return longest;
}

/* Passes part two failures only if their code lies between the two as well. Discounts those before
 * END that come from a configuration that lags or leads, and returns whether there were any. */
static gboolean
discount_strays(const FlProjectView *project, Tally *end)
{
    Tally *begin = end - 1;
    gboolean any = FALSE;

    while (begin->failures == 0)
        begin--;
    for (Tally *pass = begin + 1; pass < end; pass++) {
        if (pass->worth > 0 && (fl_order_is_behind(project, get_build(pass), get_build(begin)) ||
                                fl_order_is_behind(project, get_build(end), get_build(pass)))) {
            pass->worth = 0;
            any = TRUE;
        }
    }
    return any;
}

/* Adds to STRETCHES those from FIRST to LAST, cut wherever passes prove the cause absent. */
static void
split(const FlProjectView *project, Tally *first, Tally *last, GArray *stretches)
{
    Stretch stretch = {first, last};
    Tally *cut = NULL;

    while (stretch.first < last && stretch.first->failures == 0)
        stretch.first++;
    while (stretch.last > stretch.first && stretch.last->failures == 0)
        stretch.last--;
    do {
        double longest = measure(&stretch, &cut);
        double rate = fl_chance_estimate_rate(stretch.failures, stretch.passes - longest);

        /* Each failure is followed by a gap that has its own chance of being long. */
        if (cut == NULL || stretch.failures < FAILURES_TO_SPLIT ||
            longest < fl_chance_count_needed(rate, SPLIT_LUCK / stretch.failures)) {
            g_array_append_val(stretches, stretch);
            return;
        }
    } while (discount_strays(project, cut));
    split(project, first, cut - 1, stretches);
    split(project, cut, last, stretches);
}

static int
compare_ranks(gconstpointer left, gconstpointer right, gpointer step)
{
    const Tally *a = left;
    const Tally *b = right;

    return GPOINTER_TO_INT(step) * ((a->rank > b->rank) - (a->rank < b->rank));
}

/* The passes beside FAILURE, looking back (STEP is -1) or ahead (+1), nearest code first.
 * *REACHED is the start of the last that it took, if it stopped for having enough. */
static GArray *
list_passes(const FlProjectView *project, GArray *tallies, const Tally *failure, int step,
            double needed, gint64 *reached)
{
    GArray *passes = g_array_new(FALSE, FALSE, sizeof(Tally));
    double worth = 0;
    gboolean ranked = TRUE;

    for (gssize i = failure - (Tally *)tallies->data + step;
         i >= 0 && i < tallies->len && worth < SEARCH_DEPTH * needed; i += step) {
        Tally tally = g_array_index(tallies, Tally, i);

        if (tally.failures > 0)
            break;
        /* Passes of older code than the last failure's show no fix. */
        if (step > 0 && fl_order_is_behind(project, get_build(&tally), get_build(failure)))
            continue;
        tally.rank = fl_order_get_rank(project, get_build(&tally));
        ranked &= tally.rank > 0;
        worth += tally.worth;
        g_array_append_val(passes, tally);
        *reached = worth >= SEARCH_DEPTH * needed ? tally.start : 0;
    }
    if (ranked)
        g_array_sort_with_data(passes, compare_ranks, GINT_TO_POINTER(step));
    return passes;
}

/* The nearest build that PASSES, as listed above, prove free of the cause: those at it or after it
 * when looking back, those at it or before it when looking ahead. */
static gboolean
find_proof(const FlProjectView *project, GArray *passes, int step, double needed, Tally *proof)
{
    double missing = needed;

    for (guint i = 0; i < passes->len; i++) {
        *proof = g_array_index(passes, Tally, i);
        missing -= proof->worth;
        if (missing > 0)
            continue;
        missing = needed;
        for (guint j = 0; j <= i; j++) {
            const Tally *pass = &g_array_index(passes, Tally, j);
            const FlBuild *newer = get_build(step < 0 ? pass : proof);
            const FlBuild *older = get_build(step < 0 ? proof : pass);

            missing -= fl_order_includes(project, newer, older) ? pass->worth : 0;
        }
        if (missing <= 0)
            return TRUE;
    }
    return FALSE;
}

/* Gives each pair one spell in each draft in whose stretch it failed. */
static void
deal_spells(GArray *spells, GArray *stretches, GPtrArray *drafts)
{
    FlSpell *current = NULL;
    guint at = 0;

    for (guint i = 0; i < spells->len; i++) {
        FlSpell spell = g_array_index(spells, FlSpell, i);

        if (current == NULL || current->pair != spell.pair) {
            current = NULL;
            at = 0;
        }
        while (at + 1 < stretches->len && fl_edge_get_after(&spell.onset)->start >
                                              g_array_index(stretches, Stretch, at).last->start) {
            current = NULL;
            at++;
        }
        /* One that ran nothing between two stretches belongs to the one it last failed in. */
        while (at + 1 < stretches->len &&
               fl_edge_get_before(&spell.fix)->start >=
                   g_array_index(stretches, Stretch, at + 1).first->start &&
               ((FlDraft *)drafts->pdata[at])->spells->len > 0) {
            current = NULL;
            spell.onset = fl_edge_after(spell.pair->configuration, spell.fix.before);
            at++;
        }
        if (current != NULL) {
            fl_spell_extend(current, &spell);
            continue;
        }

        FlDraft *draft = drafts->pdata[at];

        spell.flaky = TRUE;
        fl_draft_add(draft, &spell);
        current = fl_draft_get_spell(draft, draft->spells->len - 1);
    }
}

/* Moves SPELL's last good build back to the last pass by TIME, so that settings are compared
 * across the whole of the doubt. */
static void
widen_onset(FlSpell *spell, gint64 time)
{
    FlEdge *onset = &spell->onset;

    while (onset->before > onset->floor && fl_edge_get_before(onset)->start > time)
        onset->before--;
}

static void
bound_draft(FlDraft *draft, const FlProjectView *project, GArray *tallies, const Stretch *stretch)
{
    double rate = fl_chance_estimate_rate(stretch->failures, stretch->passes);
    double needed = fl_chance_count_needed(rate, FL_LUCK);
    g_autofree guint8 *seen = g_malloc0(tallies->len); /* by place */
    guint count = 0;
    g_autoptr(GArray) before =
        list_passes(project, tallies, stretch->first, -1, needed, &(gint64){0});
    g_autoptr(GArray) after =
        list_passes(project, tallies, stretch->last, 1, needed, &draft->proof_until);
    const FlBuild *fix = NULL;
    Tally proof;

    for (const Tally *tally = stretch->first; tally <= stretch->last; tally++) {
        if (tally->failures == 0 || seen[tally->place])
            continue;

        FlEdge edge = fl_edge_after(tally->configuration, tally->position);

        fl_window_add(draft->window, &edge);
        seen[tally->place] = TRUE;
        count++;
    }
    if (find_proof(project, before, -1, needed, &proof)) {
        FlEdge edge = fl_edge_before(proof.configuration, proof.position);

        fl_window_add(draft->window, &edge);
        draft->good = get_build(&proof);
    }
    if (find_proof(project, after, 1, needed, &proof)) {
        FlEdge edge = fl_edge_after(proof.configuration, proof.position);

        draft->fix_window = fl_window_new(project);
        for (const Tally *tally = stretch->last; count > 0; tally--) {
            if (tally->failures == 0 || !seen[tally->place])
                continue;

            FlEdge bad = fl_edge_before(tally->configuration, tally->position);

            fl_window_add(draft->fix_window, &bad);
            seen[tally->place] = FALSE;
            count--;
        }
        fl_window_add(draft->fix_window, &edge);
        fix = fl_edge_get_after(&edge);
    }
    for (guint i = 0; i < draft->spells->len; i++) {
        FlSpell *spell = draft->spells->pdata[i];

        widen_onset(spell, draft->good != NULL ? draft->good->start : stretch->first->start);
        if (spell->ending == FL_ENDING_FIXED && fix == NULL)
            spell->ending = FL_ENDING_UNSURE;
    }
    fl_draft_refresh(draft);
    draft->pooled = TRUE;
    draft->fix = fix;
}

GPtrArray *
fl_flaky_find_incidents(GArray *spells, const FlProjectView *project, double *rate)
{
    g_autoptr(GArray) tallies = list_tallies(spells);
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    GPtrArray *drafts = g_ptr_array_new_with_free_func((GDestroyNotify)fl_draft_free);
    Tally *end = &g_array_index(tallies, Tally, tallies->len);

    split(project, (Tally *)tallies->data, end - 1, stretches);
    for (guint i = 0; i < stretches->len; i++)
        g_ptr_array_add(drafts, fl_draft_new(project));
    deal_spells(spells, stretches, drafts);
    for (guint i = stretches->len; i-- > 0;) {
        FlDraft *draft = drafts->pdata[i];

        if (draft->spells->len > 0)
            bound_draft(draft, project, tallies, &g_array_index(stretches, Stretch, i));
        else
            g_ptr_array_remove_index(drafts, i);
    }

    Stretch newest = g_array_index(stretches, Stretch, stretches->len - 1);
    const FlDraft *draft = drafts->pdata[drafts->len - 1];

    /* Until it is proved fixed, the passes since its last failure are runs like any other. */
    for (const Tally *tally = newest.last + 1; draft->fix == NULL && tally < end; tally++)
        newest.passes += tally->passes;
    /* It is known to pass at times, even if its only passes lie outside the stretch. */
    *rate = newest.failures / (newest.failures + MAX(newest.passes, 1));
    return drafts;
}
