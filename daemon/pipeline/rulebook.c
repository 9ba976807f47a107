#include "daemon/pipeline/rulebook.h"

#include <string.h>

#include "schema/projects.h"
#include "schema/tasks.h"

struct FlRulebook {
    GMutex mutex;
    FlRules *current;
    char *files_digest;
    GHashTable *holds; /* FlRules to how many hold them, the rulebook itself included */
};

FlRulebook *
fl_rulebook_new(void)
{
    FlRulebook *self = g_new0(FlRulebook, 1);

    g_mutex_init(&self->mutex);
    self->holds = g_hash_table_new(NULL, NULL);
    return self;
}

static void
add_holds(FlRulebook *self, const FlRules *rules, int change)
{
    int holds = GPOINTER_TO_INT(g_hash_table_lookup(self->holds, rules)) + change;

    if (holds > 0) {
        g_hash_table_insert(self->holds, (gpointer)rules, GINT_TO_POINTER(holds));
    } else if (rules != NULL) {
        g_hash_table_remove(self->holds, rules);
        fl_rules_free((FlRules *)rules);
    }
}

void
fl_rulebook_free(FlRulebook *self)
{
    add_holds(self, self->current, -1);
    g_hash_table_unref(self->holds);
    g_free(self->files_digest);
    g_mutex_clear(&self->mutex);
    g_free(self);
}

static char *
dup_digest(GPtrArray *files)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);

    for (guint i = 0; i < files->len; i++) {
        const FlNote *file = g_ptr_array_index(files, i);

        g_checksum_update(sum, (const guchar *)file->name, (gssize)strlen(file->name) + 1);
        g_checksum_update(sum, (const guchar *)file->text, (gssize)strlen(file->text) + 1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

gboolean
fl_rulebook_refresh(FlRulebook *self, FlStore *store, GError **error)
{
    g_autoptr(GPtrArray) files = fl_store_list_rule_files(store, FALSE);
    g_autofree char *digest = dup_digest(files);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    if (!fl_store_check(store, error))
        return FALSE;
    if (g_strcmp0(digest, self->files_digest) == 0)
        return TRUE;

    FlRules *rules = fl_rules_new(files, error);

    if (rules == NULL)
        return FALSE;
    add_holds(self, self->current, -1);
    add_holds(self, rules, 1);
    self->current = rules;
    g_free(self->files_digest);
    self->files_digest = g_steal_pointer(&digest);
    return TRUE;
}

gboolean
fl_rulebook_adopt(FlRulebook *self, FlStore *store, GError **error)
{
    if (!fl_rulebook_refresh(self, store, error))
        return FALSE;

    const FlRules *rules = fl_rulebook_hold(self);
    g_autofree char *digest = g_strdup(fl_rules_get_digest(rules));
    g_autofree char *stored = fl_store_dup_mark(store, "rules");

    fl_rulebook_release(self, rules);
    if (g_strcmp0(digest, stored) == 0)
        return TRUE;
    fl_store_begin(store);
    fl_store_set_mark(store, "rules", digest);
    if (stored != NULL)
        fl_store_add_task_everywhere(store, FL_TASK_RECLASSIFY);
    return fl_store_commit(store, error);
}

const FlRules *
fl_rulebook_hold(FlRulebook *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    add_holds(self, self->current, 1);
    return self->current;
}

void
fl_rulebook_release(FlRulebook *self, const FlRules *rules)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    add_holds(self, rules, -1);
}

FlRules *
fl_rules_load(FlStore *store, GError **error)
{
    g_autoptr(GPtrArray) files = fl_store_list_rule_files(store, FALSE);

    return fl_store_check(store, error) ? fl_rules_new(files, error) : NULL;
}
