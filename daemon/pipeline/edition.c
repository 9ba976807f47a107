#include "daemon/pipeline/edition.h"

#include "schema/conclusions/editions.h"
#include "schema/decisions/rules.h"
#include "schema/facts/projects.h"

gboolean
fl_edition_set_recipe(FlStore *store, gint64 project, FlRulebook *rulebook, GError **error)
{
    g_autoptr(json_t) settings = fl_store_dup_project(store, project);
    g_autoptr(GPtrArray) files = fl_store_list_rule_files(store, FALSE);
    g_autoptr(FlRules) rules = fl_rulebook_dup_rules(rulebook, files, error);

    if (rules == NULL) {
        fl_store_rollback(store);
        return FALSE;
    }
    fl_store_set_recipe(store, &(FlRecipe){(char *)fl_rules_get_digest(rules), files,
                                           fl_json_get(settings, "name_rules"),
                                           fl_json_get(settings, "revision_patterns"),
                                           fl_json_get(settings, "branch_patterns")});
    return TRUE;
}

static FlRecipe *
dup_recipe(const FlEdition *self, FlRulebook *rulebook, GError **error)
{
    FlRecipe *recipe = fl_store_dup_recipe(self->store);

    if (recipe != NULL)
        return recipe;
    fl_store_begin(self->store);
    if (!fl_edition_set_recipe(self->store, self->project, rulebook, error))
        return NULL;
    recipe = fl_store_dup_recipe(self->store);
    if (!fl_store_commit(self->store, error))
        g_clear_pointer(&recipe, fl_recipe_free);
    return recipe;
}

static GStrv
dup_patterns(const json_t *list)
{
    g_autoptr(GStrvBuilder) patterns = g_strv_builder_new();

    for (gsize i = 0; i < json_array_size(list); i++)
        g_strv_builder_add(patterns, json_string_value(json_array_get(list, i)));
    return list != NULL ? g_strv_builder_end(patterns) : NULL;
}

FlEdition *
fl_edition_new(FlStore *store, gint64 project, gboolean live, FlRulebook *rulebook,
               GCancellable *cancellable, GError **error)
{
    FlRepos *repos = fl_repos_new(store, project, cancellable);
    FlEdition edition = {
        store,
        live ? fl_store_use_live_edition(store, project)
             : fl_store_use_next_edition(store, project),
        project,
        live,
        cancellable,
        .repos = repos,
        .cache = fl_cache_new(store, repos),
    };
    g_autoptr(FlEdition) self = g_memdup2(&edition, sizeof edition);
    g_autoptr(FlRecipe) recipe = dup_recipe(self, rulebook, error);

    if (recipe == NULL)
        return NULL;
    self->branch_patterns = dup_patterns(recipe->branch_patterns);
    self->rules = fl_rulebook_dup_rules(rulebook, recipe->rule_files, error);
    if (self->rules == NULL)
        return NULL;
    self->sieve = fl_report_sieve_new(self->rules);
    self->outdated = !g_str_equal(recipe->rules, fl_rules_get_digest(self->rules));
    self->names = fl_names_new(recipe->name_rules, error);
    if (self->names != NULL)
        self->revision_rules = fl_revision_rules_new(recipe->revision_patterns, error);
    return self->revision_rules != NULL ? g_steal_pointer(&self) : NULL;
}

void
fl_edition_free(FlEdition *self)
{
    g_clear_pointer(&self->sieve, fl_report_sieve_free);
    g_clear_pointer(&self->rules, fl_rules_unref);
    g_clear_pointer(&self->names, fl_names_free);
    g_clear_pointer(&self->revision_rules, fl_revision_rules_free);
    g_strfreev(self->branch_patterns);
    fl_repos_free(self->repos);
    fl_cache_free(self->cache);
    g_free(self);
}

gboolean
fl_edition_commit(FlEdition *self, GError **error)
{
    if (!self->live && fl_store_find_rebuild_request(self->store, self->project) != 0)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "the rules have changed again");
    /* After a cancellation git's answers are missing, and must not be stored as if they were. */
    else if (!g_cancellable_set_error_if_cancelled(self->cancellable, error))
        return fl_store_commit(self->store, error);
    fl_store_rollback(self->store);
    return FALSE;
}
