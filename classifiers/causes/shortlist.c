#include "classifiers/causes/shortlist.h"

static const FlSuspectCommit *
suspect_at(const FlShortlist *self, guint index)
{
    return self->suspects->pdata[index];
}

void
fl_shortlist_strike(FlShortlist *self, const FlTriage *triage)
{
    for (guint i = self->suspects->len; i-- > 0;) {
        if (!fl_triage_rules_out(triage, suspect_at(self, i)->hash))
            continue;
        g_ptr_array_remove_index(self->suspects, i);
        /* The lead of the first says nothing of the second. */
        if (i == 0)
            self->clear = FALSE;
    }
}

static gboolean
holds(const FlShortlist *self, const char *hash)
{
    for (guint i = 0; i < self->suspects->len; i++) {
        if (g_str_equal(suspect_at(self, i)->hash, hash))
            return TRUE;
    }
    return FALSE;
}

void
fl_shortlist_join(FlShortlist *self, FlShortlist *own, const char *repo, guint cause_count)
{
    /* Several causes may have several culprits, so each gives only its first suspect. */
    guint wanted = cause_count > 1 ? 1 : FL_BRIEF_SUSPECTS;

    if (!own->clear || own->suspects->len == 0 || g_strcmp0(suspect_at(own, 0)->repo, repo) != 0)
        self->clear = FALSE;
    while (wanted > 0 && own->suspects->len > 0) {
        gboolean in_repo = g_strcmp0(suspect_at(own, 0)->repo, repo) == 0;

        wanted -= in_repo;
        if (in_repo && !holds(self, suspect_at(own, 0)->hash))
            g_ptr_array_add(self->suspects, g_ptr_array_steal_index(own->suspects, 0));
        else
            g_ptr_array_remove_index(own->suspects, 0);
    }
    if (cause_count > 1 && self->suspects->len > 1)
        self->clear = FALSE;
}
