/* What TriBITS's CSV files tell: the builds to expect, and the tests that have an issue. */
#pragma once
#include "schema/db/store.h"

/* Each adds or updates a row, and tells whether the project has such a build, or such a test in
 * such a build, yet. */
gboolean fl_store_expect_build(FlStore *store, gint64 project, const char *site, const char *build,
                               const char *group);
gboolean fl_store_track_test(FlStore *store, gint64 project, const char *site, const char *build,
                             const char *test, const char *url, const char *label);

/* For each tracked test that has failed, once: links the causes of its newest failure to its issue
 * and marks them known, unless they are already. Returns how many causes it linked. */
gint64 fl_store_apply_tracked_tests(FlStore *store, gint64 project);
