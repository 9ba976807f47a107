#include "classifiers/history/chance.h"

#include "classifiers/history/order.h"
#include "classifiers/history/origin.h"
#include "classifiers/history/steady.h"

#include <math.h>

/* A failure that begins on unchanged code and then goes on this long has a cause that the builds
 * do not report. It is not chance. */
#define LASTING_FAILURES 5

/* What it costs to account for a turn from passing to failing, or back, by a commit of its own.
 * The other account is a coin tossed for each run, and the shorter account wins. */
#define BITS_PER_TURN 6

/* A lapse is the passes between two spells of a pair. One this short hints at luck. */
#define SHORT_LAPSE 2

/* With this many configurations in step, each turn is taken for a real one. */
#define WITNESSES 3

/* Flaky pairs stand apart from the rest if an even rate would so rarely give them every lapse. */
#define UNEVEN 0.02

/* What the spells of one pair add up to. */
typedef struct {
    FlSpell *spells;
    guint count;
    guint failures;
    guint passes; /* in lapses */
    gboolean short_lapse;
    gboolean flaky;
} Record;

double
fl_chance_estimate_rate(double failures, double passes)
{
    /* The first failure was bound to be one, and half a run each way tames small numbers. */
    return (failures - 0.5) / (failures + passes);
}

double
fl_chance_count_needed(double rate, double luck)
{
    return log(luck) / log1p(-rate);
}

static double
count_coin_bits(double failures, double passes)
{
    double runs = failures + passes;

    return passes > 0 ? failures * log2(runs / failures) + passes * log2(runs / passes) : 0;
}

static GArray *
list_records(GArray *spells)
{
    GArray *records = g_array_new(FALSE, FALSE, sizeof(Record));

    for (guint first = 0; first < spells->len;) {
        Record record = {&g_array_index(spells, FlSpell, first),
                         fl_spells_count_of_pair(spells, first)};

        for (guint i = 0; i < record.count; i++) {
            record.failures += record.spells[i].failures;
            if (i + 1 == record.count)
                break;
            record.passes += record.spells[i].passes;
            record.short_lapse |= record.spells[i].passes <= SHORT_LAPSE;
        }
        g_array_append_val(records, record);
        first += record.count;
    }
    return records;
}

static gboolean
turns_for_no_reason(const FlProjectView *project, const FlEdge *edge)
{
    return edge->before != FL_NO_BUILD && edge->after != FL_NO_BUILD &&
           fl_order_is_same_code(fl_edge_get_before(edge), fl_edge_get_after(edge)) &&
           !fl_origin_has_changes(project, edge);
}

static gboolean
passes_and_fails_alike(const FlProjectView *project, const Record *record, guint all_failures)
{
    for (guint i = 0; i < record->count; i++) {
        const FlSpell *spell = &record->spells[i];
        gboolean lasting = spell->ending == FL_ENDING_FIXED ? spell->failures >= LASTING_FAILURES
                                                            : all_failures >= LASTING_FAILURES;

        if (turns_for_no_reason(project, &spell->fix) ||
            (!lasting && turns_for_no_reason(project, &spell->onset)))
            return TRUE;
    }
    return FALSE;
}

static gboolean
alternates(const Record *record)
{
    guint lapses = record->count - 1;

    if (lapses < 2)
        return FALSE;
    return record->failures < 2 * record->count || record->passes < 2 * lapses ||
           (lapses > 2 &&
            count_coin_bits(record->failures, record->passes) < 2 * lapses * BITS_PER_TURN);
}

/* Marks the pairs that are flaky whatever the others did. Returns whether there are any. */
static gboolean
mark_plain_cases(GArray *records, const FlProjectView *project)
{
    guint failures = 0;
    gboolean any = FALSE;

    for (guint i = 0; i < records->len; i++)
        failures += g_array_index(records, Record, i).failures;
    for (guint i = 0; i < records->len; i++) {
        Record *record = &g_array_index(records, Record, i);

        record->flaky = (record->count > 3 && alternates(record)) ||
                        passes_and_fails_alike(project, record, failures);
        any |= record->flaky;
    }
    return any;
}

/* What it takes to account for a cause by commits alone. */
typedef struct {
    guint turns;         /* onsets and fixes */
    guint quick_returns; /* incidents that begin after a short lapse */
    guint witnesses;     /* configurations, summed over the incidents */
    guint fewest_witnesses;
} Account;

static Account
draw_up(GPtrArray *drafts, const FlProjectView *project)
{
    Account account = {.fewest_witnesses = G_MAXUINT};

    for (guint i = 0; i < drafts->len; i++) {
        const FlDraft *draft = drafts->pdata[i];
        g_autoptr(GPtrArray) fixes = fl_draft_find_fixes(draft, project);
        guint witnesses = fl_draft_count_configurations(draft);
        gboolean quick = FALSE;

        for (guint j = 0; j < draft->spells->len; j++) {
            const FlSpell *spell = draft->spells->pdata[j];

            quick |= spell->returned && !spell->carried &&
                     spell->onset.before - spell->onset.floor < SHORT_LAPSE;
        }
        account.turns += 1 + fixes->len;
        account.quick_returns += quick;
        account.witnesses += witnesses;
        account.fewest_witnesses = MIN(account.fewest_witnesses, witnesses);
    }
    return account;
}

/* Marks the pairs that are flaky because DRAFTS are too far-fetched. Returns whether any is. */
static gboolean
mark_by_account(GArray *records, GPtrArray *drafts, const FlProjectView *project)
{
    guint spells = 0, failures = 0, passes = 0, most_turns = 0;
    gboolean any = FALSE;

    if (drafts->len < 2)
        return FALSE;
    for (guint i = 0; i < records->len; i++) {
        const Record *record = &g_array_index(records, Record, i);
        gboolean fixed = record->spells[record->count - 1].ending == FL_ENDING_FIXED;

        spells += record->count;
        failures += record->failures;
        passes += record->passes;
        most_turns = MAX(most_turns, 2 * record->count - !fixed);
    }

    Account account = draw_up(drafts, project);
    gboolean in_step = account.turns <= most_turns;
    gboolean scattered = drafts->len >= 3 && 2 * failures < 3 * spells &&
                         account.witnesses < 2 * drafts->len &&
                         account.turns + 1 >= 2 * drafts->len;
    gboolean far_fetched = !in_step && account.turns >= 6 && account.quick_returns > 0 &&
                           (account.quick_returns > 1 ||
                            count_coin_bits(failures, passes) < account.turns * BITS_PER_TURN) &&
                           account.fewest_witnesses < WITNESSES + account.quick_returns / 2;

    if (account.fewest_witnesses >= WITNESSES && in_step)
        return FALSE;
    for (guint i = 0; i < records->len; i++) {
        Record *record = &g_array_index(records, Record, i);

        record->flaky = scattered || alternates(record) || (far_fetched && record->count > 1);
        any |= record->flaky;
    }
    return any;
}

/* Whether the other pairs fail too steadily to share a rate with the flaky ones. */
static gboolean
stand_apart(GArray *records)
{
    double flaky = 0, flaky_runs = 0, passes = 0, steady_runs = 0, steady_spells = 0;
    double log_chance = 0;

    for (guint i = 0; i < records->len; i++) {
        Record *record = &g_array_index(records, Record, i);

        record->flaky |= record->short_lapse;
        if (record->flaky) {
            flaky++;
            flaky_runs += record->failures + record->passes;
            passes += record->passes;
            /* There are many ways to pick which pairs are the flaky ones. */
            log_chance += log((records->len - flaky + 1) / flaky);
        } else {
            steady_runs += record->failures;
            steady_spells += record->count;
        }
    }
    log_chance += passes * log(flaky_runs / (flaky_runs + steady_runs));
    return steady_runs >= 3 * steady_spells && steady_runs > 0 && log_chance < log(UNEVEN);
}

/* Adds the spells of a flaky pair to SPELLS, parted and ended only by passes that prove it. */
static void
add_smoothed(const Record *record, GArray *spells)
{
    double rate = fl_chance_estimate_rate(record->failures, record->passes);
    guint needed = (guint)ceil(fl_chance_count_needed(rate, FL_LUCK));

    for (guint i = 0; i < record->count; i++) {
        FlSpell spell = record->spells[i];

        while (spell.passes < needed && i + 1 < record->count)
            fl_spell_extend(&spell, &record->spells[++i]);
        spell.flaky = TRUE;
        if (spell.passes >= needed) {
            g_autoptr(GArray) passes =
                fl_spell_list_builds(&spell, FL_OUTCOME_PASS, spell.fix.after, G_MAXINT);

            spell.fix.after = spell.fix.ceiling = g_array_index(passes, int, needed - 1);
        } else if (spell.ending == FL_ENDING_FIXED) {
            spell.ending = FL_ENDING_UNSURE;
        }
        g_array_append_val(spells, spell);
    }
}

GPtrArray *
fl_chance_try_steady(GArray *spells, const FlProjectView *project)
{
    g_autoptr(GArray) records = list_records(spells);

    if (!mark_plain_cases(records, project)) {
        g_autoptr(GPtrArray) drafts = fl_steady_find_incidents(spells, project);

        if (!mark_by_account(records, drafts, project))
            return g_steal_pointer(&drafts);
    }
    if (!stand_apart(records))
        return NULL;

    g_autoptr(GArray) mixed = g_array_new(FALSE, FALSE, sizeof(FlSpell));

    for (guint i = 0; i < records->len; i++) {
        const Record *record = &g_array_index(records, Record, i);

        if (record->flaky)
            add_smoothed(record, mixed);
        else
            g_array_append_vals(mixed, record->spells, record->count);
    }
    return fl_steady_find_incidents(mixed, project);
}
