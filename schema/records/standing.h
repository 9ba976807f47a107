/* What a cause's standing in a build is judged by. */
#pragma once
#include "schema/records/incident.h"

/* An incident in time. */
typedef struct {
    gint64 ordinal;
    FlState state;
    gint64 onset;
    gint64 last_seen;
    gint64 ended; /* 0 if it has not */
} FlSpan;

/* The last build with results, by some time, of one of the branch's configurations. */
typedef struct {
    gint64 id;
    gint64 start;
    gboolean shown;    /* it, or a later one within the time asked about, shows the cause */
    gboolean compiled; /* it had no build error, and some test passed */
} FlLastBuild;
