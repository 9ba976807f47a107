#include "daemon/intake/redactor.h"

#include "schema/facts/projects.h"

FlRedactor *
fl_project_redactor_new(FlStore *store, gint64 project, GError **error)
{
    g_autoptr(json_t) settings = fl_store_dup_project(store, project);

    return fl_store_check(store, error)
               ? fl_redactor_new(fl_json_get(settings, "redact_patterns"), error)
               : NULL;
}
