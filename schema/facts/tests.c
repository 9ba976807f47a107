#include "schema/facts/tests.h"

#include "schema/db/kinds.h"
#include "schema/db/query.h"

gint64
fl_store_find_test(FlStore *store, gint64 project, const char *name)
{
    return fl_select_int(store,
                         "SELECT id FROM test WHERE (project, name) = (?1, ?2) AND NOT provisional",
                         FL_INT(project), FL_TEXT(name));
}

gint64
fl_store_add_test(FlStore *store, gint64 project, const char *name, const char *package,
                  gboolean *provisional)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT id, provisional FROM test WHERE (project, name) = (?1, ?2)",
                 FL_INT(project), FL_TEXT(name));
    gboolean known = fl_query_next(q);

    *provisional = !known || fl_query_int(q, 1) != 0;
    if (known)
        return fl_query_int(q, 0);
    fl_exec(store, "INSERT INTO test (project, name, package, provisional) VALUES (?1, ?2, ?3, 1)",
            FL_INT(project), FL_TEXT(name), FL_TEXT(package));
    return fl_store_get_new_id(store);
}

static void
set_labels(FlStore *store, gint64 test, const char *labels, gint64 time)
{
    g_auto(GStrv) lines = g_strsplit(labels, "\n", -1);
    g_autoptr(json_t) list = fl_json_from_strv((const char *const *)lines);

    fl_exec(store,
            "UPDATE test SET labels = ?2, labels_time = ?3 "
            "WHERE id = ?1 AND (labels_time, labels) < (?3, ?2)",
            FL_INT(test), FL_JSON(list), FL_INT(MAX(time, 0)));
}

void
fl_store_publish_test(FlStore *store, gint64 test, const char *subproject, const char *labels,
                      gint64 time)
{
    fl_exec(store, "UPDATE test SET provisional = 0 WHERE id = ?1 AND provisional", FL_INT(test));
    if (subproject != NULL)
        fl_exec(store,
                "UPDATE test SET package = ?2, package_time = ?3 "
                "WHERE id = ?1 AND (package_time, package) < (?3, ?2)",
                FL_INT(test), FL_TEXT(subproject), FL_INT(MAX(time, 0)));
    if (labels != NULL)
        set_labels(store, test, labels, time);
}

gboolean
fl_store_has_failed(FlStore *store, gint64 test)
{
    return test != 0 &&
           fl_select_int(store, "SELECT 1 FROM failure WHERE test = ?1 AND " HAS_FAILED("status"),
                         FL_INT(test));
}

gboolean
fl_store_describe_test(FlStore *store, gint64 test, char **name, char **package)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT name, package FROM test WHERE id = ?1", FL_INT(test));

    if (!fl_query_next(q))
        return FALSE;
    *name = fl_query_dup_text(q, 0);
    *package = fl_query_dup_text(q, 1);
    return TRUE;
}
