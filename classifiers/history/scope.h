/* Where a cause shows and where it does not, and how a timeout came about. */
#pragma once
#include "schema/records/json.h"

/* Somewhere that the cause's tests ran. One place may be listed many times. */
typedef struct {
    const char *site; /* of the configuration; may be empty */
    const char *name; /* of the configuration */
    const char *host; /* the machine that ran the build, or NULL */
    gboolean failed;  /* it showed the cause; otherwise its tests passed */
} FlPlace;

/* PLACES are the runs during the incident. A configuration or host fails if any of its places does.
 * Returns {text, words: [what all failing places share], failing, passing: numbers of
 * configurations}, with a text such as "only cuda + debug; 0 of 14 others", "only on node n166;
 * 0 of 5 others" or "all 12 configurations". NULL if no short phrase tells the two sides apart. */
json_t *fl_scope_describe(const FlPlace *places, guint count);

/* SECONDS are the run times of a test's last passes (20 are plenty), oldest first, and CUT_OFF is
 * how long it ran when it timed out. Returns {trend: "crept"|"near"|"jumped", text, usual, last,
 * limit}: it grew until it met the limit, was always close to it, or used to take far less.
 * NULL if there is no pass or no CUT_OFF. */
json_t *fl_scope_describe_timeout(const double *seconds, guint count, double cut_off);
