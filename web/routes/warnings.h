/* The warnings of builds, as they were stored. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/warnings.h"
#include "web/routes/results.h"

/* Of FlWarningPlace: those of the build's configure and build steps that count. *FLAGS, unless it
 * is NULL, gets theirs. NULL if no step's warnings are known. */
GArray *fl_list_warning_places(FlStore *store, gint64 build, guint *flags);

/* A Build's `warnings`, and a Cause's `places`; each may be NULL. */
json_t *fl_describe_build_warnings(FlStore *store, gint64 build);
json_t *fl_describe_warning_places(FlStore *store, const char *cause);

/* Whether all the output of PASS, which is one of RESULTS, was read for reports. */
gboolean fl_pass_is_whole(FlStore *store, const FlResults *results, const FlWinner *pass);
