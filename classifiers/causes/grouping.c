#include "classifiers/causes/grouping.h"

#include "classifiers/causes/flood.h"
#include "classifiers/causes/torn.h"
#include "classifiers/history/join.h"
#include "classifiers/slowdowns/together.h"

/* A node of a union-find forest. */
typedef struct Member {
    const FlSignature *signature;
    FlMembership *result;
    struct Member *parent;
    struct Member *eldest; /* of its kin */
    FlTie tie;             /* its closest */
    struct Member *former; /* the youngest whose place it took, or NULL */
    struct Member *left;   /* the one whose cause a person split it off, or NULL */
    struct Member *head;   /* its leader before any merge */
    /* Of the eldest, for all its kin. */
    GArray *outlines; /* lent by them; NULL if there are none */
    gboolean strong;
} Member;

static Member *
get_member(GHashTable *by_id, gint64 id)
{
    return g_hash_table_lookup(by_id, GSIZE_TO_POINTER(id));
}

static Member *
find_root(Member *member)
{
    while (member->parent != member)
        member = member->parent = member->parent->parent;
    return member;
}

static void
tie_kin(const FlSignature *a, const FlSignature *b, FlTie tie, const char *slot, gpointer by_id)
{
    Member *one = get_member(by_id, a->id);
    Member *other = get_member(by_id, b->id);

    one->tie = MIN(one->tie, tie);
    other->tie = MIN(other->tie, tie);
    if (one->result->slot == NULL)
        one->result->slot = g_strdup(slot);
    if (tie != FL_TIE_FLOOD && (tie == FL_TIE_SUCCESSION || !a->on_branch) &&
        fl_signature_precedes(b, a) &&
        (one->former == NULL || fl_signature_precedes(one->former->signature, b)))
        one->former = other;
    one = find_root(one);
    other = find_root(other);
    if (fl_signature_precedes(one->signature, other->signature))
        other->parent = one;
    else
        one->parent = other;
}

static int
compare_members(gconstpointer a, gconstpointer b)
{
    return fl_signature_precedes((*(Member *const *)a)->signature, (*(Member *const *)b)->signature)
               ? -1
               : 1;
}

/* Frees each of MEMBERS (oldest first) that was split off from its kin. Its successors go with it,
 * and the rest stay together. */
static void
split_kin(const GPtrArray *members)
{
    for (guint i = 0; i < members->len; i++) {
        Member *member = members->pdata[i];

        member->parent = find_root(member);
        /* Older builds have come since, and made it the elder. */
        if (member->left != NULL && member->left != member && find_root(member->left) == member)
            member->left->left = member;
    }
    for (guint i = 0; i < members->len; i++) {
        Member *member = members->pdata[i];

        if (member->left != NULL && member->parent != member)
            member->parent = member;
        else if (member->former != NULL && member->former->result->split)
            member->parent = member->former->parent;
        else
            continue;
        member->result->split = TRUE;
        g_clear_pointer(&member->result->slot, g_free);
    }
}

/* Gives each of MEMBERS its eldest, and that what history knows of all its kin. */
static void
gather_kin(const FlKinship *kinship, GPtrArray *members)
{
    static const char *const reasons[] = {
        [FL_TIE_SUCCESSION] = "One took the other's place with no pass between, and only its place "
                              "in the code or the rules changed.",
        [FL_TIE_PLACE] = "It is the same failure under another path or line.",
        [FL_TIE_FLOOD] = "It is one of many messages that began together and differ in one word.",
    };

    for (guint i = 0; i < members->len; i++) {
        Member *member = members->pdata[i];
        const GArray *own = fl_kin_get_outlines(kinship, member->signature);
        Member *eldest = member->eldest = find_root(member);

        if (eldest != member)
            member->result->reason = g_strdup(reasons[member->tie]);
        eldest->strong |= member->signature->weakness == NULL;
        if (own == NULL || !member->signature->counts ||
            fl_cause_kind_of(member->signature->kind) != FL_CAUSE_FAILURE)
            continue;
        eldest->outlines = eldest->outlines ?: g_array_new(FALSE, FALSE, sizeof(FlIncidentOutline));
        g_array_append_vals(eldest->outlines, own->data, own->len);
    }
}

static void
join_by_history(const GPtrArray *members)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(FlJoinCandidate));
    g_autoptr(GHashTable) by_fingerprint = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < members->len; i++) {
        Member *member = members->pdata[i];
        FlJoinCandidate candidate = {member->signature->fingerprint,
                                     member->strong ? NULL : member->signature->weakness,
                                     member->outlines};

        if (candidate.outlines == NULL)
            continue;
        g_hash_table_insert(by_fingerprint, member->signature->fingerprint, member);
        g_array_append_val(candidates, candidate);
    }
    fl_join((FlJoinCandidate *)candidates->data, candidates->len);
    for (guint i = 0; i < candidates->len; i++) {
        const FlJoinCandidate *candidate = &g_array_index(candidates, FlJoinCandidate, i);
        Member *member = g_hash_table_lookup(by_fingerprint, candidate->fingerprint);
        Member *leader = candidate->leader != NULL
                             ? g_hash_table_lookup(by_fingerprint, candidate->leader)
                             : NULL;
        g_autofree char *reason = candidate->reason;

        g_clear_pointer(&member->outlines, g_array_unref);
        if (leader == NULL || member->left != NULL || leader->left == member)
            continue;
        member->parent = leader;
        member->result->reason = g_steal_pointer(&reason);
    }
}

static void
join_slowdowns(const FlKinship *kinship, const GPtrArray *members, GHashTable *by_id)
{
    g_autoptr(GArray) companions = g_array_new(FALSE, FALSE, sizeof(FlCompanion));

    for (guint i = 0; i < members->len; i++) {
        const Member *member = members->pdata[i];
        FlCompanion own = {member->signature, fl_kin_get_outlines(kinship, member->signature)};

        if (fl_cause_kind_of(own.signature->kind) == FL_CAUSE_SLOWDOWN && own.signature->counts &&
            own.outlines != NULL && member->left == NULL)
            g_array_append_val(companions, own);
    }
    fl_together_find(companions);
    for (guint i = 0; i < companions->len; i++) {
        const FlCompanion *own = &g_array_index(companions, FlCompanion, i);
        Member *member = get_member(by_id, own->signature->id);

        if (own->leader == NULL)
            continue;
        member->parent = get_member(by_id, own->leader->id);
        member->result->reason =
            g_strdup("It got slower in the same configurations, with an overlapping range.");
    }
}

static void
join_torn_reports(const FlKinship *kinship, const GPtrArray *members, GHashTable *by_id)
{
    for (guint i = 0; i < members->len; i++) {
        Member *member = members->pdata[i];
        const FlSignature *whole = member->left == NULL && member->parent == member
                                       ? fl_torn_find_whole(kinship, member->signature)
                                       : NULL;

        if (whole == NULL)
            continue;
        member->parent = get_member(by_id, whole->id);
        member->result->reason =
            g_strdup("It lacks frames, and fits this report, which was seen in full.");
    }
}

/* Whether a verdict after the one at INDEX split HEAD off. */
static gboolean
is_split_later(const GArray *merges, guint index, const Member *head)
{
    while (head->left != NULL && ++index < merges->len) {
        const FlMerge *later = &g_array_index(merges, FlMerge, index);

        if (later->split && later->from == head->signature->id)
            return TRUE;
    }
    return FALSE;
}

static void
mark_splits(const GArray *merges, GHashTable *by_id)
{
    for (guint i = 0; i < merges->len; i++) {
        const FlMerge *merge = &g_array_index(merges, FlMerge, i);
        Member *member = get_member(by_id, merge->from);

        if (merge->split && member != NULL)
            member->left = get_member(by_id, merge->into) ?: member;
    }
}

static void
join_by_verdict(const GArray *merges, GHashTable *by_id)
{
    for (guint i = 0; i < merges->len; i++) {
        Member *from = get_member(by_id, g_array_index(merges, FlMerge, i).from);
        Member *into = get_member(by_id, g_array_index(merges, FlMerge, i).into);

        if (g_array_index(merges, FlMerge, i).split || from == NULL || into == NULL ||
            find_root(from) == find_root(into) || is_split_later(merges, i, from->head) ||
            fl_finding_get_lane(from->signature->kind) !=
                fl_finding_get_lane(into->signature->kind))
            continue;
        from = find_root(from);
        from->parent = find_root(into);
        from->result->reason = g_strdup("A person merged it into this cause.");
    }
}

GArray *
fl_grouping_decide(GPtrArray *signatures, GHashTable *outlines, const GArray *successions,
                   const GArray *merges)
{
    GArray *results = g_array_sized_new(FALSE, TRUE, sizeof(FlMembership), signatures->len);
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    FlKinship kinship = {signatures, outlines, tie_kin, by_id};

    g_array_set_clear_func(results, (GDestroyNotify)fl_membership_clear);
    g_array_set_size(results, signatures->len);
    for (guint i = 0; i < signatures->len; i++) {
        Member *member = g_new(Member, 1);

        *member = (Member){signatures->pdata[i], &g_array_index(results, FlMembership, i), member,
                           .tie = FL_TIE_NONE};
        g_ptr_array_add(members, member);
        g_hash_table_insert(by_id, GSIZE_TO_POINTER(member->signature->id), member);
    }
    fl_kin_find(&kinship, successions);
    fl_floods_find(&kinship);
    g_ptr_array_sort(members, compare_members);
    mark_splits(merges, by_id);
    split_kin(members);
    gather_kin(&kinship, members);
    join_by_history(members);
    join_slowdowns(&kinship, members, by_id);
    join_torn_reports(&kinship, members, by_id);
    for (guint i = 0; i < members->len; i++)
        ((Member *)members->pdata[i])->head = find_root(members->pdata[i]);
    join_by_verdict(merges, by_id);
    for (guint i = 0; i < members->len; i++) {
        Member *member = members->pdata[i];
        const Member *root = find_root(member);

        member->result->leader = root->signature;
        member->result->kin = member != root && member->eldest == root;
        member->result->merged = member->head != root ? member->head->signature->id : 0;
    }
    return results;
}
