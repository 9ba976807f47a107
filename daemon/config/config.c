#include "daemon/config/config.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "daemon/config/file.h"
#include "daemon/config/rule-files.h"
#include "daemon/intake/intake.h"
#include "daemon/notify/notifier.h"
#include "daemon/system/place.h"
#include "daemon/trackers/settings.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/rules.h"
#include "schema/facts/projects.h"
#include "schema/facts/trackers.h"
#include "schema/open.h"
#include "schema/records/error.h"

static FlConfig *
config_new(const char *file, gboolean whole, GError **error)
{
    g_autoptr(FlConfig) self = g_new0(FlConfig, 1);

    self->file = g_strdup(file);
    self->rule_files = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);
    self->projects = json_object();
    self->sources = g_array_new(FALSE, FALSE, sizeof(FlSource));
    g_array_set_clear_func(self->sources, (GDestroyNotify)fl_source_clear);
    self->trackers = g_ptr_array_new_with_free_func((GDestroyNotify)fl_tracker_settings_free);
    if (file == NULL)
        self->notifiers = fl_notifiers_read(NULL);
    else if (!fl_config_read_file(self, whole, error))
        return NULL;
    return g_steal_pointer(&self);
}

FlConfig *
fl_config_new(const char *file, GError **error)
{
    return config_new(file, TRUE, error);
}

FlConfig *
fl_config_new_offline(const char *file, GError **error)
{
    return config_new(file, FALSE, error);
}

void
fl_config_free(FlConfig *self)
{
    g_free(self->file);
    g_free(self->database);
    g_free(self->listen);
    g_free(self->public_url);
    g_strfreev(self->hosts);
    g_strfreev(self->proxy_addresses);
    g_free(self->proxy_user_header);
    g_free(self->proxy_runs_as);
    g_strfreev(self->proxy_scopes);
    g_ptr_array_unref(self->rule_files);
    json_decref(self->projects);
    g_array_unref(self->sources);
    g_ptr_array_unref(self->trackers);
    g_clear_pointer(&self->notifiers, g_ptr_array_unref);
    g_free(self);
}

void
fl_config_choose_database(FlConfig *self, const char *path)
{
    char *chosen = g_strdup(path ?: self->database ?: FL_DEFAULT_DATABASE);

    g_free(self->database);
    self->database = chosen;
}

const char *
fl_split_repo_option(const char *typed, char **name)
{
    /* An equals sign after a colon, or in what starts as a path, belongs to the location. */
    gsize length = strcspn(typed, "=:");

    if (typed[length] != '=' || length == 0 || strchr("/.~", *typed) != NULL)
        return typed;
    if (name != NULL)
        *name = g_strndup(typed, length);
    return typed + length + 1;
}

gboolean
fl_config_add_project(FlConfig *self, const char *name, const char *const *repos, GError **error)
{
    g_autoptr(json_t) list = json_array();

    if (!fl_check_project_name(name, error))
        return FALSE;
    for (; repos != NULL && *repos != NULL; repos++) {
        g_autofree char *repo = NULL;
        const char *location = fl_split_repo_option(*repos, &repo);

        if (!fl_repo_list_add(list, repo, location, NULL, error))
            return FALSE;
    }
    if (json_object_get(self->projects, name) == NULL)
        json_object_set_new(self->projects, name, json_object());
    if (json_array_size(list) > 0)
        json_object_set(json_object_get(self->projects, name), "repos", list);
    return TRUE;
}

FlRules *
fl_config_load_rules(const char *config_file, char *const *paths, GError **error)
{
    g_autoptr(FlConfig) config = fl_config_new_offline(config_file, error);

    if (config == NULL)
        return NULL;
    for (; paths != NULL && *paths != NULL; paths++) {
        if (!fl_rule_files_add(config->rule_files, *paths, error))
            return NULL;
    }
    return fl_rules_new(config->rule_files, error);
}

/* Together with the rules kept from the dashboard, which apply after them. */
static gboolean
check_rules(const FlConfig *self, FlStore *store, GError **error)
{
    g_autoptr(GPtrArray) kept = fl_store_list_rule_files(store, TRUE);
    g_autoptr(GPtrArray) files = g_ptr_array_new();

    if (self->rule_files->len == 0)
        return TRUE;
    g_ptr_array_extend(files, self->rule_files, NULL, NULL);
    g_ptr_array_extend(files, kept, NULL, NULL);

    g_autoptr(FlRules) rules = fl_rules_new(files, error);

    return rules != NULL;
}

static void
store_projects(const FlConfig *self, FlStore *store)
{
    g_autoptr(json_t) declared = json_array();
    const char *name = NULL;
    json_t *project = NULL;

    json_object_foreach (self->projects, name, project) {
        gint64 id = fl_store_add_project(store, name);
        const json_t *settings = json_object_get(project, "settings");
        const json_t *repos = json_object_get(project, "repos");

        if (settings != NULL) {
            fl_store_configure_project(store, id, settings);
            fl_store_set_tracker(store, id, fl_json_get(project, "tracker"));
            json_array_append_new(declared, json_string(name));
        }
        if (repos != NULL)
            fl_store_set_repos(store, id, repos);
        fl_store_add_task(store, FL_TASK_REVISIONS, id, 0);
    }
    if (self->file != NULL)
        fl_store_keep_public(store, declared);
}

static FlStore *
open_database(const FlConfig *self, gboolean create, GError **error)
{
    if (!self->scratch && !fl_place_check(self->database, error))
        return NULL;
    return fl_store_new(self->database, create, error);
}

FlStore *
fl_config_open_or_create(const FlConfig *self, GError **error)
{
    return open_database(self, TRUE, error);
}

FlStore *
fl_config_open_store(const FlConfig *self, GError **error)
{
    g_autoptr(FlStore) store = fl_config_open_or_create(self, error);

    if (store == NULL || !check_rules(self, store, error))
        return NULL;
    fl_store_begin(store);
    store_projects(self, store);
    if (self->file != NULL)
        fl_store_set_rule_files(store, self->rule_files);
    if (!fl_store_commit(store, error)) {
        g_prefix_error(error, "cannot write to %s: ", fl_store_get_path(store));
        return NULL;
    }
    return g_steal_pointer(&store);
}

FlStore *
fl_config_open_existing(const FlConfig *self, GError **error)
{
    GStatBuf status;

    if (g_lstat(self->database, &status) == 0 || errno != ENOENT)
        return open_database(self, FALSE, error);
    fl_fail(error, FL_ERROR_NOT_FOUND, "there is no database %s; name one with --db or --config",
            self->database);
    return NULL;
}

FlStore *
fl_open_database(const char *database, const char *config_file, GError **error)
{
    g_autoptr(FlConfig) config =
        fl_config_new_offline(database == NULL ? config_file : NULL, error);

    if (config == NULL)
        return NULL;
    fl_config_choose_database(config, database);
    return fl_config_open_existing(config, error);
}
