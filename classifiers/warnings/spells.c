#include "classifiers/warnings/spells.h"

#include "classifiers/history/order.h"
#include "classifiers/history/pairs.h"
#include "classifiers/warnings/coverage.h"

/* So many incremental builds before a new warning are asked whether they compiled its file. That
 * takes git, and further back only a whole build is looked for. */
#define BUILDS_ASKED 20
/* So many builds in a row that give the same warnings were no run of edits to those files. */
#define BUILDS_OF_HABIT 3
/* What so many builds show is kept in memory. */
#define BUILDS_KEPT 8

typedef struct {
    const FlConfiguration *configuration;
    FlCoverage *coverage;
    GArray *spells;
    const FlSpellSource *source;
    GHashTable *standing; /* a signature to the index of its open spell */
    GHashTable *shown;    /* a position to what it shows */
    GHashTable *compiled; /* a position to its files */
} Walk;

static FlWarningSpell *
get_spell(const Walk *self, gpointer index)
{
    return &g_array_index(self->spells, FlWarningSpell, GPOINTER_TO_UINT(index));
}

static GHashTable *
get_shown(const Walk *self, int position)
{
    GHashTable *shown = g_hash_table_lookup(self->shown, GINT_TO_POINTER(position));

    if (shown == NULL) {
        shown = self->source->dup_shown(position, self->source->data);
        g_hash_table_insert(self->shown, GINT_TO_POINTER(position), shown);
    }
    return shown;
}

static GHashTable *
get_compiled(const Walk *self, int position)
{
    GHashTable *files = g_hash_table_lookup(self->compiled, GINT_TO_POINTER(position));
    const FlWarningKey *key = NULL;
    GHashTableIter iter;

    if (files != NULL)
        return files;
    files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->source->add_compiled(position, files, self->source->data);
    g_hash_table_iter_init(&iter, get_shown(self, position));
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&key)) {
        if (!g_hash_table_contains(files, key->file) && fl_coverage_is_source(key->file))
            g_hash_table_add(files, g_strdup(key->file));
    }
    g_hash_table_insert(self->compiled, GINT_TO_POINTER(position), files);
    return files;
}

static int
find_last(const Walk *self, FlWarningSpell *spell, int before)
{
    while (spell->last == FL_NO_POSITION) {
        if (--before <= spell->first ||
            g_hash_table_contains(get_shown(self, before), GSIZE_TO_POINTER(spell->key.signature)))
            spell->last = MAX(before, spell->first);
    }
    return spell->last;
}

/* Whether the build at POSITION, which does not show SPELL's warning, would have shown it. CMake
 * gives some warnings only while it fills an empty cache. */
static gboolean
proves_absent(const Walk *self, int position, FlWarningSpell *spell)
{
    const FlCoverage *build = &self->coverage[position];

    if (spell->key.step == FL_PART_BUILD)
        return build->whole ||
               (build->built && position + BUILDS_ASKED >= spell->first &&
                g_hash_table_contains(get_compiled(self, position), spell->key.file));
    if (!build->configured || !build->reused)
        return build->configured;
    return !self->coverage[position < spell->first ? spell->first
                                                   : find_last(self, spell, position)]
                .fresh ||
           (position + BUILDS_ASKED >= spell->first &&
            g_hash_table_contains(get_compiled(self, position), spell->key.file));
}

static FlRepetition
measure_repetition(const Walk *self, GHashTable *shown)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    FlRepetition repetition = {0};
    GHashTableIter iter;
    gpointer value = NULL;

    for (g_hash_table_iter_init(&iter, self->standing);
         g_hash_table_iter_next(&iter, NULL, &value);) {
        const FlWarningKey *key = &get_spell(self, value)->key;

        if (key->step != FL_PART_BUILD)
            continue;
        repetition.warnings++;
        repetition.files += g_hash_table_add(files, (gpointer)key->file);
    }
    for (g_hash_table_iter_init(&iter, shown); g_hash_table_iter_next(&iter, NULL, &value);) {
        const FlWarningKey *key = value;

        repetition.repeated += key->step == FL_PART_BUILD && g_hash_table_remove(files, key->file);
    }
    return repetition;
}

/* The last build before POSITION that got through the build step, or FL_NO_POSITION. */
static int
find_built(const Walk *self, int position)
{
    while (--position > FL_NO_POSITION && !self->coverage[position].built)
        continue;
    return position;
}

/* Whether the build at POSITION warned of a file that it had no reason to compile again. */
static gboolean
warns_of_untouched(const Walk *self, int position)
{
    g_autoptr(GHashTable) touched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const FlWarningKey *key = NULL;
    GHashTableIter iter;

    self->source->add_compiled(position, touched, self->source->data);
    g_hash_table_iter_init(&iter, get_shown(self, position));
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&key)) {
        if (key->step == FL_PART_BUILD && !g_hash_table_contains(touched, key->file))
            return TRUE;
    }
    return FALSE;
}

/* Whether, up to position LAST, the configuration compiled everything every time. */
static gboolean
is_always_whole(const Walk *self, int last)
{
    guint seen = 0;

    for (int i = last; i != FL_NO_POSITION && seen < BUILDS_OF_HABIT;
         i = find_built(self, i), seen++) {
        if (!self->coverage[i].whole || self->coverage[i].reused)
            return FALSE;

        FlRepetition repetition = measure_repetition(self, get_shown(self, i));

        if (!fl_coverage_repeats_most(&repetition))
            return FALSE;
    }
    return seen > 1 && warns_of_untouched(self, last);
}

static gboolean
is_same_work(const Walk *self, int one, int other)
{
    const FlBuild *a = self->configuration->builds->pdata[one];
    const FlBuild *b = self->configuration->builds->pdata[other];

    return a->settings == b->settings && fl_order_is_same_code(a, b);
}

/* Most warnings are missing at POSITION, as REPETITION says, and no step tells how its tree began.
 * One such build may have found little to do. Two in a row, of new code or settings, and where all
 * was compiled every time, have had their warnings mended or switched off. */
static gboolean
confirms_clean_up(const Walk *self, int position, const FlRepetition *repetition)
{
    int first = find_built(self, position);
    int last = first != FL_NO_POSITION ? find_built(self, first) : FL_NO_POSITION;

    if (last == FL_NO_POSITION || self->coverage[first].whole ||
        !fl_coverage_may_be_whole(self->coverage, position + 1) ||
        !fl_coverage_may_be_whole(self->coverage, first + 1) || !self->coverage[last].whole)
        return FALSE;
    return measure_repetition(self, get_shown(self, first)).repeated == repetition->repeated &&
           !is_same_work(self, last, first) && is_always_whole(self, last);
}

/* A merged topic's build may lack the code that brought a warning in, so it ends none. */
static void
end_spells(const Walk *self, int position, GHashTable *shown)
{
    const FlBuild *build = self->configuration->builds->pdata[position];
    GHashTableIter iter;
    gpointer signature = NULL;
    gpointer index = NULL;

    g_hash_table_iter_init(&iter, self->standing);
    while (g_hash_table_iter_next(&iter, &signature, &index)) {
        FlWarningSpell *spell = get_spell(self, index);

        if (g_hash_table_contains(shown, signature)) {
            spell->last = position;
        } else if (!build->side && proves_absent(self, position, spell)) {
            find_last(self, spell, position);
            spell->fixed = position;
            g_hash_table_iter_remove(&iter);
        }
    }
}

static void
begin_spells(const Walk *self, int position, GHashTable *shown)
{
    const FlWarningKey *key = NULL;
    GHashTableIter iter;

    g_hash_table_iter_init(&iter, shown);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&key)) {
        FlWarningSpell spell = {*key, position - 1, position, position, FL_NO_POSITION};

        if (g_hash_table_contains(self->standing, GSIZE_TO_POINTER(key->signature)))
            continue;
        while (spell.good != FL_NO_POSITION && !proves_absent(self, spell.good, &spell))
            spell.good--;
        g_hash_table_insert(self->standing, GSIZE_TO_POINTER(key->signature),
                            GUINT_TO_POINTER(self->spells->len));
        g_array_append_val(self->spells, spell);
    }
}

void
fl_warning_spells_follow(const FlConfiguration *configuration, GArray *coverage, guint from,
                         GArray *spells, const FlSpellSource *source)
{
    g_autoptr(GHashTable) standing = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shown =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) compiled =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    Walk self = {configuration, (FlCoverage *)coverage->data, spells, source, standing, shown,
                 compiled};

    for (guint i = 0; i < spells->len; i++)
        g_hash_table_insert(
            standing, GSIZE_TO_POINTER(g_array_index(spells, FlWarningSpell, i).key.signature),
            GUINT_TO_POINTER(i));
    for (guint position = from; position < coverage->len; position++) {
        if (g_hash_table_size(shown) > BUILDS_KEPT) {
            g_hash_table_remove_all(shown);
            g_hash_table_remove_all(compiled);
        }

        GHashTable *now = get_shown(&self, (int)position);
        FlRepetition repetition = measure_repetition(&self, now);

        self.coverage[position].whole =
            fl_coverage_is_whole(self.coverage, position + 1, &repetition) ||
            confirms_clean_up(&self, (int)position, &repetition);
        end_spells(&self, (int)position, now);
        begin_spells(&self, (int)position, now);
    }
}

/* Later builds must not change the pair, or each would change thousands. So an open spell is told
 * only as far as it takes to see that it outlasts the fix of another configuration. */
static int
find_end(const FlConfiguration *configuration, const FlWarningSpell *spell, gint64 horizon)
{
    int end = spell->first;

    while (end + 1 < (int)configuration->builds->len &&
           ((const FlBuild *)configuration->builds->pdata[end])->start <= horizon)
        end++;
    return spell->fixed != FL_NO_POSITION ? spell->last : end;
}

/* Brings PAIR, which covers *LENGTH builds, up to END, where those from FIRST on had OUTCOME. */
static void
add_streak(FlPair *pair, int *length, int first, int end, FlOutcome outcome)
{
    if (first < *length)
        return;
    if (first > *length)
        fl_pair_append(pair, FL_OUTCOME_UNTESTED, first - *length);
    if (end > first)
        fl_pair_append(pair, outcome, end - first);
    *length = end;
}

FlPair *
fl_warning_spells_dup_pair(const FlConfiguration *configuration, const GArray *spells,
                           gint64 horizon, const GArray *proofs)
{
    int builds = (int)configuration->builds->len;
    const FlWarningSpell *newest = &g_array_index(spells, FlWarningSpell, spells->len - 1);
    int length = 0;

    if (MAX(newest->first, newest->fixed) >= builds)
        return NULL;

    FlPair *pair = fl_pair_new(configuration, NULL);

    pair->notice = TRUE;
    for (guint i = 0, next = 0; i < spells->len; i++) {
        const FlWarningSpell *spell = &g_array_index(spells, FlWarningSpell, i);

        for (; next < proofs->len && g_array_index(proofs, gint64, next) < spell->good; next++)
            add_streak(pair, &length, (int)g_array_index(proofs, gint64, next),
                       (int)g_array_index(proofs, gint64, next) + 1, FL_OUTCOME_PASS);
        add_streak(pair, &length, spell->good, spell->good + 1, FL_OUTCOME_PASS);
        add_streak(pair, &length, spell->first, find_end(configuration, spell, horizon) + 1,
                   FL_OUTCOME_FAIL);
        add_streak(pair, &length, spell->fixed, spell->fixed + 1, FL_OUTCOME_PASS);
    }
    add_streak(pair, &length, builds, builds, FL_OUTCOME_UNTESTED);
    if (configuration->has_sides)
        fl_pairs_discount_topics(pair);
    return pair;
}
