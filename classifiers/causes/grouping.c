#include "classifiers/causes/grouping.h"

#include "classifiers/history/join.h"

/* Hex digits: short enough to type, and a million causes collide once in 500 projects. */
#define ID_LENGTH 12

char *
fl_cause_dup_id(const char *project, const char *fingerprint)
{
    g_autofree char *text = g_strconcat(project, "\n", fingerprint, NULL);
    char *id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    id[ID_LENGTH] = '\0';
    return id;
}

static void
clear_membership(gpointer data)
{
    g_free(((FlMembership *)data)->reason);
}

/* BY_ID gives each signature's FlMembership. Returns that of the leader of the signature ID. */
static FlMembership *
find_leader(GHashTable *by_id, gint64 id)
{
    FlMembership *member = g_hash_table_lookup(by_id, GSIZE_TO_POINTER(id));

    return member == NULL || member->leader->id == id ? member
                                                      : find_leader(by_id, member->leader->id);
}

static void
join_by_history(GPtrArray *signatures, GHashTable *outlines, GHashTable *by_id)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(FlJoinCandidate));
    g_autoptr(GHashTable) by_fingerprint = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < signatures->len; i++) {
        FlSignature *signature = signatures->pdata[i];
        FlJoinCandidate candidate = {
            signature->fingerprint, signature->weakness,
            g_hash_table_lookup(outlines, GSIZE_TO_POINTER(signature->id))};

        g_hash_table_insert(by_fingerprint, signature->fingerprint, signature);
        if (signature->counts && candidate.outlines != NULL)
            g_array_append_val(candidates, candidate);
    }
    fl_join((FlJoinCandidate *)candidates->data, candidates->len);
    for (guint i = 0; i < candidates->len; i++) {
        const FlJoinCandidate *candidate = &g_array_index(candidates, FlJoinCandidate, i);
        const FlSignature *signature = g_hash_table_lookup(by_fingerprint, candidate->fingerprint);
        FlMembership *member = g_hash_table_lookup(by_id, GSIZE_TO_POINTER(signature->id));

        if (candidate->leader != NULL)
            member->leader = g_hash_table_lookup(by_fingerprint, candidate->leader);
        member->reason = candidate->reason;
    }
}

static void
join_by_verdict(const GArray *merges, GHashTable *by_id)
{
    for (guint i = 0; i < merges->len; i++) {
        FlMembership *from = find_leader(by_id, g_array_index(merges, FlMerge, i).from);
        const FlMembership *into = find_leader(by_id, g_array_index(merges, FlMerge, i).into);

        if (from == NULL || into == NULL || from == into)
            continue;
        from->leader = into->leader;
        from->reason = g_strdup("A person merged it into this cause.");
    }
}

GArray *
fl_grouping_decide(GPtrArray *signatures, GHashTable *outlines, const GArray *merges)
{
    GArray *members = g_array_sized_new(FALSE, TRUE, sizeof(FlMembership), signatures->len);
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);

    g_array_set_clear_func(members, clear_membership);
    g_array_set_size(members, signatures->len);
    for (guint i = 0; i < signatures->len; i++) {
        FlMembership *member = &g_array_index(members, FlMembership, i);

        member->leader = signatures->pdata[i];
        g_hash_table_insert(by_id, GSIZE_TO_POINTER(member->leader->id), member);
    }
    join_by_history(signatures, outlines, by_id);
    join_by_verdict(merges, by_id);
    for (guint i = 0; i < members->len; i++) {
        FlMembership *member = &g_array_index(members, FlMembership, i);

        member->leader = find_leader(by_id, member->leader->id)->leader;
    }
    return members;
}

static gboolean
is_closer(const FlHeir *a, const FlHeir *b, const FlAnchor *anchor)
{
    if (a->same_fingerprint != b->same_fingerprint)
        return a->same_fingerprint;
    if (a->occurs != b->occurs)
        return a->occurs;
    return ABS((gint64)a->line - anchor->line) < ABS((gint64)b->line - anchor->line);
}

gint64
fl_grouping_follow(const FlAnchor *anchor, const GArray *heirs)
{
    const FlHeir *closest = NULL;

    for (guint i = 0; i < heirs->len; i++) {
        const FlHeir *heir = &g_array_index(heirs, FlHeir, i);

        if (closest == NULL || is_closer(heir, closest, anchor))
            closest = heir;
    }
    return closest != NULL ? closest->signature : 0;
}
