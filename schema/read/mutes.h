/* How a cause stands when it is muted, and what it does afterwards. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"
#include "schema/records/triage.h"

/* What a mute's value keeps: {last_seen, test_count, configuration_count, last_failure}. */
json_t *fl_read_mute_start(FlStore *store, const char *cause);

/* Sets the course of MUTE. LAST_FAILURE is the last to have been read when it was given. */
void fl_add_mute_course(FlStore *store, const char *cause, gint64 last_failure,
                        FlCauseVerdict *mute);
