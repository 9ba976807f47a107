/* What the scorecard is made from. BRANCH is as it is stored, or NULL for all that are followed. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"
#include "schema/records/stint.h"

/* The start of the oldest build; 0 if there is none. */
gint64 fl_read_first_start(FlStore *store, const char *branch);

/* The ids of the failures' causes that were open at SINCE or later, or whose tests are off. */
GStrv fl_read_scored_causes(FlStore *store, const char *branch, gint64 since);

/* Of FlStint: one for each of its incidents. */
GArray *fl_read_stints(FlStore *store, const char *cause, const char *branch);

/* {since, test_count, tests: the first names} of those that were turned off while they showed the
 * cause, and still are; NULL if there are none. `since` is null until the incident has ended. */
json_t *fl_read_disabled_tests(FlStore *store, const char *cause, const char *branch);

/* A table from the id of each pull request's build from SINCE on to the request's number, which is
 * "" if it is not known. */
GHashTable *fl_read_request_builds(FlStore *store, const char *branch, gint64 since);

/* Of gint64: the builds off the branch that the cause failed from SINCE on, perhaps with repeats. A
 * failure that passed on a later try fails none. */
GArray *fl_read_failed_builds(FlStore *store, const char *cause, gint64 since);
