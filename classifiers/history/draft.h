/* An incident while it is being worked out: its spells, and what they add up to. */
#pragma once
#include "classifiers/history/window.h"

typedef struct {
    GPtrArray *spells;   /* of FlSpell, its own, by their first bad build */
    FlWindow *window;    /* where it began */
    const FlBuild *fix;  /* the first pass that ended one of its spells, or NULL */
    GPtrArray *last_bad; /* of FlBuild: the builds that its spells last failed in */
    gboolean pooled;     /* the whole cause is flaky */
    /* If so, what its pairs' passes prove together. Each may be NULL. */
    const FlBuild *good;
    FlWindow *fix_window;
    gint64 proof_until; /* the search for its fix read no build that started later; 0 if it would */
} FlDraft;

FlDraft *fl_draft_new(const FlProjectView *project);
void fl_draft_free(FlDraft *self);

/* Adds a copy of SPELL, and leaves the window alone. */
void fl_draft_add(FlDraft *self, const FlSpell *spell);

/* Works `fix` and `last_bad` out again after spells were changed. */
void fl_draft_refresh(FlDraft *self);

static inline FlSpell *
fl_draft_get_spell(const FlDraft *self, guint index)
{
    return self->spells->pdata[index];
}

const FlBuild *fl_draft_get_first_bad(const FlDraft *self);

/* The latest build that is known to be free of it, or NULL. */
const FlBuild *fl_draft_get_last_good(const FlDraft *self);

guint fl_draft_count_configurations(const FlDraft *self);

/* The windows (of FlWindow) of its fixes: more than one if no single change ended all its spells.
 */
GPtrArray *fl_draft_find_fixes(const FlDraft *self, const FlProjectView *project);

/* Orders an array of FlSpell pointers by first bad build. */
int fl_draft_compare_spells(gconstpointer left, gconstpointer right);
