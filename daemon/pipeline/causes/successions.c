#include "daemon/pipeline/causes/successions.h"

#include "classifiers/causes/ids.h"
#include "classifiers/causes/takeover.h"
#include "classifiers/log/explain.h"
#include "schema/conclusions/successions.h"
#include "schema/conclusions/tracks.h"
#include "schema/decisions/issued.h"
#include "schema/facts/logs.h"
#include "web/routes/comparison.h"

typedef struct {
    const FlEdition *edition;
    const FlSignature *signature;
    GArray *alike;    /* of gint64: the others with its gist */
    GArray *known;    /* of gint64: those that it is on record as having replaced */
    gboolean unheard; /* no rules have given its fingerprint before */
    gint64 configuration;
    FlPredecessors found;
} Search;

static gboolean
holds(const GArray *ids, gint64 id)
{
    for (guint i = 0; i < ids->len; i++) {
        if (g_array_index(ids, gint64, i) == id)
            return TRUE;
    }
    return FALSE;
}

static void
add_move(Search *self, gint64 predecessor, gint64 build)
{
    GArray *moves = self->found.moves;

    for (guint i = 0; i < moves->len; i++) {
        if (g_array_index(moves, FlSuccession, i).predecessor == predecessor &&
            g_array_index(moves, FlSuccession, i).build == build)
            return;
    }
    g_array_append_vals(moves, &(FlSuccession){predecessor, self->signature->id, .build = build},
                        1);
}

static GBytes *
dup_log(const Search *self, const FlShowingLog *shown)
{
    return fl_store_dup_failure_log(self->edition->store, shown->failure)
               ?: g_bytes_new_static("", 0);
}

static gboolean
has_successor(const Search *self, const GPtrArray *findings, const FlShowingLog *before)
{
    for (guint i = 0; i < findings->len; i++) {
        const FlFinding *finding = findings->pdata[i];

        if (g_str_equal(finding->fingerprint, self->signature->fingerprint))
            return findings->len == 1 || finding->line == before->line;
    }
    return FALSE;
}

/* After an upgrade new builds are read ahead of the old ones, whose findings are the old version's.
 * The successor may be one that only a baseline shows. */
static gboolean
reads_as_successor(const Search *self, const char *test, const FlShowingLog *before)
{
    const FlEdition *edition = self->edition;
    g_autoptr(GBytes) log = dup_log(self, before);
    g_autoptr(GPtrArray) plain =
        fl_explain_against(edition->rules, log, test, before->status, before->detail, NULL);
    g_autoptr(GPtrArray) compared =
        fl_compare_unstored_log(edition->store, edition->project, edition->rules, log,
                                &(FlLogUse){test, before->status, before->detail}, 0, 0);

    return has_successor(self, plain, before) || has_successor(self, compared, before);
}

/* BEFORE was pruned. If the rules that did so never saw AFTER, its text has to tell. */
static gboolean
was_alike(const Search *self, const FlShowingLog *before, const FlShowingLog *after,
          gint64 predecessor)
{
    if (!self->edition->live)
        return fl_store_were_read_alike(self->edition->store, self->edition->project,
                                        before->failure, after->failure);
    if (!before->pruned_by_others || !(self->unheard || holds(self->known, predecessor)))
        return FALSE;

    g_autoptr(GBytes) excerpt = dup_log(self, before);
    g_autoptr(GBytes) later = dup_log(self, after);

    return fl_takeover_is_sequel(excerpt, before->line, later);
}

static gboolean
is_renaming(const Search *self, const char *test, gint64 test_id, const FlTakeover *takeover,
            gint64 build)
{
    FlStore *store = self->edition->store;
    g_auto(FlShowingLog) before = fl_store_find_showing_log(
        store, fl_store_find_timeline_build(store, self->configuration, takeover->before), test_id,
        takeover->predecessor);

    if (self->edition->outdated && reads_as_successor(self, test, &before))
        return TRUE;
    if (!before.pruned)
        return FALSE;

    g_auto(FlShowingLog) after =
        fl_store_find_showing_log(store, build, test_id, self->signature->id);

    /* Where the rules can see a whole log and still give the old fingerprint, they mean it. */
    return (takeover->alone || g_strcmp0(before.test_case, after.test_case) == 0) &&
           was_alike(self, &before, &after, takeover->predecessor) &&
           !fl_store_has_whole_log(store, takeover->predecessor);
}

static void
search_track(const char *test, const FlTrack *track, gpointer data)
{
    Search *self = data;
    g_autoptr(GArray) takeovers = fl_takeovers_list(track, self->signature->id);

    for (guint i = 0; i < takeovers->len; i++) {
        const FlTakeover *takeover = &g_array_index(takeovers, FlTakeover, i);
        gboolean moved = holds(self->alike, takeover->predecessor);

        /* A renaming shows when the edition first meets the fingerprint, and is then on record.
         * Other tests and configurations may follow later. */
        if (!moved && self->signature->on_branch && !holds(self->known, takeover->predecessor))
            continue;

        gint64 build = fl_store_find_timeline_build(self->edition->store, self->configuration,
                                                    takeover->after);
        FlRenaming renaming = {takeover->predecessor, self->signature->id, track->test, build};

        if (moved)
            add_move(self, takeover->predecessor, build);
        else if (fl_store_has_renaming(self->edition->store, self->edition->project, &renaming)
                     ? !self->signature->on_branch
                     : is_renaming(self, test, track->test, takeover, build))
            g_array_append_val(self->found.renamed, renaming);
    }
}

FlPredecessors
fl_predecessors_find(const FlEdition *edition, const FlSignature *signature)
{
    FlStore *store = edition->store;
    g_autoptr(GArray) alike = fl_store_list_alike(store, signature);
    g_autoptr(GArray) known =
        fl_store_list_renamed(store, edition->project, signature->fingerprint);
    Search self = {edition, signature, alike, known,
                   .found = {g_array_new(FALSE, FALSE, sizeof(FlSuccession)),
                             g_array_new(FALSE, FALSE, sizeof(FlRenaming))}};

    if (alike->len > 0 || known->len > 0 || !signature->on_branch) {
        g_autofree char *id = fl_cause_dup_id(edition->repos->project_name, signature->fingerprint);
        g_autoptr(GArray) alone = g_array_new(FALSE, FALSE, sizeof(gint64));
        g_autoptr(GArray) configurations =
            fl_store_list_shown_configurations(store, g_array_append_val(alone, signature->id));

        self.unheard = !fl_store_is_issued(store, id);
        for (guint i = 0; i < configurations->len; i++) {
            self.configuration = g_array_index(configurations, gint64, i);
            fl_store_foreach_track(store, alone, self.configuration, search_track, &self);
        }
    }
    if (fl_store_has_moves(store, signature->id, self.found.moves))
        g_clear_pointer(&self.found.moves, g_array_unref);
    return self.found;
}

void
fl_predecessors_clear(FlPredecessors *self)
{
    g_clear_pointer(&self->moves, g_array_unref);
    g_array_unref(self->renamed);
}

gboolean
fl_predecessors_store(const FlPredecessors *self, const FlEdition *edition, gint64 signature,
                      GHashTable *renamed)
{
    if (self->moves != NULL)
        fl_store_set_moves(edition->store, signature, self->moves);
    for (guint i = 0; i < self->renamed->len; i++) {
        const FlRenaming *renaming = &g_array_index(self->renamed, FlRenaming, i);

        fl_store_add_renaming(edition->store, edition->project, renaming);
        g_hash_table_add(renamed, GSIZE_TO_POINTER(renaming->predecessor));
    }
    return self->moves != NULL || self->renamed->len > 0;
}
