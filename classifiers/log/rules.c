#include "classifiers/log/markers.h"
#include "classifiers/log/rules-private.h"
#include "schema/records/error.h"

#include <gio/gio.h>

#define RESOURCES "/faultline/rules/"
#define LAST_RESORT "unexplained"
/* Raise this with any change to the code that may change a finding. */
#define ENGINE_VERSION "16"

typedef struct {
    FlRules *set;
    GHashTable *by_id; /* the latest rule of each id, switched off or not */
    GPtrArray *all;
    GChecksum *checksum;
    GString *mistakes;
} Loader;

static void
add_rule(Loader *loader, const FlYamlNode *node, gboolean built_in)
{
    FlRule *rule = fl_rule_new(node, built_in);

    if (rule == NULL)
        return;

    const char *id = rule->info.id;
    const FlRule *old = g_hash_table_lookup(loader->by_id, id);
    gboolean needs_match = !built_in && (old == NULL || !old->enabled || old->match->len > 0);

    if (old != NULL && (built_in || old->info.file == rule->info.file))
        fl_yaml_mistake(node, "the id '%s' was already used on line %u", id, old->info.line);
    if (!rule->enabled && old == NULL && fl_yaml_get(node, "match") == NULL)
        fl_yaml_mistake(node, "there is no rule '%s' to switch off", id);
    if (!rule->enabled && g_str_equal(id, LAST_RESORT))
        fl_yaml_mistake(node, "'%s' is the last resort and cannot be switched off", id);
    if (rule->enabled && needs_match && fl_yaml_count(fl_yaml_get(node, "match")) == 0)
        fl_yaml_mistake(node, "'match' is missing");
    g_hash_table_insert(loader->by_id, (gpointer)id, rule);
    g_ptr_array_add(loader->all, rule);
}

static void
add_file(Loader *loader, const char *name, const char *text, gboolean built_in)
{
    static const char *const keys[] = {"rules", NULL};
    g_autoptr(GError) error = NULL;
    FlYaml *document = fl_yaml_new(name, text, -1, &error);

    g_checksum_update(loader->checksum, (const guchar *)text, (gssize)strlen(text) + 1);
    if (document != NULL) {
        const FlYamlNode *list = fl_yaml_get_root(document);

        g_ptr_array_add(loader->set->documents, document);
        if (list != NULL && list->kind != FL_YAML_LIST && fl_yaml_get(list, "id") == NULL)
            list = fl_yaml_expect_map(list, keys) ? fl_yaml_get(list, "rules") : NULL;
        for (guint i = 0; i < fl_yaml_count(list); i++)
            add_rule(loader, fl_yaml_get_item(list, i), built_in);
        fl_yaml_check(document, &error);
    }
    if (error != NULL)
        g_string_append_printf(loader->mistakes, "%s\n", error->message);
}

static int
compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void
add_built_in_files(Loader *loader)
{
    g_auto(GStrv) names = g_resources_enumerate_children(RESOURCES, 0, NULL);

    qsort((void *)names, g_strv_length(names), sizeof *names, compare_names);
    for (GStrv name = names; *name != NULL; name++) {
        g_autofree char *path = g_strconcat(RESOURCES, *name, NULL);
        g_autoptr(GBytes) text = g_resources_lookup_data(path, 0, NULL);

        add_file(loader, *name, g_bytes_get_data(text, NULL), TRUE);
    }
}

static void
keep_rule(FlRules *self, FlRule *rule)
{
    rule->order = self->rules->len;
    g_ptr_array_add(self->rules, rule);
    for (guint i = 0; rule->rank != FL_RANK_HINT && i < rule->match->len; i++) {
        FlTrigger trigger = {rule, rule->match->pdata[i]};

        fl_prefilter_add(self->prefilter, trigger.pattern->source,
                         fl_markers_get_count() + self->triggers->len);
        g_array_append_val(self->triggers, trigger);
    }
}

/* Moves the rules that are in force, either the built-in ones or the users', into the set. */
static void
keep_rules(Loader *loader, gboolean built_in)
{
    for (guint i = 0; i < loader->all->len; i++) {
        FlRule *rule = loader->all->pdata[i];

        if (rule == NULL || rule->info.built_in != built_in)
            continue;
        loader->all->pdata[i] = NULL;
        if (rule->enabled && g_hash_table_lookup(loader->by_id, rule->info.id) == rule)
            keep_rule(loader->set, rule);
        else
            fl_rule_free(rule);
    }
}

FlRules *
fl_rules_new(GPtrArray *files, GError **error)
{
    g_autoptr(FlRules) self = g_atomic_rc_box_new0(FlRules);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_autoptr(GString) mistakes = g_string_new(NULL);
    Loader loader = {self, by_id, all, checksum, mistakes};

    self->documents = g_ptr_array_new_with_free_func((GDestroyNotify)fl_yaml_free);
    self->rules = g_ptr_array_new_with_free_func((GDestroyNotify)fl_rule_free);
    self->triggers = g_array_new(FALSE, FALSE, sizeof(FlTrigger));
    self->prefilter = fl_prefilter_new();
    for (guint i = 0; i < fl_markers_get_count(); i++)
        fl_prefilter_add(self->prefilter, fl_markers_get(i)->pattern.source, i);

    add_built_in_files(&loader);
    for (guint i = 0; files != NULL && i < files->len; i++) {
        const FlNote *file = files->pdata[i];

        add_file(&loader, file->name, file->text, FALSE);
    }
    keep_rules(&loader, FALSE);
    keep_rules(&loader, TRUE);
    if (mistakes->len > 0) {
        fl_fail(error, FL_ERROR_INVALID, "%s", g_strchomp(mistakes->str));
        return NULL;
    }
    self->digest =
        g_strconcat(FL_VERSION "-" ENGINE_VERSION "-", g_checksum_get_string(checksum), NULL);
    return g_steal_pointer(&self);
}

static void
clear_rules(gpointer data)
{
    FlRules *self = data;

    fl_prefilter_free(self->prefilter);
    g_array_unref(self->triggers);
    g_ptr_array_unref(self->rules);
    g_ptr_array_unref(self->documents);
    g_free(self->digest);
}

FlRules *
fl_rules_ref(FlRules *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
fl_rules_unref(FlRules *self)
{
    g_atomic_rc_box_release_full(self, clear_rules);
}

const char *
fl_rules_get_digest(const FlRules *self)
{
    return self->digest;
}

guint
fl_rules_get_count(const FlRules *self)
{
    return self->rules->len;
}

const FlRuleInfo *
fl_rules_get_info(const FlRules *self, guint index)
{
    return &((const FlRule *)self->rules->pdata[index])->info;
}

const FlRule *
fl_rules_get(const FlRules *self, const char *id)
{
    const FlRule *last_resort = NULL;

    for (guint i = 0; i < self->rules->len; i++) {
        const FlRule *rule = self->rules->pdata[i];

        if (g_str_equal(rule->info.id, id))
            return rule;
        if (g_str_equal(rule->info.id, LAST_RESORT))
            last_resort = rule;
    }
    return last_resort;
}
