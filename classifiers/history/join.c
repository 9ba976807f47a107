#include "classifiers/history/join.h"

#include "classifiers/history/summary.h"

#include <string.h>

/* A test that shows more fingerprints than this points to none, and would take quadratic time. */
#define FINGERPRINTS_PER_TEST 200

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

/* A test in which OTHER overlaps INCIDENT, or NULL. Two weak causes must be in different
 * configurations: in one they are two cases of the test. */
static const char *
find_overlap(const json_t *incident, const FlJoinCandidate *other)
{
    const json_t *theirs;
    size_t i;

    json_array_foreach (get_incidents(other), i, theirs) {
        const char *test =
            fl_summary_overlaps(incident, theirs) ? find_shared(incident, theirs, "tests") : NULL;

        if (test != NULL &&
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
        g_string_append_printf(key, "\n%" G_GINT64_FORMAT,
                               fl_summary_get_integer(incident, "onset", 0));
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
