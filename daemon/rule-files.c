#include "daemon/rule-files.h"

#include "classifiers/yaml.h"
#include "daemon/config.h"
#include "schema/records/error.h"

#include <glib/gstdio.h>

static gboolean
add_file(GPtrArray *files, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    const char *bad = NULL;
    GStatBuf status;

    if (g_stat(path, &status) == 0 && status.st_size > FL_YAML_MAX_BYTES)
        return fl_fail(error, FL_ERROR_LIMIT, "%s: larger than %d MiB", path,
                       FL_YAML_MAX_BYTES >> 20);
    if (!g_file_get_contents(path, &text, &size, error))
        return FALSE;
    if (!g_utf8_validate_len(text, size, &bad))
        return fl_fail(error, FL_ERROR_INVALID,
                       "%s: byte %td is not UTF-8 text; save the file as UTF-8", path,
                       bad - text + 1);
    g_ptr_array_add(files, fl_note_new(path, text));
    return TRUE;
}

FlRules *
fl_rule_files_load(const char *config, char *const *paths, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);
    g_autoptr(FlConfig) settings = config != NULL ? fl_config_new(config, error) : NULL;

    if (config != NULL && settings == NULL)
        return NULL;
    for (guint i = 0; settings != NULL && i < settings->rule_files->len; i++) {
        const FlNote *file = settings->rule_files->pdata[i];

        g_ptr_array_add(files, fl_note_new(file->name, file->text));
    }
    for (; paths != NULL && *paths != NULL; paths++) {
        if (!add_file(files, *paths, error))
            return NULL;
    }
    return fl_rules_new(files, error);
}
