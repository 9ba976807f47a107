#include "classifiers/history/draft.h"

#include "classifiers/history/order.h"

FlDraft *
fl_draft_new(const FlProjectView *project)
{
    FlDraft *self = g_new0(FlDraft, 1);

    self->spells = g_ptr_array_new_with_free_func(g_free);
    self->window = fl_window_new(project);
    self->last_bad = g_ptr_array_new();
    return self;
}

void
fl_draft_free(FlDraft *self)
{
    g_ptr_array_unref(self->spells);
    g_ptr_array_unref(self->last_bad);
    fl_window_free(self->window);
    fl_window_free(self->fix_window);
    g_free(self);
}

static void
note_ending(FlDraft *self, const FlSpell *spell)
{
    const FlBuild *last_bad = fl_edge_get_before(&spell->fix);
    const FlBuild *fix = fl_edge_get_after(&spell->fix);

    if (self->last_bad->len == 0 || self->last_bad->pdata[self->last_bad->len - 1] != last_bad)
        g_ptr_array_add(self->last_bad, (gpointer)last_bad);
    if (spell->ending == FL_ENDING_FIXED &&
        (self->fix == NULL || fl_order_compare(fix, self->fix) < 0))
        self->fix = fix;
}

void
fl_draft_add(FlDraft *self, const FlSpell *spell)
{
    g_ptr_array_add(self->spells, g_memdup2(spell, sizeof *spell));
    note_ending(self, spell);
}

int
fl_draft_compare_spells(gconstpointer left, gconstpointer right)
{
    const FlSpell *a = *(FlSpell *const *)left;
    const FlSpell *b = *(FlSpell *const *)right;

    return fl_order_compare(fl_edge_get_after(&a->onset), fl_edge_get_after(&b->onset));
}

void
fl_draft_refresh(FlDraft *self)
{
    self->fix = NULL;
    g_ptr_array_set_size(self->last_bad, 0);
    g_ptr_array_sort(self->spells, fl_draft_compare_spells);
    for (guint i = 0; i < self->spells->len; i++)
        note_ending(self, self->spells->pdata[i]);
}

const FlBuild *
fl_draft_get_first_bad(const FlDraft *self)
{
    return fl_edge_get_after(&fl_draft_get_spell(self, 0)->onset);
}

const FlBuild *
fl_draft_get_last_good(const FlDraft *self)
{
    const FlBuild *first_bad = fl_draft_get_first_bad(self);
    const FlBuild *best = self->good;

    for (guint i = 0; i < self->spells->len; i++) {
        const FlSpell *spell = self->spells->pdata[i];
        const FlBuild *good = fl_edge_get_before(&spell->onset);

        if (good == NULL || spell->flaky)
            continue;
        /* One that lags may pass after the first failure. It serves only for want of another. */
        if (best == NULL || (good->start <= first_bad->start &&
                             (best->start > first_bad->start || fl_order_compare(good, best) > 0)))
            best = good;
    }
    return best;
}

guint
fl_draft_count_configurations(const FlDraft *self)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < self->spells->len; i++)
        g_hash_table_add(seen, (gpointer)fl_draft_get_spell(self, i)->pair->configuration);
    return g_hash_table_size(seen);
}

static int
compare_fixes(gconstpointer left, gconstpointer right)
{
    return fl_order_compare(fl_edge_get_after(*(FlEdge *const *)left),
                            fl_edge_get_after(*(FlEdge *const *)right));
}

GPtrArray *
fl_draft_find_fixes(const FlDraft *self, const FlProjectView *project)
{
    GPtrArray *windows = g_ptr_array_new_with_free_func((GDestroyNotify)fl_window_free);
    g_autoptr(GPtrArray) edges = g_ptr_array_new();

    for (guint i = 0; i < self->spells->len; i++) {
        FlSpell *spell = self->spells->pdata[i];

        if (spell->ending == FL_ENDING_FIXED)
            g_ptr_array_add(edges, &spell->fix);
    }
    g_ptr_array_sort(edges, compare_fixes);
    for (guint i = 0; i < edges->len; i++) {
        guint tried = 0;

        while (tried < windows->len && !fl_window_try_add(windows->pdata[tried], edges->pdata[i]))
            tried++;
        if (tried < windows->len)
            continue;
        g_ptr_array_insert(windows, 0, fl_window_new(project));
        fl_window_add(windows->pdata[0], edges->pdata[i]);
    }
    return windows;
}
