/* Which builds to pull from a CDash server, and how. */
#pragma once
#include "collectors/http.h"

/* Zero and NULL mean the default. */
typedef struct {
    const char *url; /* as a browser shows it; its filters are kept */
    FlHttpOptions http;
    /* Seconds since 1970: every day from then until tomorrow. By default the days that URL names
     * (`date`, or `begin` and `end`), else the last week. */
    gint64 since;
    const char *const *groups; /* globs, in any letter case, ending in NULL; default all */
    const char *const *builds; /* globs for the build name, likewise */
    guint parallel;            /* requests at a time; default 4 */
    gboolean dry_run;          /* ask only for the lists of builds, and store nothing */
} FlCdashSource;
