#include "classifiers/history/scope.h"

#include <stdlib.h>
#include <string.h>

/* With more terms a phrase is hard to read, and some phrase fits almost any split by accident. */
#define MOST_TERMS 3
/* Phrases are made of so many of the first terms, which fit the bits of a guint32. */
#define CANDIDATES 32

#define SEPARATORS "-_ /,:+()"

/* A test that took this share of its limit was close to it; one that took half as much was not. */
#define NEAR_LIMIT 0.7
#define FAR_FROM_LIMIT (NEAR_LIMIT * NEAR_LIMIT)

/* Run times on a shared machine vary by a tenth or so. A test grew if its last pass took this many
 * times as long as the early ones, which are the first of so many equal groups. */
#define GROWTH 1.2
#define GROUPS 3

/* Shorter times than these get two decimals and one, so that rounding hides no growth. */
#define TINY_SECONDS 0.1
#define SHORT_SECONDS 3

typedef struct {
    const FlPlace *place;
    gboolean failed;
    GPtrArray *words; /* of its name, in lower case */
} Configuration;

typedef enum {
    TERM_WORD,
    TERM_SITE,
    TERM_WITHOUT,
} TermKind;

/* Something that holds for every failing configuration. */
typedef struct {
    TermKind kind;
    const char *text;
} Term;

/* A number means nothing alone: "gcc-12" gives "gcc" and "gcc-12". */
static GPtrArray *
split_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    const char *word = NULL;

    for (const char *at = lower + strspn(lower, SEPARATORS); *at != '\0';) {
        const char *end = at + strcspn(at, SEPARATORS);

        if (word == NULL || !g_ascii_isdigit(*at))
            word = at;
        g_ptr_array_add(words, g_strndup(word, end - word));
        at = end + strspn(end, SEPARATORS);
    }
    return words;
}

static void
clear_configuration(gpointer data)
{
    g_ptr_array_unref(((Configuration *)data)->words);
}

static int
compare_configurations(gconstpointer left, gconstpointer right)
{
    const Configuration *a = left;
    const Configuration *b = right;
    int order = b->failed - a->failed;

    if (order == 0)
        order = strcmp(a->place->name, b->place->name);
    return order != 0 ? order : strcmp(a->place->site, b->place->site);
}

/* Of Configuration, the failing ones first. */
static GArray *
list_configurations(const FlPlace *places, guint count)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Configuration));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    g_array_set_clear_func(all, clear_configuration);
    for (guint i = 0; i < count; i++) {
        g_autofree char *key = g_strjoin("\n", places[i].site, places[i].name, NULL);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key));

        if (number == 0) {
            Configuration configuration = {&places[i], FALSE, split_name(places[i].name)};

            number = g_array_append_val(all, configuration)->len;
            g_hash_table_insert(seen, g_steal_pointer(&key), GUINT_TO_POINTER(number));
        }
        g_array_index(all, Configuration, number - 1).failed |= places[i].failed != FALSE;
    }
    g_array_sort(all, compare_configurations);
    return all;
}

static gboolean
holds(const Term *term, const Configuration *configuration)
{
    if (term->kind == TERM_SITE)
        return strcmp(term->text, configuration->place->site) == 0;
    return g_ptr_array_find_with_equal_func(configuration->words, term->text, g_str_equal, NULL) ==
           (term->kind == TERM_WORD);
}

/* Adds the term if it is new, holds wherever the cause shows, and rules out some other place. */
static void
consider(GArray *terms, GArray *all, TermKind kind, const char *text)
{
    Term term = {kind, text};
    gboolean useful = FALSE;

    if (terms->len == CANDIDATES || *text == '\0')
        return;
    for (guint i = 0; i < terms->len; i++) {
        const Term *known = &g_array_index(terms, Term, i);

        if (known->kind == kind && strcmp(known->text, text) == 0)
            return;
    }
    for (guint i = 0; i < all->len && !useful; i++) {
        const Configuration *configuration = &g_array_index(all, Configuration, i);

        useful = !holds(&term, configuration);
        if (useful && configuration->failed)
            return;
    }
    if (useful)
        g_array_append_val(terms, term);
}

/* The first set of SIZE more terms below LIMIT that, with CHOSEN, none of the masks (of the terms
 * that hold for a passing configuration) has in full. 0 if there is none. */
static guint32
choose_terms(GArray *masks, guint32 chosen, guint size, guint limit)
{
    for (guint i = 0; size > 0 && i < limit; i++) {
        guint32 found = choose_terms(masks, chosen | (1U << i), size - 1, i);

        if (found != 0)
            return found;
    }
    for (guint i = 0; size == 0 && i < masks->len; i++) {
        if ((g_array_index(masks, guint32, i) & chosen) == chosen)
            return 0;
    }
    return size == 0 ? chosen : 0;
}

/* The fewest of TERMS that rule out every passing configuration, as words; NULL if too many. */
static json_t *
separate(GArray *terms, GArray *all, guint failing)
{
    static const char *const PREFIXES[] = {"", "on ", "without "};
    g_autoptr(GArray) masks = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint32 chosen = 0;

    for (guint i = failing; i < all->len; i++) {
        guint32 mask = 0;

        for (guint j = 0; j < terms->len; j++)
            mask |= (guint32)holds(&g_array_index(terms, Term, j),
                                   &g_array_index(all, Configuration, i))
                    << j;
        g_array_append_val(masks, mask);
    }
    for (guint size = 1; size <= MOST_TERMS && chosen == 0; size++)
        chosen = choose_terms(masks, 0, size, terms->len);
    if (chosen == 0)
        return NULL;

    json_t *words = json_array();

    for (guint i = 0; i < terms->len; i++) {
        const Term *term = &g_array_index(terms, Term, i);

        if (chosen & (1U << i))
            json_array_append_new(words, json_sprintf("%s%s", PREFIXES[term->kind], term->text));
    }
    return words;
}

static json_t *
find_words(GArray *all, guint failing)
{
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(Term));
    const Configuration *first = &g_array_index(all, Configuration, 0);

    for (guint i = 0; i < first->words->len; i++)
        consider(terms, all, TERM_WORD, first->words->pdata[i]);
    consider(terms, all, TERM_SITE, first->place->site);

    json_t *words = separate(terms, all, failing);

    if (words != NULL)
        return words;
    /* What the failing ones lack says less than what they have, so it is tried last. */
    for (guint i = failing; i < all->len; i++) {
        const GPtrArray *others = g_array_index(all, Configuration, i).words;

        for (guint j = 0; j < others->len; j++)
            consider(terms, all, TERM_WITHOUT, others->pdata[j]);
    }
    return separate(terms, all, failing);
}

/* The host of every failure, if there were several and a failing configuration passed on another.
 * *OTHERS is the number of other hosts. */
static const char *
find_host(const FlPlace *places, guint count, GArray *all, guint failing, guint *others)
{
    g_autoptr(GHashTable) hosts = g_hash_table_new(g_str_hash, g_str_equal);
    const char *host = NULL;
    guint failures = 0;
    gboolean moved = FALSE;

    for (guint i = 0; i < count; i++) {
        if (!places[i].failed)
            continue;
        if (places[i].host == NULL || (host != NULL && strcmp(host, places[i].host) != 0))
            return NULL;
        host = places[i].host;
        failures++;
    }
    for (guint i = 0; failures > 1 && i < count; i++) {
        if (places[i].host == NULL || g_strcmp0(places[i].host, host) == 0)
            continue;
        g_hash_table_add(hosts, (gpointer)places[i].host);
        for (guint j = 0; j < failing && !moved; j++) {
            const FlPlace *place = g_array_index(all, Configuration, j).place;

            moved = strcmp(place->name, places[i].name) == 0 &&
                    strcmp(place->site, places[i].site) == 0;
        }
    }
    *others = g_hash_table_size(hosts);
    return moved ? host : NULL;
}

static json_t *
describe_only(json_t *words, guint others)
{
    g_autoptr(GString) text = g_string_new("only");
    const json_t *word;
    size_t i;

    json_array_foreach (words, i, word) {
        gboolean plain = strchr(json_string_value(word), ' ') == NULL;

        g_string_append_printf(text, i > 0 && plain ? " + %s" : " %s", json_string_value(word));
    }
    return json_sprintf("%s; 0 of %u other%s", text->str, others, others == 1 ? "" : "s");
}

json_t *
fl_scope_describe(const FlPlace *places, guint count)
{
    g_autoptr(GArray) all = list_configurations(places, count);
    guint failing = 0;

    while (failing < all->len && g_array_index(all, Configuration, failing).failed)
        failing++;
    if (failing == 0)
        return NULL;

    guint passing = all->len - failing;
    guint others = passing;
    const char *host = find_host(places, count, all, failing, &others);
    json_t *words, *text;

    if (host != NULL) {
        words = json_pack("[s+]", "on node ", host);
        text = describe_only(words, others);
    } else if (passing == 0 && failing > 1) {
        words = json_array();
        text = json_sprintf("all %u configurations", failing);
    } else {
        words = passing > 0 ? find_words(all, failing) : NULL;
        if (words == NULL)
            return NULL;
        text = describe_only(words, passing);
    }
    return json_pack("{so so si si}", "text", text, "words", words, "failing", (int)failing,
                     "passing", (int)passing);
}

static int
compare_seconds(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;

    return (a > b) - (a < b);
}

static double
find_median(const double *seconds, guint count)
{
    g_autofree double *sorted = g_memdup2(seconds, count * sizeof(double));

    qsort(sorted, count, sizeof(double), compare_seconds);
    return sorted[(count - 1) / 2];
}

/* Decimals are shown only where they matter. */
static int
count_decimals(double seconds)
{
    if (seconds < TINY_SECONDS)
        return 2;
    return seconds < SHORT_SECONDS ? 1 : 0;
}

json_t *
fl_scope_describe_timeout(const double *seconds, guint count, double cut_off)
{
    if (count == 0 || cut_off <= 0)
        return NULL;

    double early = find_median(seconds, (count + GROUPS - 1) / GROUPS);
    double usual = find_median(seconds, count);
    double last = seconds[count - 1];
    gboolean near = MAX(last, usual) >= NEAR_LIMIT * cut_off;
    const char *trend = near ? "near" : "jumped";
    json_t *text;

    if (last >= GROWTH * early && last >= (near ? 0 : FAR_FROM_LIMIT * cut_off)) {
        trend = "crept";
        text = json_sprintf("crept up from %.*f s to %.*f s before it met the limit of %.0f s",
                            count_decimals(early), early, count_decimals(last), last, cut_off);
    } else {
        text = json_sprintf(near ? "always took about %.*f s, close to the limit of %.0f s"
                                 : "used to take %.*f s, far below the limit of %.0f s",
                            count_decimals(usual), usual, cut_off);
    }
    return json_pack("{ss so sf sf sf}", "trend", trend, "text", text, "usual", usual, "last", last,
                     "limit", cut_off);
}
