/* A build, beside the branch and the build before it. */
#include "schema/read/builds.h"

#include "web/gate/verdict.h"
#include "web/routes/answers.h"
#include "web/routes/results.h"
#include "web/routes/warnings.h"

json_t *
fl_answer_build(const FlCall *call, GError **error)
{
    json_t *build = fl_read_build(call);

    fl_add_verdict(call, build);
    fl_json_set(build, "warnings", fl_describe_build_warnings(call->store, call->id));
    fl_json_set(
        build, "vanished_tests",
        fl_dup_vanished_tests(call->store, call->id,
                              fl_json_get_integer(json_object_get(build, "previous"), "id")));
    return build;
}
