#include "classifiers/history/spell.h"

#include "classifiers/history/order.h"

#include <string.h>

/* A pair whose passes were of new code this often is not one that goes back to old revisions. */
#define FORWARD_LAPSES 2

typedef struct {
    const FlProjectView *project;
    GArray *spells;
    FlSpell *spell; /* the pair's newest, or NULL */
    FlEdge good;    /* its newest streak of passes */
    guint count;    /* of its spells */
    gboolean goes_back;
} Reader;

FlEdge
fl_edge_before(const FlConfiguration *configuration, int position)
{
    return (FlEdge){configuration, position, FL_NO_BUILD, position, FL_NO_BUILD};
}

FlEdge
fl_edge_after(const FlConfiguration *configuration, int position)
{
    return (FlEdge){configuration, FL_NO_BUILD, position, FL_NO_BUILD, position};
}

/* Where the streak of passes that holds POSITION begins; FL_NO_BUILD if that build did not pass. */
static int
find_floor(const FlPair *pair, int position)
{
    for (int i = 0, first = 0;; i++) {
        const FlStreak *streak = &g_array_index(pair->streaks, FlStreak, i);

        if (position < first + (int)streak->count)
            return streak->outcome == FL_OUTCOME_PASS ? first : FL_NO_BUILD;
        first += (int)streak->count;
    }
}

/* A topic may have begun with a defect that the branch was rid of before the merge. So its last
 * good build is one whose code it has, and not the branch's last before the merge. */
static FlEdge
find_topics_good(const FlPair *pair, int position)
{
    FlEdge good = fl_edge_before(pair->configuration, FL_NO_BUILD);

    for (good.before = position; good.before != FL_NO_BUILD && good.floor == FL_NO_BUILD;) {
        const FlBuild *build = fl_edge_get_before(&good);

        good.before = build->side ? build->base : good.before - 1;
        good.floor = good.before != FL_NO_BUILD ? find_floor(pair, good.before) : FL_NO_BUILD;
    }
    return good;
}

static void
read_failures(Reader *reader, const FlPair *pair, int first, int last)
{
    if (reader->spell == NULL || reader->spell->ending == FL_ENDING_FIXED) {
        gboolean of_topic =
            pair->configuration->has_sides && fl_edge_get_build(&reader->good, first)->side;
        FlSpell spell = {pair, of_topic ? find_topics_good(pair, first) : reader->good,
                         .old_pass = FL_NO_BUILD, .returned = reader->count++ > 0};

        spell.onset.after = first;
        spell.onset.ceiling = last;
        g_array_append_val(reader->spells, spell);
        reader->spell = &g_array_index(reader->spells, FlSpell, reader->spells->len - 1);
    }
    reader->spell->fix = (FlEdge){pair->configuration, last, FL_NO_BUILD, first, FL_NO_BUILD};
    reader->spell->failures += last - first + 1;
    reader->spell->ending = FL_ENDING_FAILING;
    reader->spell->off = FL_NO_BUILD;
}

/* A pass of older code than the last failure is no fix. Returns the first pass that is one. */
static int
skip_old_passes(Reader *reader, int first, int last)
{
    FlSpell *spell = reader->spell;

    if ((reader->count > FORWARD_LAPSES && !reader->goes_back) ||
        (first == spell->fix.before + 1 && fl_edge_get_build(&spell->fix, first)->descends))
        return first;
    for (; first <= last; first++) {
        if (!fl_order_is_behind(reader->project, fl_edge_get_build(&spell->fix, first),
                                fl_edge_get_before(&spell->fix)))
            break;
        spell->old_pass = first;
        reader->goes_back = TRUE;
    }
    return first;
}

static void
read_passes(Reader *reader, int first, int last)
{
    FlSpell *spell = reader->spell;

    if (spell != NULL && spell->ending != FL_ENDING_FIXED) {
        first = skip_old_passes(reader, first, last);
        if (first > last)
            return;
        spell->ending = FL_ENDING_FIXED;
        spell->fix.after = first;
        spell->fix.ceiling = last;
    }
    if (spell != NULL) {
        spell->passes += last - first + 1;
        spell->off = FL_NO_BUILD;
    }
    reader->good.floor = first;
    reader->good.before = last;
}

static void
read_silence(FlSpell *spell, FlOutcome outcome, int first)
{
    if (spell == NULL || outcome == FL_OUTCOME_UNTESTED)
        return;
    if (outcome == FL_OUTCOME_OTHER)
        spell->off = FL_NO_BUILD;
    else if (spell->off == FL_NO_BUILD)
        spell->off = first;
    if (spell->ending != FL_ENDING_FIXED)
        spell->ending = outcome == FL_OUTCOME_OTHER ? FL_ENDING_HIDDEN : FL_ENDING_DISABLED;
}

static void
read_pair(const FlPair *pair, const FlProjectView *project, GArray *spells)
{
    Reader reader = {project, spells, .good = fl_edge_before(pair->configuration, FL_NO_BUILD)};
    int first = 0;

    for (guint i = 0; i < pair->streaks->len; i++) {
        const FlStreak *streak = &g_array_index(pair->streaks, FlStreak, i);
        int last = first + (int)streak->count - 1;

        if (streak->outcome == FL_OUTCOME_FAIL)
            read_failures(&reader, pair, first, last);
        else if (streak->outcome == FL_OUTCOME_PASS)
            read_passes(&reader, first, last);
        else
            read_silence(reader.spell, streak->outcome, first);
        first = last + 1;
    }
    if (reader.spell != NULL && pair->configuration->stale &&
        (reader.spell->ending == FL_ENDING_FAILING || reader.spell->ending == FL_ENDING_HIDDEN))
        reader.spell->ending = FL_ENDING_STALE;
}

static int
compare_pairs(gconstpointer left, gconstpointer right)
{
    const FlPair *a = *(FlPair *const *)left;
    const FlPair *b = *(FlPair *const *)right;

    if (a->configuration == b->configuration)
        return g_strcmp0(a->test, b->test);

    int order = strcmp(a->configuration->name, b->configuration->name);

    return order != 0 ? order : strcmp(a->configuration->site, b->configuration->site);
}

GArray *
fl_spells_find(GPtrArray *pairs, const FlProjectView *project)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_sized_new(pairs->len);
    guint streaks = 0;

    for (guint i = 0; i < pairs->len; i++) {
        g_ptr_array_add(sorted, pairs->pdata[i]);
        streaks += ((const FlPair *)pairs->pdata[i])->streaks->len;
    }
    g_ptr_array_sort(sorted, compare_pairs);

    GArray *spells = g_array_sized_new(FALSE, FALSE, sizeof(FlSpell), streaks / 2 + 1);

    for (guint i = 0; i < sorted->len; i++)
        read_pair(sorted->pdata[i], project, spells);
    return spells;
}

guint
fl_spells_count_of_pair(GArray *spells, guint first)
{
    const FlSpell *spell = &g_array_index(spells, FlSpell, first);
    guint count = 1;

    while (first + count < spells->len && spell[count].pair == spell->pair)
        count++;
    return count;
}

GArray *
fl_spell_list_builds(const FlSpell *spell, FlOutcome outcome, int first, int last)
{
    GArray *positions = g_array_new(FALSE, FALSE, sizeof(int));
    int start = 0;

    for (guint i = 0; i < spell->pair->streaks->len && start <= last; i++) {
        const FlStreak *streak = &g_array_index(spell->pair->streaks, FlStreak, i);
        int end = start + (int)streak->count;

        for (int at = MAX(start, first); streak->outcome == outcome && at < end && at <= last; at++)
            g_array_append_val(positions, at);
        start = end;
    }
    return positions;
}

void
fl_spell_extend(FlSpell *spell, const FlSpell *next)
{
    spell->fix = next->fix;
    spell->off = next->off;
    spell->failures += next->failures;
    spell->passes = next->passes;
    spell->ending = next->ending;
}
