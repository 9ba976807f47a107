#include "daemon/pipeline/causes/grouping.h"

#include "classifiers/causes/grouping.h"
#include "classifiers/causes/ids.h"
#include "daemon/pipeline/causes/events.h"
#include "daemon/pipeline/causes/withdrawn.h"
#include "schema/conclusions/causes.h"
#include "schema/conclusions/redirects.h"
#include "schema/conclusions/signatures.h"
#include "schema/conclusions/successions.h"
#include "schema/decisions/issued.h"

/* All that is decided before anything is written. */
typedef struct {
    FlEdition *edition;
    GPtrArray *signatures;      /* of FlSignature */
    GHashTable *by_fingerprint; /* those of them that count */
    GArray *members;            /* of FlMembership, beside SIGNATURES */
    GHashTable *memberships;    /* a signature to its item of MEMBERS */
    GHashTable *ids;            /* an issued id to its item of FOLLOWERS */
    GHashTable *causes;         /* a signature that counts to the id of its cause */
    GHashTable *heirs;          /* the signatures that an id of earlier rules stands for */
    GStringChunk *strings;
    GArray *followers;   /* of FlFollower */
    GPtrArray *targets;  /* beside them: the cause that each leads to */
    GArray *bonds;       /* likewise, of FlBond */
    GHashTable *by_id;   /* each id to the cause that it leads to */
    GPtrArray *homeless; /* the ids that no failure that counts is left for */
} Grouping;

static void
grouping_clear(Grouping *self)
{
    g_ptr_array_unref(self->signatures);
    g_hash_table_unref(self->by_fingerprint);
    g_array_unref(self->members);
    g_hash_table_unref(self->memberships);
    g_hash_table_unref(self->ids);
    g_array_unref(self->bonds);
    g_hash_table_unref(self->causes);
    g_hash_table_unref(self->heirs);
    g_string_chunk_free(self->strings);
    g_array_unref(self->followers);
    g_ptr_array_unref(self->targets);
    g_hash_table_unref(self->by_id);
    g_ptr_array_unref(self->homeless);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grouping, grouping_clear)

static gint64
find_by_fingerprint(const Grouping *self, const FlAnchor *anchor)
{
    const FlSignature *signature = g_hash_table_lookup(self->by_fingerprint, anchor->fingerprint);

    return signature != NULL ? signature->id : 0;
}

/* The signature that inherits the anchor; if that does not count, its fingerprint's own, or 0. */
static gint64
follow(const Grouping *self, const FlAnchor *anchor)
{
    g_autoptr(GArray) heirs = fl_store_list_heirs(self->edition->store, anchor);

    return fl_ids_follow(anchor, heirs) ?: find_by_fingerprint(self, anchor);
}

/* An id stays with its fingerprint for as long as that counts. */
static gint64
follow_fingerprint(const Grouping *self, const FlAnchor *anchor)
{
    return find_by_fingerprint(self, anchor) ?: follow(self, anchor);
}

static gint64
follow_id(const Grouping *self, const char *id)
{
    const FlFollower *issued = g_hash_table_lookup(self->ids, id);

    return issued != NULL ? follow_fingerprint(self, &issued->anchor) : 0;
}

static const FlMembership *
get_membership(const Grouping *self, gint64 signature)
{
    return g_hash_table_lookup(self->memberships, GSIZE_TO_POINTER(signature));
}

/* Of FlMerge. A merge is of a whole cause, and outlasts the splitting off of its anchor. */
static GArray *
list_merges(const Grouping *self)
{
    g_autoptr(GHashTable) split = g_hash_table_new(NULL, NULL);
    GArray *merges = g_array_new(FALSE, FALSE, sizeof(FlMerge));

    for (guint i = self->followers->len; i-- > 0;) {
        const FlFollower *verdict = &g_array_index(self->followers, FlFollower, i);

        if (verdict->into.fingerprint == NULL)
            continue;

        FlMerge merge = {verdict->split ? follow_fingerprint(self, &verdict->anchor)
                                        : follow(self, &verdict->anchor),
                         follow(self, &verdict->into), verdict->split};

        if (merge.split)
            g_hash_table_add(split, GSIZE_TO_POINTER(merge.from));
        else if (g_hash_table_contains(split, GSIZE_TO_POINTER(merge.from)))
            merge.from = follow_id(self, verdict->id);
        g_array_prepend_val(merges, merge);
    }
    return merges;
}

static void
decide_members(Grouping *self)
{
    g_autoptr(GHashTable) outlines = fl_store_dup_all_outlines(self->edition->store);
    g_autoptr(GArray) successions =
        fl_store_list_successions(self->edition->store, self->edition->project);
    g_autoptr(GArray) merges = list_merges(self);

    self->members = fl_grouping_decide(self->signatures, outlines, successions, merges);
    for (guint i = 0; i < self->signatures->len; i++)
        g_hash_table_insert(self->memberships,
                            GSIZE_TO_POINTER(((FlSignature *)self->signatures->pdata[i])->id),
                            &g_array_index(self->members, FlMembership, i));
}

/* The signature that the issued ID stands for, since the rules have replaced its own; or 0. */
static gint64
find_renamed(const Grouping *self, const FlFollower *id)
{
    g_autoptr(GArray) heirs =
        id->old ? fl_store_list_heirs(self->edition->store, &id->anchor) : NULL;

    return heirs != NULL && fl_ids_is_renamed(heirs) ? fl_ids_follow(&id->anchor, heirs) : 0;
}

/* A leader to the FlClaimant array of its cause. */
static GHashTable *
list_claimants(Grouping *self)
{
    GHashTable *claimants = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);

    for (guint i = 0; i < self->followers->len; i++) {
        const FlFollower *id = &g_array_index(self->followers, FlFollower, i);
        gint64 own = find_by_fingerprint(self, &id->anchor);
        gint64 signature = id->verdict != 0 ? 0 : own ?: find_renamed(self, id);
        const FlMembership *member = get_membership(self, signature);

        if (member == NULL || (own != 0 && own != member->leader->id))
            continue;
        if (own == 0)
            g_hash_table_add(self->heirs, GSIZE_TO_POINTER(signature));
        if (!g_hash_table_contains(claimants, member->leader))
            g_hash_table_insert(claimants, (gpointer)member->leader,
                                g_array_new(FALSE, FALSE, sizeof(FlClaimant)));
        g_array_append_vals(g_hash_table_lookup(claimants, member->leader),
                            &(FlClaimant){id->id, id->told,
                                          signature == member->leader->id || member->kin,
                                          id->anchor.failure},
                            1);
    }
    return claimants;
}

static void
decide_ids(Grouping *self)
{
    g_autoptr(GHashTable) claimants = list_claimants(self);

    for (guint i = 0; i < self->signatures->len; i++) {
        const FlSignature *signature = self->signatures->pdata[i];
        const FlSignature *leader = g_array_index(self->members, FlMembership, i).leader;
        const GArray *own = g_hash_table_lookup(claimants, leader);

        if (signature->counts)
            g_hash_table_insert(
                self->causes, GSIZE_TO_POINTER(signature->id),
                g_strdup(own != NULL ? fl_ids_choose(own) : NULL)
                    ?: fl_cause_dup_id(self->edition->repos->project_name, leader->fingerprint));
    }
}

/* A verdict goes with its anchor. If a person split that off, or it is gone, the verdict stays with
 * the id of the cause that it was given to. */
static gint64
follow_verdict(const Grouping *self, const FlFollower *verdict)
{
    gint64 signature = verdict->split ? 0 : follow(self, &verdict->anchor);
    const FlMembership *member = get_membership(self, signature);

    return member != NULL && !member->split ? signature : follow_id(self, verdict->id);
}

static FlBond
get_bond(const Grouping *self, gint64 signature)
{
    const FlMembership *member = get_membership(self, signature);

    if (member == NULL || member->reason == NULL || member->kin)
        return FL_BOND_OWN;
    return member->merged != 0 ? FL_BOND_MERGED : FL_BOND_JOINED;
}

static void
decide_targets(Grouping *self)
{
    for (guint i = 0; i < self->followers->len; i++) {
        const FlFollower *follower = &g_array_index(self->followers, FlFollower, i);
        gint64 signature = follower->verdict == 0 ? follow_fingerprint(self, &follower->anchor)
                                                  : follow_verdict(self, follower);
        const char *cause = g_hash_table_lookup(self->causes, GSIZE_TO_POINTER(signature));
        FlBond bond = follower->verdict != 0 ? get_bond(self, signature) : FL_BOND_OWN;

        g_array_append_val(self->bonds, bond);
        if (follower->verdict != 0) {
            cause = cause ?: g_hash_table_lookup(self->by_id, follower->id) ?: follower->id;
        } else {
            if (cause == NULL)
                g_ptr_array_add(self->homeless, (gpointer)(cause = follower->id));
            g_hash_table_insert(self->by_id, (gpointer)follower->id, (gpointer)cause);
        }
        g_ptr_array_add(self->targets, (gpointer)cause);
    }
}

static void
move_signatures(const Grouping *self)
{
    FlStore *store = self->edition->store;
    g_autoptr(json_t) issued = json_object();

    for (guint i = 0; i < self->signatures->len; i++) {
        const FlSignature *signature = self->signatures->pdata[i];
        const char *cause = g_hash_table_lookup(self->causes, GSIZE_TO_POINTER(signature->id));
        const FlMembership *member = &g_array_index(self->members, FlMembership, i);

        if (cause != NULL && g_strcmp0(cause, signature->cause) == 0 &&
            g_strcmp0(member->reason, signature->joined) == 0 && member->kin == signature->kin &&
            g_strcmp0(member->slot, signature->slot) == 0 && member->merged == signature->merged)
            continue;
        fl_store_move_signature(store, signature, cause,
                                cause != NULL ? member : &(FlMembership){0});

        g_autofree char *own_id =
            fl_cause_dup_id(self->edition->repos->project_name, signature->fingerprint);

        if (cause == NULL || g_hash_table_contains(self->by_id, own_id) ||
            g_hash_table_contains(self->heirs, GSIZE_TO_POINTER(signature->id)))
            continue;
        json_object_set_new(issued, own_id, json_integer(signature->id));
        fl_store_set_follower(store, &(FlFollower){own_id}, cause);
    }
    fl_store_issue_cause_ids(store, self->edition->project, issued);
}

static void
move_followers(const Grouping *self)
{
    FlStore *store = self->edition->store;
    g_auto(GStrv) empty = fl_store_dup_empty_causes(store);

    for (guint i = 0; i < self->followers->len; i++) {
        FlFollower follower = g_array_index(self->followers, FlFollower, i);
        FlBond bond = g_array_index(self->bonds, FlBond, i);

        if (g_strcmp0(follower.cause, self->targets->pdata[i]) == 0 && follower.bond == bond)
            continue;
        follower.bond = bond;
        fl_store_set_follower(store, &follower, self->targets->pdata[i]);
    }
    for (char **id = empty; *id != NULL; id++) {
        if (g_strcmp0(g_hash_table_lookup(self->by_id, *id), *id) == 0)
            continue;
        fl_store_drop_cause(store, *id);
        fl_announce(self->edition, *id, 0);
    }
    for (guint i = 0; i < self->homeless->len; i++) {
        const FlFollower *id = g_hash_table_lookup(self->ids, self->homeless->pdata[i]);

        fl_withdrawn_add_findings(self->edition, &id->anchor);
        if (fl_store_withdraw_cause(store, id->id))
            fl_announce(self->edition, id->id, 0);
    }
}

gboolean
fl_regroup(FlEdition *edition, GError **error)
{
    fl_store_begin_read(edition->store);

    g_auto(Grouping) self = {
        edition,
        fl_store_list_signatures(edition->store),
        g_hash_table_new(g_str_hash, g_str_equal),
        .memberships = g_hash_table_new(NULL, NULL),
        .ids = g_hash_table_new(g_str_hash, g_str_equal),
        .bonds = g_array_new(FALSE, FALSE, sizeof(FlBond)),
        .causes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .heirs = g_hash_table_new(NULL, NULL),
        .strings = g_string_chunk_new(4096),
        .targets = g_ptr_array_new(),
        .by_id = g_hash_table_new(g_str_hash, g_str_equal),
        .homeless = g_ptr_array_new(),
    };

    self.followers = fl_store_list_followers(edition->store, edition->project, self.strings);
    for (guint i = 0; i < self.signatures->len; i++) {
        FlSignature *signature = self.signatures->pdata[i];

        if (signature->counts)
            g_hash_table_insert(self.by_fingerprint, signature->fingerprint, signature);
    }
    for (guint i = 0; i < self.followers->len; i++) {
        FlFollower *follower = &g_array_index(self.followers, FlFollower, i);

        if (follower->verdict == 0)
            g_hash_table_insert(self.ids, (gpointer)follower->id, follower);
    }
    decide_members(&self);
    decide_ids(&self);
    decide_targets(&self);
    if (!fl_edition_commit(edition, error))
        return FALSE;
    fl_store_begin(edition->store);
    move_signatures(&self);
    move_followers(&self);
    return fl_edition_commit(edition, error);
}
