/* How each cause in a build stands against the branch and against other pull requests. */
#pragma once
#include "schema/read/call.h"

/* For each cause in the call's build {cause: its id, standing, reason, failure_count}, new ones
 * first. */
json_t *fl_list_standings(const FlCall *call);

/* Gives standing and standing_reason to a Finding from a pull request's log that is not stored.
 * CONFIGURATION, a name, may be NULL. */
void fl_add_standing(const FlCall *call, json_t *finding, gboolean launcher,
                     const char *configuration);
