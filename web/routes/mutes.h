/* How mutes ended, as the API gives it. */
#pragma once
#include "classifiers/causes/mute.h"
#include "schema/db/store.h"
#include "schema/records/json.h"

/* A MuteEnd; NULL if MUTE is, or still holds. */
json_t *fl_describe_mute_end(const FlCauseVerdict *mute);

/* Sets `ended` in each of VERDICTS (of Verdict) that is a mute. */
void fl_add_mute_ends(FlStore *store, json_t *verdicts);
