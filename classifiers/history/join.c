#include "classifiers/history/join.h"

#include "classifiers/history/summary.h"

#include <string.h>

/* A test that shows more fingerprints than this points to none, and would take quadratic time. */
#define FINGERPRINTS_PER_TEST 200

typedef struct {
    FlJoinCandidate *candidates;
    guint count;
    GHashTable *by_test;              /* a test's name to the candidates that it shows */
    const FlJoinCandidate **partners; /* for each, what its tests show elsewhere, or NULL */
} Joining;

static const json_t *
get_incidents(const FlJoinCandidate *candidate)
{
    return json_object_get(candidate->summary, "incidents");
}

/* A test that incidents A and B share, or NULL. */
static const char *
find_shared_test(const json_t *a, const json_t *b)
{
    const json_t *theirs = json_object_get(b, "tests");
    const json_t *value;
    const char *test;

    json_object_foreach (json_object_get(a, "tests"), test, value) {
        if (json_object_get(theirs, test) != NULL)
            return test;
    }
    return NULL;
}

/* Two causes in one pair are two cases of its test, unless it shows them on different nights. */
static gboolean
is_elsewhere(const json_t *incident, const FlJoinCandidate *other, const json_t *theirs)
{
    return !fl_summary_shares_pair(incident, theirs) ||
           (other->weakness == NULL && json_is_true(json_object_get(incident, "takes_turns")));
}

/* A test that shows OTHER elsewhere with a range that overlaps INCIDENT's, or NULL. */
static const char *
find_overlap(const json_t *incident, const FlJoinCandidate *other)
{
    const json_t *theirs;
    size_t i;

    json_array_foreach (get_incidents(other), i, theirs) {
        const char *test =
            fl_summary_overlaps(incident, theirs) ? find_shared_test(incident, theirs) : NULL;

        if (test != NULL && is_elsewhere(incident, other, theirs))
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

/* Equal for weak causes of one kind that began together in the same configurations, every time:
 * in the same build or, if BY_RANGE, with the same commits. NULL if one has never been seen to
 * pass, since its onset is then only where the records begin. */
static char *
dup_onset_key(const FlJoinCandidate *weak, gboolean by_range)
{
    g_autoptr(GString) key = g_string_new(weak->weakness);
    const json_t *incident, *value;
    const char *name;
    size_t i;

    json_array_foreach (get_incidents(weak), i, incident) {
        const char *commits = json_string_value(json_object_get(incident, "commits"));

        if (!json_is_integer(json_object_get(incident, "good")) || (by_range && commits == NULL))
            return NULL;
        if (by_range)
            g_string_append_printf(key, "\n%s", commits);
        else
            g_string_append_printf(key, "\n@%" G_GINT64_FORMAT,
                                   fl_summary_get_integer(incident, "onset", 0));
        json_object_foreach (json_object_get(incident, "configurations"), name, value)
            g_string_append_printf(key, "\t%s", name);
    }
    return json_array_size(get_incidents(weak)) > 0 ? g_strdup(key->str) : NULL;
}

/* GROUPS is a union-find forest over the candidates, whose roots have the smallest fingerprints. */
static guint
find_root(const Joining *self, guint *groups, const FlJoinCandidate *candidate)
{
    guint member = candidate - self->candidates;

    while (groups[member] != member)
        member = groups[member] = groups[groups[member]];
    return member;
}

static gboolean
are_together(const Joining *self, guint *groups, const FlJoinCandidate *a, const FlJoinCandidate *b)
{
    return a != NULL && b != NULL && find_root(self, groups, a) == find_root(self, groups, b);
}

static void
unite(const Joining *self, guint *groups, const FlJoinCandidate *one, const FlJoinCandidate *other)
{
    guint a = find_root(self, groups, one);
    guint b = find_root(self, groups, other);

    if (strcmp(self->candidates[a].fingerprint, self->candidates[b].fingerprint) < 0)
        groups[b] = a;
    else
        groups[a] = b;
}

static const FlJoinCandidate *
get_partner(const Joining *self, const FlJoinCandidate *candidate)
{
    return candidate != NULL ? self->partners[candidate - self->candidates] : NULL;
}

/* Groups the weak candidates that have no partner yet by their onsets. */
static guint *
group_by_onset(const Joining *self)
{
    g_autoptr(GHashTable) onsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint *groups = g_new(guint, self->count);

    for (guint i = 0; i < self->count; i++) {
        FlJoinCandidate *weak = &self->candidates[i];

        groups[i] = i;
        for (int kind = 0; kind < 2 && weak->weakness != NULL && !self->partners[i]; kind++) {
            char *key = dup_onset_key(weak, kind);
            const FlJoinCandidate *twin = key != NULL ? g_hash_table_lookup(onsets, key) : NULL;

            if (twin != NULL)
                unite(self, groups, weak, twin);
            if (key != NULL)
                g_hash_table_insert(onsets, key, weak);
        }
    }
    return groups;
}

/* Notes in *MATCH the cause that the tests of INCIDENT show with an overlapping range, and returns
 * whether there is one and it is the only one. Weak causes count only once there are TWINS, their
 * groups by onset, each of which counts as one. */
static gboolean
match_incident(const Joining *self, guint *twins, const FlJoinCandidate *weak,
               const json_t *incident, const FlJoinCandidate **match)
{
    gboolean found = FALSE;
    const json_t *value;
    const char *test;

    json_object_foreach (json_object_get(incident, "tests"), test, value) {
        GPtrArray *showing = g_hash_table_lookup(self->by_test, test);

        if (showing->len > FINGERPRINTS_PER_TEST)
            return FALSE;
        for (guint i = 0; i < showing->len; i++) {
            const FlJoinCandidate *other = showing->pdata[i];

            if (other == weak || (twins == NULL && other->weakness != NULL) ||
                (twins != NULL && are_together(self, twins, weak, other)) ||
                find_overlap(incident, other) == NULL)
                continue;
            if (*match != NULL && *match != other &&
                (twins == NULL || !are_together(self, twins, *match, other)))
                return FALSE;
            if (*match == NULL || strcmp(other->fingerprint, (*match)->fingerprint) < 0)
                *match = other;
            found = TRUE;
        }
    }
    return found;
}

/* Gives each weak candidate that has none the partner that all its incidents point to. */
static void
find_partners(const Joining *self, guint *twins)
{
    for (guint i = 0; i < self->count; i++) {
        const FlJoinCandidate *weak = &self->candidates[i];
        const FlJoinCandidate *match = NULL;
        gboolean fits = weak->weakness != NULL && self->partners[i] == NULL;

        for (size_t j = 0; fits && j < json_array_size(get_incidents(weak)); j++) {
            const json_t *incident = json_array_get(get_incidents(weak), j);

            fits = !json_is_true(json_object_get(incident, "took_over")) &&
                   match_incident(self, twins, weak, incident, &match);
        }
        if (fits)
            self->partners[i] = match;
    }
}

static char *
explain(const Joining *self, guint *groups, const FlJoinCandidate *weak)
{
    const FlJoinCandidate *partner = get_partner(self, weak);
    const char *test = are_together(self, groups, weak, partner)
                           ? find_overlap(json_array_get(get_incidents(weak), 0), partner)
                           : NULL;

    if (test != NULL)
        return g_strdup_printf("%s shows this cause elsewhere, with an overlapping range.", test);
    return g_strdup("It is weak evidence of the same kind that began at the same time, in the same "
                    "configurations.");
}

void
fl_join(FlJoinCandidate *candidates, guint count)
{
    g_autoptr(GHashTable) by_test = index_by_test(candidates, count);
    g_autofree const FlJoinCandidate **partners = g_new0(const FlJoinCandidate *, count);
    Joining self = {candidates, count, by_test, partners};

    find_partners(&self, NULL);

    g_autofree guint *twins = group_by_onset(&self);
    g_autofree guint *groups = g_memdup2(twins, count * sizeof(guint));

    find_partners(&self, twins);
    for (guint i = 0; i < count; i++) {
        const FlJoinCandidate *partner = partners[i];

        /* Two weak causes must each point to the other alone. */
        if (partner != NULL && partner->weakness == NULL)
            groups[i] = partner - candidates;
        else if (are_together(&self, twins, &candidates[i], get_partner(&self, partner)))
            unite(&self, groups, &candidates[i], partner);
    }
    for (guint i = 0; i < count; i++) {
        guint root = find_root(&self, groups, &candidates[i]);

        candidates[i].leader = root != i ? candidates[root].fingerprint : NULL;
        candidates[i].reason = root != i ? explain(&self, groups, &candidates[i]) : NULL;
    }
}
