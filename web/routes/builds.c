/* A build, beside the branch and the build before it. */
#include "schema/read/builds.h"

#include "web/routes/answers.h"
#include "web/routes/results.h"
#include "web/routes/standings.h"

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
    fl_json_set(
        build, "vanished_tests",
        fl_dup_vanished_tests(call->store, call->id,
                              fl_json_get_integer(json_object_get(build, "previous"), "id")));
    return build;
}
