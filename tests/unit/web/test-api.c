#include "daemon/client/backend.h"
#include "schema/db/query.h"
#include "schema/open.h"
#include "schema/records/error.h"
#include "web/api/api.h"

static FlStore *
open_store(void)
{
    FlStore *store = fl_store_new(FL_IN_MEMORY, FALSE, NULL);

    fl_exec(store, "INSERT INTO project (id, name) VALUES (1, 'P')");
    fl_exec(store, "INSERT INTO test (project, name, package) "
                   "VALUES (1, 'a', ''), (1, 'b', ''), (1, 'c', '')");
    return store;
}

static void
test_items_come_from_every_page(void)
{
    g_autoptr(FlStore) store = open_store();
    g_autoptr(json_t) params = json_pack("{s:i}", "limit", 2);
    g_autoptr(json_t) items =
        fl_backend_get_items(&(FlBackend){.store = store, .project = "P"}, "tests", params, NULL);

    g_assert_cmpuint(json_array_size(items), ==, 3);
    g_assert_cmpstr(fl_json_get_string(json_array_get(items, 2), "name"), ==, "c");
}

static void
test_a_refusal_leaves_the_store_usable(void)
{
    static const char *const paths[] = {"/projects/Q/tests", "/causes/none", "/none", "/session"};
    g_autoptr(FlStore) store = open_store();

    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(fl_api_get(store, paths[i], NULL, &error));
        g_assert_error(error, FL_ERROR, FL_ERROR_NOT_FOUND);
    }

    g_autoptr(json_t) overview = fl_api_get(store, "/projects/P/overview", NULL, NULL);

    g_assert_true(json_is_null(json_object_get(overview, "as_of")));
}

static void
test_a_broken_database_is_not_an_empty_answer(void)
{
    g_autoptr(FlStore) store = open_store();
    g_autoptr(GError) error = NULL;

    fl_exec(store, "DROP TABLE cause");
    g_assert_null(fl_api_get(store, "/projects/P/causes", NULL, &error));
    g_assert_error(error, FL_ERROR, FL_ERROR_STORAGE);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/api/pages", test_items_come_from_every_page);
    g_test_add_func("/api/refusal", test_a_refusal_leaves_the_store_usable);
    g_test_add_func("/api/broken-database", test_a_broken_database_is_not_an_empty_answer);
    return g_test_run();
}
