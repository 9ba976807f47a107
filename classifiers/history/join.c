#include "classifiers/history/join.h"

#include <string.h>

/* A longer range is compared by time, which keeps summaries small. */
#define COMMITS_KEPT 200
#define HASH_KEPT 12

/* A test that shows more fingerprints than this points to none, and would take quadratic time. */
#define FINGERPRINTS_PER_TEST 200

/* A failure that takes over from another cause after this many builds is likely a new fault. */
#define MASKING_BUILDS 3

/* TriBITS names one test by its number of ranks, which differs between configurations. */
static char *
dup_test_stem(const char *test)
{
    const char *suffix = g_strrstr(test, "_MPI_");

    if (suffix != NULL && suffix[5] != '\0' && suffix[5 + strspn(suffix + 5, "0123456789")] == '\0')
        return g_strndup(test, suffix - test);
    return g_strdup(test);
}

static gint64
get_integer(const json_t *object, const char *key, gint64 fallback)
{
    const json_t *value = json_object_get(object, key);

    return json_is_integer(value) ? json_integer_value(value) : fallback;
}

typedef enum {
    NOT_SHOWN,
    TOOK_OVER, /* it replaced another cause in the pair for good, so its range says little */
    SHOWN,
} Showing;

static Showing
find_showing(const FlPair *pair, gint64 onset, gint64 last_seen)
{
    FlBuild *const *builds = (FlBuild *const *)pair->configuration->builds->pdata;
    Showing showing = NOT_SHOWN;
    guint masked = 0;
    guint at = 0;

    for (guint i = 0; i < pair->streaks->len && showing != SHOWN; i++) {
        const FlStreak *streak = &g_array_index(pair->streaks, FlStreak, i);

        if (streak->outcome == FL_OUTCOME_OTHER && showing == TOOK_OVER)
            showing = SHOWN;
        else if (streak->outcome == FL_OUTCOME_OTHER)
            masked += streak->count;
        else if (streak->outcome == FL_OUTCOME_PASS)
            masked = 0;
        else if (streak->outcome == FL_OUTCOME_FAIL && builds[at]->start <= last_seen &&
                 builds[at + streak->count - 1]->start >= onset)
            showing = masked >= MASKING_BUILDS ? TOOK_OVER : SHOWN;
        at += streak->count;
    }
    return showing;
}

/* A set of the commits of INCIDENT's ranges, or null if they are not all known and few. */
static json_t *
summarize_commits(const json_t *incident)
{
    g_autoptr(json_t) commits = json_object();
    const json_t *range, *hash;
    size_t i, j;

    json_array_foreach (json_object_get(incident, "ranges"), i, range) {
        if (json_is_true(json_object_get(range, "open")) ||
            get_integer(range, "commit_count", 0) > COMMITS_KEPT)
            return json_null();
        json_array_foreach (json_object_get(range, "commits"), j, hash)
            json_object_setn_new(commits, json_string_value(hash),
                                 MIN(json_string_length(hash), HASH_KEPT), json_true());
    }
    return json_object_size(commits) > 0 ? g_steal_pointer(&commits) : json_null();
}

static int
compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(a, b);
}

/* A JSON object as a set, in an order that does not depend on that of the pairs. */
static json_t *
summarize_set(GHashTable *names)
{
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), compare_names);
    json_t *set = json_object();

    for (const GList *item = sorted; item != NULL; item = item->next)
        json_object_set_new(set, item->data, json_true());
    return set;
}

static json_t *
summarize_incident(GPtrArray *pairs, const json_t *incident)
{
    g_autoptr(GHashTable) tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    gint64 onset = get_integer(incident, "onset", 0);
    gint64 last_seen = get_integer(incident, "last_seen", 0);
    gboolean took_over = TRUE;

    for (guint i = 0; i < pairs->len; i++) {
        const FlPair *pair = pairs->pdata[i];
        const FlConfiguration *configuration = pair->configuration;
        Showing showing = find_showing(pair, onset, last_seen);

        if (showing == NOT_SHOWN)
            continue;
        took_over &= showing == TOOK_OVER;
        if (pair->test != NULL)
            g_hash_table_add(tests, dup_test_stem(pair->test));
        if (g_hash_table_add(seen, (gpointer)configuration))
            g_hash_table_add(places,
                             g_strjoin("/", configuration->site, configuration->name, NULL));
    }
    return json_pack("{sI sO? sO? so so so sb}", "onset", (json_int_t)onset, "good",
                     json_object_get(json_object_get(incident, "last_good"), "start"), "ended",
                     json_object_get(incident, "ended"), "commits", summarize_commits(incident),
                     "tests", summarize_set(tests), "configurations", summarize_set(places),
                     "took_over", took_over);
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

static const json_t *
get_incidents(const FlJoinCandidate *candidate)
{
    return json_object_get(candidate->summary, "incidents");
}

/* A member that the sets at KEY of A and B share, or NULL. */
static const char *
find_shared(const json_t *a, const json_t *b, const char *key)
{
    json_t *ours = json_object_get(a, key);
    json_t *theirs = json_object_get(b, key);
    const char *member;
    const json_t *value;

    if (json_object_size(ours) > json_object_size(theirs))
        return find_shared(b, a, key);
    json_object_foreach (ours, member, value) {
        if (json_object_get(theirs, member) != NULL)
            return member;
    }
    return NULL;
}

static gboolean
ranges_overlap(const json_t *a, const json_t *b)
{
    gint64 onset_a = get_integer(a, "onset", 0);
    gint64 onset_b = get_integer(b, "onset", 0);

    if (json_is_object(json_object_get(a, "commits")) &&
        json_is_object(json_object_get(b, "commits")))
        return find_shared(a, b, "commits") != NULL;
    return get_integer(a, "good", G_MININT64) < onset_b &&
           get_integer(b, "good", G_MININT64) < onset_a &&
           get_integer(a, "ended", G_MAXINT64) > onset_b &&
           get_integer(b, "ended", G_MAXINT64) > onset_a;
}

/* A test in which OTHER overlaps INCIDENT, or NULL. Two weak causes must be in different
 * configurations: in one they are two cases of the test. */
static const char *
find_overlap(const json_t *incident, const FlJoinCandidate *other)
{
    const json_t *theirs;
    size_t i;

    json_array_foreach (get_incidents(other), i, theirs) {
        const char *test = find_shared(incident, theirs, "tests");

        if (test != NULL && ranges_overlap(incident, theirs) &&
            (other->weakness == NULL || find_shared(incident, theirs, "configurations") == NULL))
            return test;
    }
    return NULL;
}

static GHashTable *
index_by_test(FlJoinCandidate *candidates, guint count)
{
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);

    for (guint i = 0; i < count; i++) {
        const json_t *incident, *value;
        const char *test;
        size_t j;

        json_array_foreach (get_incidents(&candidates[i]), j, incident) {
            json_object_foreach (json_object_get(incident, "tests"), test, value) {
                GPtrArray *showing = g_hash_table_lookup(index, test);

                if (showing == NULL) {
                    showing = g_ptr_array_new();
                    g_hash_table_insert(index, (gpointer)test, showing);
                }
                if (showing->len == 0 || showing->pdata[showing->len - 1] != &candidates[i])
                    g_ptr_array_add(showing, &candidates[i]);
            }
        }
    }
    return index;
}

/* The one cause that the tests of INCIDENT show with an overlapping range. A strong one comes
 * before any weak. NULL if there is none, or more than one. */
static FlJoinCandidate *
find_only_match(GHashTable *index, const FlJoinCandidate *weak, const json_t *incident)
{
    FlJoinCandidate *match[2] = {NULL, NULL}; /* strong, weak */
    gboolean several[2] = {FALSE, FALSE};
    const json_t *value;
    const char *test;

    json_object_foreach (json_object_get(incident, "tests"), test, value) {
        GPtrArray *showing = g_hash_table_lookup(index, test);

        if (showing->len > FINGERPRINTS_PER_TEST)
            return NULL;
        for (guint i = 0; i < showing->len; i++) {
            FlJoinCandidate *other = showing->pdata[i];
            int side = other->weakness != NULL;

            if (other == weak || other == match[side] || find_overlap(incident, other) == NULL)
                continue;
            several[side] |= match[side] != NULL;
            match[side] = other;
        }
    }

    int side = match[0] == NULL;

    return several[side] ? NULL : match[side];
}

/* The cause that every incident of WEAK points to, or NULL. */
static FlJoinCandidate *
find_partner(GHashTable *index, const FlJoinCandidate *weak)
{
    FlJoinCandidate *partner = NULL;
    const json_t *incident;
    size_t i;

    json_array_foreach (get_incidents(weak), i, incident) {
        FlJoinCandidate *match = find_only_match(index, weak, incident);

        if (match == NULL || (partner != NULL && match != partner) ||
            json_is_true(json_object_get(incident, "took_over")))
            return NULL;
        partner = match;
    }
    return partner;
}

/* Equal for weak causes of one kind that began together in the same configurations, every time.
 * NULL if one has never been seen to pass, since its onset is then only where the records begin. */
static char *
dup_onset_key(const FlJoinCandidate *weak)
{
    g_autoptr(GString) key = g_string_new(weak->weakness);
    const json_t *incident, *value;
    const char *name;
    size_t i;

    json_array_foreach (get_incidents(weak), i, incident) {
        if (!json_is_integer(json_object_get(incident, "good")))
            return NULL;
        g_string_append_printf(key, "\n%" G_GINT64_FORMAT, get_integer(incident, "onset", 0));
        json_object_foreach (json_object_get(incident, "configurations"), name, value)
            g_string_append_printf(key, "\t%s", name);
    }
    return json_array_size(get_incidents(weak)) > 0 ? g_strdup(key->str) : NULL;
}

/* GROUPS is a union-find forest in which the smallest fingerprint is the root. */
static guint
find_root(guint *groups, guint member)
{
    while (groups[member] != member)
        member = groups[member] = groups[groups[member]];
    return member;
}

static void
unite(const FlJoinCandidate *candidates, guint *groups, guint a, guint b)
{
    a = find_root(groups, a);
    b = find_root(groups, b);
    if (strcmp(candidates[a].fingerprint, candidates[b].fingerprint) < 0)
        groups[b] = a;
    else
        groups[a] = b;
}

static char *
explain_overlap(const FlJoinCandidate *weak, const FlJoinCandidate *partner)
{
    return g_strdup_printf("%s shows this cause elsewhere, with an overlapping range.",
                           find_overlap(json_array_get(get_incidents(weak), 0), partner));
}

void
fl_join(FlJoinCandidate *candidates, guint count)
{
    g_autoptr(GHashTable) index = index_by_test(candidates, count);
    g_autoptr(GHashTable) onsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree FlJoinCandidate **partners = g_new0(FlJoinCandidate *, count);
    g_autofree guint *groups = g_new(guint, count);

    for (guint i = 0; i < count; i++) {
        groups[i] = i;
        partners[i] = candidates[i].weakness != NULL ? find_partner(index, &candidates[i]) : NULL;
    }
    for (guint i = 0; i < count; i++) {
        FlJoinCandidate *weak = &candidates[i];
        const FlJoinCandidate *partner = partners[i];

        if (partner != NULL && partner->weakness == NULL) {
            groups[i] = partner - candidates;
            continue;
        }
        /* Two weak causes must each point to the other alone. */
        if (partner != NULL && partners[partner - candidates] == weak)
            unite(candidates, groups, i, partner - candidates);

        char *key = weak->weakness != NULL ? dup_onset_key(weak) : NULL;
        const FlJoinCandidate *twin = key != NULL ? g_hash_table_lookup(onsets, key) : NULL;

        if (twin != NULL)
            unite(candidates, groups, i, twin - candidates);
        if (key != NULL)
            g_hash_table_insert(onsets, key, weak);
    }
    for (guint i = 0; i < count; i++) {
        guint root = find_root(groups, i);

        candidates[i].leader = root != i ? candidates[root].fingerprint : NULL;
        if (root == i)
            candidates[i].reason = NULL;
        else if (partners[i] != NULL && find_root(groups, partners[i] - candidates) == root)
            candidates[i].reason = explain_overlap(&candidates[i], partners[i]);
        else
            candidates[i].reason = g_strdup("It is weak evidence of the same kind that began in "
                                            "the same build and shows in the same configurations.");
    }
}
