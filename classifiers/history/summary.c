#include "classifiers/history/summary.h"

#include "classifiers/history/join.h"

#include <string.h>

/* A longer range is compared by time, which keeps summaries small. */
#define COMMITS_KEPT 200
#define HASH_KEPT 12

/* A failure that takes over from another cause after this many builds is likely a new fault. */
#define MASKING_BUILDS 3

static int
compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(a, b);
}

json_t *
fl_summary_list_names(GHashTable *names)
{
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), compare_names);
    json_t *list = json_array();

    for (const GList *item = sorted; item != NULL; item = item->next)
        json_array_append_new(list, json_string(item->data));
    return list;
}

static gint64
get_integer(const json_t *object, const char *key, gint64 fallback)
{
    const json_t *value = json_object_get(object, key);

    return json_is_integer(value) ? json_integer_value(value) : fallback;
}

static int
compare_hashes(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, HASH_KEPT);
}

/* TriBITS names one test by its number of ranks, which differs between configurations. */
static char *
dup_test_stem(const char *test)
{
    const char *suffix = g_strrstr(test, "_MPI_");

    if (suffix != NULL && suffix[5] != '\0' && suffix[5 + strspn(suffix + 5, "0123456789")] == '\0')
        return g_strndup(test, suffix - test);
    return g_strdup(test);
}

typedef enum {
    NOT_SHOWN,
    TOOK_OVER,   /* it replaced another cause in the pair for good, so its range says little */
    ALONE,       /* the pair has not failed without it */
    TAKES_TURNS, /* the pair fails now with it and now with another cause */
} Showing;

static Showing
find_showing(const FlPair *pair, gint64 onset, gint64 last_seen)
{
    FlBuild *const *builds = (FlBuild *const *)pair->configuration->builds->pdata;
    Showing showing = NOT_SHOWN;
    guint masked = 0;
    guint at = 0;

    for (guint i = 0; i < pair->streaks->len; i++) {
        const FlStreak *streak = &g_array_index(pair->streaks, FlStreak, i);

        if (streak->outcome == FL_OUTCOME_OTHER && showing != NOT_SHOWN)
            return TAKES_TURNS;
        if (streak->outcome == FL_OUTCOME_OTHER)
            masked += streak->count;
        else if (streak->outcome == FL_OUTCOME_PASS)
            masked = 0;
        else if (streak->outcome == FL_OUTCOME_FAIL && showing == NOT_SHOWN &&
                 builds[at]->start <= last_seen && builds[at + streak->count - 1]->start >= onset)
            showing = masked >= MASKING_BUILDS ? TOOK_OVER : masked > 0 ? TAKES_TURNS : ALONE;
        at += streak->count;
    }
    return showing;
}

/* HASHES, each HASH_KEPT characters long, as one string in order: quick to store and to compare. */
static json_t *
summarize_hashes(GArray *hashes)
{
    g_array_sort(hashes, compare_hashes);
    return hashes->len > 0 ? json_stringn(hashes->data, (gsize)hashes->len * HASH_KEPT)
                           : json_null();
}

/* Null if the commits of INCIDENT's ranges are not all known and few. */
static json_t *
summarize_commits(const json_t *incident)
{
    g_autoptr(GArray) commits = g_array_new(FALSE, FALSE, HASH_KEPT);
    const json_t *range, *hash;
    size_t i, j;

    json_array_foreach (json_object_get(incident, "ranges"), i, range) {
        if (json_is_true(json_object_get(range, "open")) ||
            get_integer(range, "commit_count", 0) > COMMITS_KEPT)
            return json_null();
        json_array_foreach (json_object_get(range, "commits"), j, hash) {
            char kept[HASH_KEPT + 1];

            g_snprintf(kept, sizeof kept, "%-*s", HASH_KEPT, json_string_value(hash));
            g_array_append_vals(commits, kept, 1);
        }
    }
    return summarize_hashes(commits);
}

/* A JSON object as a set, in an order that does not depend on that of the pairs. */
static json_t *
summarize_set(GHashTable *names)
{
    g_autoptr(json_t) sorted = fl_summary_list_names(names);
    json_t *set = json_object();

    for (size_t i = 0; i < json_array_size(sorted); i++)
        json_object_set_new(set, json_string_value(json_array_get(sorted, i)), json_true());
    return set;
}

/* A collision can only keep two causes apart. */
static void
add_pair_hash(GArray *hashes, const FlPair *pair)
{
    guint64 hash =
        g_str_hash(pair->configuration->site) * 31U + g_str_hash(pair->configuration->name);
    char text[HASH_KEPT];

    hash = hash << 28 ^ (pair->test != NULL ? g_str_hash(pair->test) : 0);
    for (int i = 0; i < HASH_KEPT; i++, hash >>= 5)
        text[i] = (char)('0' + (hash & 31));
    g_array_append_vals(hashes, text, 1);
}

static json_t *
summarize_incident(GPtrArray *pairs, const json_t *incident)
{
    g_autoptr(GHashTable) tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    gint64 onset = get_integer(incident, "onset", 0);
    gint64 last_seen = get_integer(incident, "last_seen", 0);
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, HASH_KEPT);
    gboolean took_over = TRUE;
    gboolean takes_turns = FALSE;

    for (guint i = 0; i < pairs->len; i++) {
        const FlPair *pair = pairs->pdata[i];
        const FlConfiguration *configuration = pair->configuration;
        Showing showing = find_showing(pair, onset, last_seen);

        if (showing == NOT_SHOWN)
            continue;
        took_over &= showing == TOOK_OVER;
        takes_turns |= showing == TAKES_TURNS;
        add_pair_hash(hashes, pair);
        if (pair->test != NULL)
            g_hash_table_add(tests, dup_test_stem(pair->test));
        if (g_hash_table_add(seen, (gpointer)configuration))
            g_hash_table_add(places,
                             g_strjoin("/", configuration->site, configuration->name, NULL));
    }
    return json_pack("{sI sO? sO? so so so so sb sb}", "onset", (json_int_t)onset, "good",
                     json_object_get(json_object_get(incident, "last_good"), "start"), "ended",
                     json_object_get(incident, "ended"), "commits", summarize_commits(incident),
                     "tests", summarize_set(tests), "configurations", summarize_set(places),
                     "pairs", summarize_hashes(hashes), "took_over", took_over, "takes_turns",
                     takes_turns);
}

json_t *
fl_join_summarize(GPtrArray *pairs, const json_t *analysis)
{
    json_t *incidents = json_array();
    const json_t *incident;
    size_t i;

    json_array_foreach (json_object_get(analysis, "incidents"), i, incident)
        json_array_append_new(incidents, summarize_incident(pairs, incident));
    return json_pack("{so}", "incidents", incidents);
}

static gboolean
share_hash(const char *a, const char *b)
{
    while (a != NULL && b != NULL && *a != '\0' && *b != '\0') {
        int order = *a != *b ? *a - *b : compare_hashes(a, b);

        if (order == 0)
            return TRUE;
        *(order < 0 ? &a : &b) += HASH_KEPT;
    }
    return FALSE;
}

GArray *
fl_summary_read(const json_t *summary)
{
    GArray *outlines = g_array_new(FALSE, FALSE, sizeof(FlOutline));
    const json_t *incident;
    size_t i;

    json_array_foreach (json_object_get(summary, "incidents"), i, incident) {
        FlOutline outline = {
            .onset = get_integer(incident, "onset", 0),
            .good = get_integer(incident, "good", G_MININT64),
            .ended = get_integer(incident, "ended", G_MAXINT64),
            .commits = json_string_value(json_object_get(incident, "commits")),
            .pairs = json_string_value(json_object_get(incident, "pairs")),
            .tests = json_object_get(incident, "tests"),
            .configurations = json_object_get(incident, "configurations"),
            .took_over = json_is_true(json_object_get(incident, "took_over")),
            .takes_turns = json_is_true(json_object_get(incident, "takes_turns")),
        };

        g_array_append_val(outlines, outline);
    }
    return outlines;
}

gboolean
fl_outline_overlaps(const FlOutline *a, const FlOutline *b)
{
    if (a->commits != NULL && b->commits != NULL)
        return share_hash(a->commits, b->commits);
    return a->good < b->onset && b->good < a->onset && a->ended > b->onset && b->ended > a->onset;
}

gboolean
fl_outline_shares_pair(const FlOutline *a, const FlOutline *b)
{
    return share_hash(a->pairs, b->pairs);
}
