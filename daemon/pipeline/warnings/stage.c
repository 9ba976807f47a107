#include "daemon/pipeline/warnings/stage.h"

#include "classifiers/warnings/spells.h"
#include "schema/conclusions/occurrences.h"
#include "schema/conclusions/warnings.h"

typedef struct {
    FlEdition *edition;
    FlSteps *steps;
    const FlConfiguration *configuration;
    GArray *coverage;
    guint from;
} Update;

static const FlBuild *
build_at(const Update *self, guint position)
{
    return self->configuration->builds->pdata[position];
}

static GHashTable *
dup_shown(guint position, gpointer data)
{
    const Update *self = data;

    return fl_steps_dup_shown(self->steps, build_at(self, position)->id);
}

/* What changed before a build that failed may have been compiled in that one. */
static void
add_compiled(guint position, GHashTable *files, gpointer data)
{
    const Update *self = data;
    guint after = position;

    while (after > 0 && g_array_index(self->coverage, FlCoverage, after - 1).parts == 0)
        after--;
    fl_steps_add_compiled(self->steps, build_at(self, position),
                          after > 0 ? build_at(self, after - 1) : NULL, files);
}

/* Most parts of a build change nothing here. Returns whether anything has changed. */
static gboolean
read_coverage(Update *self, GHashTable *changed)
{
    guint builds = self->configuration->builds->len;
    guint stored = self->coverage->len;

    for (; self->from < MIN(builds, stored); self->from++) {
        const FlCoverage *was = &g_array_index(self->coverage, FlCoverage, self->from);
        const FlBuild *build = build_at(self, self->from);

        if (was->build != build->id ||
            (g_hash_table_contains(changed, GSIZE_TO_POINTER(build->id)) &&
             was->digest != fl_steps_read_coverage(self->steps, build).digest))
            break;
    }
    g_array_set_size(self->coverage, self->from);
    for (guint i = self->from; i < builds; i++) {
        FlCoverage coverage = fl_steps_read_coverage(self->steps, build_at(self, i));

        g_array_append_val(self->coverage, coverage);
    }
    return self->from < MAX(builds, stored);
}

/* For each position from FROM on, the FlOccurrence array of the SPELLS that begin there. */
static GPtrArray *
list_occurrences(const Update *self, const GArray *spells)
{
    g_autoptr(GPtrArray) begun = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    for (guint i = self->from; i < self->coverage->len; i++)
        g_ptr_array_add(begun, g_hash_table_new(NULL, NULL));
    for (guint i = 0; i < spells->len; i++) {
        const FlWarningSpell *spell = &g_array_index(spells, FlWarningSpell, i);

        if (spell->first >= (int)self->from)
            g_hash_table_add(begun->pdata[spell->first - self->from],
                             GSIZE_TO_POINTER(spell->key.signature));
    }
    for (guint i = 0; i < begun->len; i++)
        g_ptr_array_add(lists, g_hash_table_size(begun->pdata[i]) > 0
                                   ? fl_steps_dup_occurrences(self->steps,
                                                              build_at(self, self->from + i)->id,
                                                              begun->pdata[i])
                                   : g_array_new(FALSE, FALSE, sizeof(FlOccurrence)));
    return lists;
}

static gboolean
write_all(const Update *self, const GArray *spells, const GPtrArray *occurrences,
          GHashTable *changed, GError **error)
{
    FlStore *store = self->edition->store;
    gpointer news = NULL;

    fl_store_begin(store);
    for (guint i = 0; i < occurrences->len; i++) {
        gint64 build = build_at(self, self->from + i)->id;

        news = news ?: g_hash_table_lookup(changed, GSIZE_TO_POINTER(build));
        if (fl_store_has_occurrences(store, build, FL_FINDING_WARNING, occurrences->pdata[i]))
            continue;
        fl_store_drop_occurrences(store, build, FL_FINDING_WARNING);
        fl_store_add_occurrences(store, build, FL_FINDING_WARNING, occurrences->pdata[i]);
    }
    fl_store_set_coverage(store, self->configuration->id, self->coverage, self->from);
    fl_store_set_spells(store, self->configuration->id, spells, self->from,
                        (gint64)GPOINTER_TO_SIZE(news));
    return fl_edition_commit(self->edition, error);
}

gboolean
fl_warnings_update(FlEdition *edition, FlSteps *steps, gint64 configuration, GHashTable *changed,
                   GError **error)
{
    fl_store_begin_read(edition->store);

    g_autoptr(GArray) coverage = fl_store_list_coverage(edition->store, configuration);
    Update self = {edition, steps, fl_cache_get_configuration(edition->cache, configuration),
                   coverage};
    g_autoptr(GArray) spells =
        read_coverage(&self, changed)
            ? fl_store_list_standing_spells(edition->store, configuration, self.from,
                                            fl_steps_get_strings(steps))
            : NULL;

    if (!fl_edition_commit(edition, error))
        return FALSE;
    if (spells == NULL)
        return TRUE;
    fl_warning_spells_follow(self.configuration, coverage, self.from, spells,
                             &(FlSpellSource){dup_shown, add_compiled, &self});

    g_autoptr(GPtrArray) occurrences = list_occurrences(&self, spells);

    return fl_steps_check(steps, error) && write_all(&self, spells, occurrences, changed, error);
}
