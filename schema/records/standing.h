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
    gboolean shown; /* it, or a later one within the time asked about, shows the cause */
    guint build_errors;
    guint passed;
} FlLastBuild;

/* Where a request's code stands in a repository that moved between a cause's onset and its fix. */
typedef struct {
    gboolean known;    /* its revision there is stored, and its history was walked to the end */
    gboolean has_bad;  /* that holds the first bad revision */
    gboolean has_good; /* and the first good one after it */
} FlLineage;
