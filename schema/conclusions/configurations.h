/* Configurations, and the timeline of builds that each one's tracks are in step with. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/build.h"
#include "schema/records/timeline.h"

/* Of FlRhythm: every configuration, by site and name. */
GArray *fl_store_list_rhythms(FlStore *store);
/* All 0 but its id, if it has no build. */
FlRhythm fl_store_get_rhythm(FlStore *store, gint64 configuration);
void fl_store_set_rhythm(FlStore *store, const FlRhythm *rhythm);

/* Of gint64: the build's configuration, and any other whose timeline still has it. */
GArray *fl_store_list_build_configurations(FlStore *store, gint64 build);

/* Of gint64: the builds of the timeline. */
GArray *fl_store_list_timeline(FlStore *store, gint64 configuration);
/* Writes BUILDS (of FlBuildEntry) from position FROM on. */
void fl_store_set_timeline(FlStore *store, gint64 configuration, const GArray *builds, guint from);

FlConfiguration *fl_store_dup_configuration(FlStore *store, gint64 configuration);

/* As it is stored. */
char *fl_store_dup_configuration_branch(FlStore *store, gint64 configuration);
