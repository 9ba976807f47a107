/* Which signatures are one cause: those that history joins, and those that people merged. */
#include <string.h>

#include "classifiers/history/join.h"
#include "daemon/pipeline/stages.h"
#include "schema/signatures.h"

#define ID_LENGTH 12

typedef struct Member {
    const FlSignature *signature;
    struct Member *leader; /* NULL if it leads */
    char *reason;
} Member;

static void
clear_member(gpointer data)
{
    g_free(((Member *)data)->reason);
}

static Member *
find_leader(Member *member)
{
    while (member->leader != NULL)
        member = member->leader;
    return member;
}

static char *
dup_id(const FlProject *project, const FlSignature *signature)
{
    g_autofree char *text =
        g_strconcat(project->repos->project_name, "\n", signature->fingerprint, NULL);
    char *id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    id[ID_LENGTH] = '\0';
    return id;
}

static void
join_by_history(GArray *members)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(FlJoinCandidate));
    g_autoptr(GHashTable) by_fingerprint = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(json_t) summaries = json_array();

    for (guint i = 0; i < members->len; i++) {
        Member *member = &g_array_index(members, Member, i);
        const FlSignature *signature = member->signature;
        FlJoinCandidate candidate = {signature->fingerprint, signature->weakness};

        g_hash_table_insert(by_fingerprint, signature->fingerprint, member);
        if (!signature->counts || signature->summary == NULL)
            continue;
        json_array_append_new(summaries, json_loads(signature->summary, 0, NULL));
        candidate.summary = json_array_get(summaries, candidates->len);
        g_array_append_val(candidates, candidate);
    }
    fl_join((FlJoinCandidate *)candidates->data, candidates->len);
    for (guint i = 0; i < candidates->len; i++) {
        const FlJoinCandidate *candidate = &g_array_index(candidates, FlJoinCandidate, i);
        Member *member = g_hash_table_lookup(by_fingerprint, candidate->fingerprint);

        if (candidate->leader != NULL)
            member->leader = g_hash_table_lookup(by_fingerprint, candidate->leader);
        member->reason = candidate->reason;
    }
}

static void
join_by_verdict(FlProject *project, GArray *members)
{
    g_autoptr(GArray) merges = fl_store_list_merges(project->store, project->id);
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < members->len; i++) {
        Member *member = &g_array_index(members, Member, i);

        g_hash_table_insert(by_id, GSIZE_TO_POINTER(member->signature->id), member);
    }
    for (guint i = 0; i < merges->len; i++) {
        const FlMerge *merge = &g_array_index(merges, FlMerge, i);
        Member *from = g_hash_table_lookup(by_id, GSIZE_TO_POINTER(merge->from));
        Member *into = g_hash_table_lookup(by_id, GSIZE_TO_POINTER(merge->into));

        if (from == NULL || into == NULL || find_leader(from) == find_leader(into))
            continue;
        from = find_leader(from);
        from->leader = find_leader(into);
        from->reason = g_strdup("A person merged it into this cause.");
    }
}

gboolean
fl_regroup(FlProject *project, GError **error)
{
    g_autoptr(GPtrArray) signatures = fl_store_list_signatures(project->store, project->id, FALSE);
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));

    g_array_set_clear_func(members, clear_member);
    for (guint i = 0; i < signatures->len; i++) {
        Member member = {g_ptr_array_index(signatures, i)};

        g_array_append_val(members, member);
    }
    join_by_history(members);
    join_by_verdict(project, members);
    fl_store_begin(project->store);
    for (guint i = 0; i < members->len; i++) {
        Member *member = &g_array_index(members, Member, i);
        const FlSignature *signature = member->signature;
        g_autofree char *own_id = dup_id(project, signature);
        g_autofree char *cause =
            signature->counts ? dup_id(project, find_leader(member)->signature) : NULL;

        if (cause == NULL || g_strcmp0(cause, signature->cause) != 0 ||
            g_strcmp0(member->reason, signature->joined) != 0)
            fl_store_move_signature(project->store, signature, own_id, cause, member->reason);
    }
    fl_store_follow_moves(project->store, project->id);
    return fl_project_commit(project, error);
}
