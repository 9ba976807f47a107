#include "daemon/pipeline/rulebook.h"

#include <string.h>

#include "schema/conclusions/editions.h"
#include "schema/decisions/rules.h"

struct FlRulebook {
    GMutex mutex;
    FlRules *current;
    char *files_digest;
};

FlRulebook *
fl_rulebook_new(void)
{
    FlRulebook *self = g_new0(FlRulebook, 1);

    g_mutex_init(&self->mutex);
    return self;
}

void
fl_rulebook_free(FlRulebook *self)
{
    g_clear_pointer(&self->current, fl_rules_unref);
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

FlRules *
fl_rulebook_dup_rules(FlRulebook *self, GPtrArray *files, GError **error)
{
    g_autofree char *digest = dup_digest(files);
    FlRules *rules = NULL;

    g_mutex_lock(&self->mutex);
    if (g_strcmp0(digest, self->files_digest) == 0)
        rules = fl_rules_ref(self->current);
    g_mutex_unlock(&self->mutex);
    return rules ?: fl_rules_new(files, error);
}

gboolean
fl_rulebook_refresh(FlRulebook *self, FlStore *store, GError **error)
{
    g_autoptr(GPtrArray) files = fl_store_list_rule_files(store, FALSE);
    FlRules *rules =
        fl_store_check(store, error) ? fl_rulebook_dup_rules(self, files, error) : NULL;

    if (rules == NULL)
        return FALSE;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    g_clear_pointer(&self->current, fl_rules_unref);
    g_free(self->files_digest);
    self->current = rules;
    self->files_digest = dup_digest(files);
    return TRUE;
}

FlRules *
fl_rulebook_dup_current(FlRulebook *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    return fl_rules_ref(self->current);
}

gboolean
fl_rulebook_adopt(FlRulebook *self, FlStore *store, GError **error)
{
    if (!fl_rulebook_refresh(self, store, error))
        return FALSE;

    g_autoptr(FlRules) rules = fl_rulebook_dup_current(self);
    g_autoptr(GArray) outdated = fl_store_list_outdated_projects(store, fl_rules_get_digest(rules));

    for (guint i = 0; i < outdated->len; i++)
        fl_store_request_rebuild(store, g_array_index(outdated, gint64, i));
    return fl_store_check(store, error);
}

FlRules *
fl_rules_load(FlStore *store, GError **error)
{
    g_autoptr(GPtrArray) files = fl_store_list_rule_files(store, FALSE);

    return fl_store_check(store, error) ? fl_rules_new(files, error) : NULL;
}
