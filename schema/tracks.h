/* A configuration's timeline of builds, its tracks, and whether it still reports. */
#pragma once
#include "schema/records/json.h"
#include "schema/records/track.h"
#include "schema/store.h"

/* The start of the project's newest build, which ages are measured against. A build from the
 * future, by a wrong clock, does not count unless there is no other. */
gint64 fl_store_get_newest_start(FlStore *store, gint64 project);
/* Whether the builds that wait for their timelines are the project's first, and span more than
 * SPAN. */
gboolean fl_store_is_first_backfill(FlStore *store, gint64 project, gint64 span);

/* Of gint64: the build's configuration, and the one it was in before new name rules. */
GArray *fl_store_list_build_configurations(FlStore *store, gint64 build);
/* Of gint64: every configuration with a timeline. */
GArray *fl_store_list_configurations(FlStore *store, gint64 project);

/* Of gint64, in order: the builds that the timeline has, and those that it should have. */
GArray *fl_store_list_timeline(FlStore *store, gint64 configuration);
GArray *fl_store_list_branch_builds(FlStore *store, gint64 configuration);
/* Writes BUILDS from position FROM on, and with them the configuration's last build and interval.
 */
void fl_store_set_timeline(FlStore *store, gint64 configuration, GArray *builds, guint from);
/* The newest with results, else the newest; 0 if there is none. */
gint64 fl_store_get_last_build(FlStore *store, gint64 configuration);

FlConfiguration *fl_store_dup_configuration(FlStore *store, gint64 configuration);

/* Of FlTrack: one for each test that has shown a cause in the configuration, empty if it is new. */
GPtrArray *fl_store_list_tracks(FlStore *store, gint64 configuration);
void fl_store_set_tracks(FlStore *store, gint64 configuration, GPtrArray *tracks);

/* Of gint64: the configurations that show any of SIGNATURES (of gint64). */
GArray *fl_store_list_shown_configurations(FlStore *store, GArray *signatures);
/* Walks the tracks of the pairs there that do. TEST is the test's name, NULL for the build step. */
typedef void (*FlTrackFunc)(const char *test, const FlTrack *track, gpointer data);
void fl_store_foreach_track(FlStore *store, GArray *signatures, gint64 configuration,
                            FlTrackFunc func, gpointer data);

/* A test's id to the sorted signatures (a GArray of guint32) that it shows by its own evidence.
 * Launcher faults are left out. */
GHashTable *fl_store_dup_shown_signatures(FlStore *store, gint64 build);

/* Whether the build has a build step, and no error in it. */
gboolean fl_store_has_compiled(FlStore *store, gint64 build);
/* Of gint64: for each build of the timeline, the FlOutcome of the step and the subproject that
 * showed SIGNATURE in BUILD. An error there is FL_OUTCOME_OTHER. The newest build passes only once
 * it has sent as many parts of that step as BUILD did. */
GArray *fl_store_list_step_outcomes(FlStore *store, gint64 configuration, gint64 build,
                                    gint64 signature);
gint64 fl_store_count_test_parts(FlStore *store, gint64 build);
/* What to make of the build's having no result for TEST. */
FlOutcome fl_store_judge_absence(FlStore *store, gint64 build, gint64 test);

/* The build's start if it has a part that is news, else 0. It must have started after time AFTER;
 * or up to two weeks before, if it is the newest of its configuration, which may be a slow one. */
gint64 fl_store_get_news_start(FlStore *store, gint64 build, gint64 after);
/* Unless yet another part of it is waiting. */
void fl_store_forget_news(FlStore *store, gint64 build);

/* Brings `missing` and `stale` up to date with NEWEST. Returns, for each configuration where one
 * of them changed, {id, site, name, last_start, went_missing}. */
json_t *fl_store_check_configurations(FlStore *store, gint64 project, gint64 newest);
