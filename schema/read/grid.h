/* What is needed to tell where and when a cause showed. */
#pragma once
#include "schema/read/call.h"

/* Of gint64, the build step first: the few tests that showed the cause most, in CONFIGURATION or
 * with 0 anywhere. A cause may have thousands, so a build that does not show it is judged by these.
 */
GArray *fl_read_witnesses(FlStore *store, const char *cause, gint64 configuration);

typedef struct {
    gint64 build;
    gint64 configuration;
    gint64 start;
    guint failures;
} FlShowingBuild;

/* Of FlShowingBuild, newest first: the branch's that show the cause, once for each signature. */
GArray *fl_read_showing_builds(FlStore *store, const char *cause, gint64 from, gint64 until);

/* The same, without failures: the LIMIT newest on the branch, of CONFIGURATION or with 0 of any. */
GArray *fl_read_branch_builds(FlStore *store, gint64 configuration, gint64 from, gint64 until,
                              gint64 limit);

/* A page of {configuration, site, name}: those that have shown the call's cause. */
json_t *fl_read_shown_configurations(const FlCall *call);

/* {site, name} of the build's configuration, and its {host}. */
json_t *fl_read_place(FlStore *store, gint64 build);
