/* The routes of web/openapi.yaml without HTTP, for commands that have the database itself.
 * PATH is what follows /api/v1, not percent-encoded. STORE must not be in a transaction. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/investigation.h"

/* PARAMS, which may be NULL, is an object of the query's parameters, as text or typed. */
json_t *fl_api_get(FlStore *store, const char *path, json_t *params, GError **error);

/* For the routes that take text, such as a log to explain. */
struct FlRules;
json_t *fl_api_post_log(FlStore *store, const char *path, json_t *params, GBytes *log,
                        const struct FlRules *rules, GError **error);

/* For the routes that record a verdict. A merge, a void and a rule leave the pipeline a task. */
json_t *fl_api_post(FlStore *store, const char *path, json_t *body, const char *author,
                    GError **error);

/* For the route that undoes one. */
json_t *fl_api_delete(FlStore *store, const char *path, const char *author, GError **error);
/* For the route that answers a trial. */
json_t *fl_api_post_output(FlStore *store, const char *path, json_t *params,
                           const FlTrialOutput *output, const char *author, GError **error);
