/* Builds, and the tests that they ran. */
#pragma once
#include "schema/read/call.h"

/* 0 if there is none. */
gint64 fl_read_build_id(FlStore *store, const char *project, const char *site, const char *name,
                        const char *stamp);

/* An Overview's vanished_tests. */
json_t *fl_read_vanished_tests(FlStore *store, gint64 project);
/* What the newest builds of the project's configurations lack. */
json_t *fl_read_gaps(FlStore *store, gint64 project);

/* For each cause in the call's build {cause: its id, standing, reason, failure_count}, new ones
 * first. */
json_t *fl_read_standings(const FlCall *call);
/* Gives standing and standing_reason to a Finding from a pull request's log that is not stored.
 * CONFIGURATION, a name, may be NULL. */
void fl_add_standing(const FlCall *call, json_t *finding, gboolean launcher,
                     const char *configuration);

FlAnswerFunc fl_read_builds;
FlAnswerFunc fl_read_build;
FlAnswerFunc fl_read_build_causes;
FlAnswerFunc fl_read_tests;
FlAnswerFunc fl_read_results;
