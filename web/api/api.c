#include "web/api/api.h"

#include "schema/records/error.h"
#include "web/api/route.h"

static json_t *
call_route(const char *method, const char *path, FlCall call, GError **error)
{
    g_autofree char *full = g_strconcat(FL_API_ROOT, path, NULL);
    g_auto(FlRoute) route = {0};

    if (!fl_route_find(&route, method, full)) {
        fl_fail(error, FL_ERROR_NOT_FOUND, "there is no route %s %s", method, full);
        return NULL;
    }
    /* Whoever can open the database may see all of it. */
    call.admin = call.triager = TRUE;
    return fl_route_answer(&route, call, error);
}

json_t *
fl_api_get(FlStore *store, const char *path, json_t *params, GError **error)
{
    return call_route("GET", path, (FlCall){.store = store, .params = params}, error);
}

json_t *
fl_api_post_log(FlStore *store, const char *path, json_t *params, GBytes *log,
                const struct FlRules *rules, GError **error)
{
    return call_route("POST", path,
                      (FlCall){.store = store, .params = params, .text = log, .rules = rules},
                      error);
}

json_t *
fl_api_post(FlStore *store, const char *path, json_t *body, const char *author, GError **error)
{
    return call_route("POST", path, (FlCall){.store = store, .body = body, .author = author},
                      error);
}

json_t *
fl_api_delete(FlStore *store, const char *path, const char *author, GError **error)
{
    return call_route("DELETE", path, (FlCall){.store = store, .author = author}, error);
}

json_t *
fl_api_post_output(FlStore *store, const char *path, json_t *params, const FlTrialOutput *output,
                   const char *author, GError **error)
{
    return call_route(
        "POST", path,
        (FlCall){.store = store, .params = params, .output = output, .author = author}, error);
}
