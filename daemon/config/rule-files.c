#include "daemon/config/rule-files.h"

#include "classifiers/yaml.h"
#include "schema/records/error.h"
#include "schema/records/text.h"

#include <glib/gstdio.h>

gboolean
fl_rule_files_add(GPtrArray *files, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    GStatBuf status;

    if (g_stat(path, &status) == 0 && status.st_size > FL_YAML_MAX_BYTES)
        return fl_fail(error, FL_ERROR_LIMIT, "%s: larger than %d MiB", path,
                       FL_YAML_MAX_BYTES >> 20);
    text = fl_text_read_file(path, error);
    if (text == NULL)
        return FALSE;
    g_ptr_array_add(files, fl_note_new(path, text));
    return TRUE;
}
