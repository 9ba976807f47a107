/* Whether builds come in whole and on time, and messages go out. */
#pragma once
#include "classifiers/health/channels.h"
#include "schema/read/call.h"

/* An array of Notifier. */
json_t *fl_list_notifiers(FlStore *store, FlNotifierChoice choice);

/* The missing_builds of an Overview. */
json_t *fl_list_missing_builds(FlStore *store);

/* For each project {name, builds, newest_build, missing_builds, failing_sources, failures,
 * causes: {state: count}}. */
json_t *fl_list_figures(FlStore *store);

/* The Sources of the call's project, or of all that the caller may read. */
json_t *fl_list_sources(const FlCall *call);
