/* The routes that compare a build with the one before it. */
#include "schema/read/builds.h"

#include "schema/read/projects.h"
#include "web/routes/answers.h"
#include "web/routes/results.h"
#include "web/routes/standings.h"

/* {count, tests}. */
static json_t *
dup_vanished(FlStore *store, gint64 build, gint64 previous)
{
    g_autoptr(FlResults) now = fl_dup_results(build, NULL, store);
    g_autoptr(FlResults) before = fl_dup_results(previous, NULL, store);
    g_autoptr(GArray) tests = fl_results_list_vanished(now, before);

    return fl_read_test_names(store, tests);
}

json_t *
fl_answer_overview(const FlCall *call, GError **error)
{
    json_t *overview = fl_read_overview(call, error);
    json_t *items = fl_read_shrunken_builds(call->store);

    for (gsize i = json_array_size(items); i-- > 0;) {
        json_t *item = json_array_get(items, i);

        json_object_update_new(item, dup_vanished(call->store, fl_json_get_integer(item, "build"),
                                                  fl_json_get_integer(item, "previous")));
        json_object_del(item, "previous");
        if (fl_json_get_integer(item, "count") == 0)
            json_array_remove(items, i);
    }
    fl_json_set(overview, "vanished_tests", items);
    return overview;
}

json_t *
fl_answer_build(const FlCall *call, GError **error)
{
    json_t *build = fl_read_build(call);
    g_autoptr(json_t) standings = fl_list_standings(call);
    json_t *counts = json_object();
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (standings, i, item)
        fl_json_add(counts, fl_json_get_string(item, "standing"), 1);
    fl_json_set(build, "standings", counts);
    fl_json_set(build, "vanished_tests",
                dup_vanished(call->store, call->id,
                             fl_json_get_integer(json_object_get(build, "previous"), "id")));
    return build;
}
