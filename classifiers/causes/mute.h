/* When a mute ends, and why. */
#pragma once
#include "schema/records/triage.h"

typedef enum {
    FL_MUTE_HOLDS,
    FL_MUTE_FIXED,
    FL_MUTE_RETURNED, /* it was muted when it had been fixed, or is back on one of its branches */
    FL_MUTE_SPREAD,
    FL_MUTE_EXPIRED,
} FlMuteReason;

typedef struct {
    FlMuteReason reason;
    gint64 time; /* its date, or the start of the build that ended it */
} FlMuteEnd;

/* The first thing that ended MUTE. NOW is the time of day. */
FlMuteEnd fl_mute_find_end(const FlCauseVerdict *mute, gint64 now);

/* "fixed", "returned", "spread" or "expired". */
const char *fl_mute_reason_to_string(FlMuteReason reason);
/* The same as a clause, such as "it spread to the test Mesh_Halo". */
char *fl_mute_dup_explanation(const FlCauseVerdict *mute, FlMuteReason reason);
