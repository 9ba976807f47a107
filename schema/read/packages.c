#include "schema/read/packages.h"

#include "schema/read/sql.h"

/* More are no longer a list that anybody chooses from. */
#define MOST_PACKAGES 500

/* Each gives rows of a package and its test's labels, which may repeat. */
/* clang-format off */
static const char cause_sql[] =
    "SELECT t.package, t.labels FROM (" CAUSE_TESTS("TRUE") ") x "
    "CROSS JOIN test t ON t.id = x.test "
    "UNION ALL SELECT " ERROR_SUBPROJECT ", '[]' FROM cause c CROSS JOIN " NEWEST_ERRORS
    " AND c.id = ?1";

static const char project_sql[] =
    "SELECT DISTINCT package, labels FROM test WHERE project = " PROJECT_ID " AND NOT provisional "
    "UNION ALL SELECT " ERROR_SUBPROJECT ", '[]' FROM cause c CROSS JOIN " NEWEST_ERRORS
    " AND c.state = 'active' AND " IS_FAILURE;
/* clang-format on */

static void
add_name(GHashTable *names, const char *name)
{
    if (name != NULL && *name != '\0' && !g_hash_table_contains(names, name))
        g_hash_table_add(names, g_strdup(name));
}

/* Gathered here because SQLite takes longer to set up a sort than to read a cause's rows, and the
 * scorecard asks for those of every cause. */
static json_t *
gather(FlQuery *q)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_t *packages = json_array();

    while (fl_query_next(q)) {
        g_autoptr(json_t) labels =
            g_str_equal(fl_query_text(q, 1), "[]") ? NULL : fl_query_dup_json(q, 1);

        add_name(names, fl_query_text(q, 0));
        for (gsize i = 0; i < json_array_size(labels); i++)
            add_name(names, json_string_value(json_array_get(labels, i)));
    }

    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)g_strcmp0);

    for (const GList *name = sorted; name != NULL && json_array_size(packages) < MOST_PACKAGES;
         name = name->next)
        json_array_append_new(packages, json_string(name->data));
    return packages;
}

json_t *
fl_read_cause_packages(FlStore *store, const char *cause)
{
    g_autoptr(FlQuery) q = fl_query(store, cause_sql, FL_TEXT(cause));

    return gather(q);
}

json_t *
fl_read_project_packages(FlStore *store)
{
    g_autoptr(FlQuery) q = fl_query(store, project_sql);

    return gather(q);
}
