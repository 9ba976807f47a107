/* Projects as a whole. */
#pragma once
#include "schema/read/call.h"

/* What a path names. KIND is "project", "cause", "build", "failure" or "verdict". Returns
 * {project: its id, name, public, and id, or for a cause cause}, or NULL if there is none. */
json_t *fl_read_subject(FlStore *store, const char *kind, const char *key);

/* The id of the cause that the id CAUSE leads to; NULL if it leads to none in this edition. */
char *fl_read_todays_id(FlStore *store, const char *cause);

/* For each project {name, builds, newest_build, missing_builds, failing_sources, failures,
 * causes: {state: count}}. */
json_t *fl_read_figures(FlStore *store);

FlAnswerFunc fl_read_status;
FlAnswerFunc fl_read_projects;
FlAnswerFunc fl_read_overview; /* but for its vanished_tests */
FlAnswerFunc fl_read_configurations;
FlAnswerFunc fl_read_events;
FlAnswerFunc fl_read_sources;
