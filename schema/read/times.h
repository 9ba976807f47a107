/* What the plots of run times are drawn from. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/rise.h"

/* [{configuration, site, name, branch, laps}]: those that the call asks for and that have laps.
 * Those in which TEST shows the call's cause come first, and then those in which it shows any. */
json_t *fl_read_timed_configurations(const FlCall *call, gint64 test);

/* A step that is part of a cause. */
typedef struct {
    FlRise rise;
    const char *cause;
    gint64 first_build;
    gint64 back_build; /* 0 while it lasts */
} FlShownStep;

/* Of FlShownStep, oldest first. STRINGS holds their causes. */
GArray *fl_read_steps(FlStore *store, gint64 configuration, gint64 test, GStringChunk *strings);
