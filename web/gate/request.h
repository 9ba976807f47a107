/* A build that is to be judged, and what its branch did around its base. What has been read once
 * is kept for the next cause. */
#pragma once
#include "classifiers/gate/standing.h"
#include "schema/read/call.h"

typedef struct FlRequestBuild FlRequestBuild;

/* FACTS is as fl_read_request_build() gives them. Without a `branch`, it is the one that they name
 * as `target` or, failing that, the one whose newest commits the build has. */
FlRequestBuild *fl_request_build_new(const FlCall *call, json_t *facts);
/* The one that the parameters of the route `explain` describe. */
FlRequestBuild *fl_request_build_new_unstored(const FlCall *call);
void fl_request_build_free(FlRequestBuild *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlRequestBuild, fl_request_build_free)

/* The branch's configuration of the same name; 0 if it has none. */
gint64 fl_request_build_get_namesake(const FlRequestBuild *self);
/* Of FlNeighbour: its builds whose code the request has, the nearest first; NULL without it. */
const GArray *fl_request_build_get_before(FlRequestBuild *self);
gint64 fl_request_build_get_project(const FlRequestBuild *self);
gint64 fl_request_build_get_start(const FlRequestBuild *self);

/* SUBJECT has what the build itself says of CAUSE, which is NULL if the project does not know it.
 */
FlRuling fl_request_build_judge(FlRequestBuild *self, const char *cause, FlStandingCase subject);

/* Of gint64: the tests that the branch ran, in the configuration of the same name, nearest before
 * the base. */
GArray *fl_request_build_list_expected(FlRequestBuild *self);
