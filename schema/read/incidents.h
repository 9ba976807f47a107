/* Incidents, as the API gives them. */
#pragma once
#include "schema/read/call.h"

/* A cause's row and an event name this many suspects. */
#define FL_BRIEF_SUSPECTS 3

typedef struct {
    const char *cause;
    gint64 ordinal;
    const json_t *ruled_out; /* hashes that are left out of its suspects; may be NULL */
    gint64 suspects;         /* at most; 0 for all */
    gboolean commits;        /* whether its ranges list theirs */
} FlIncidentChoice;

/* An Incident, or NULL. */
json_t *fl_read_incident(FlStore *store, const FlIncidentChoice *choice);

/* A Range without its commits: the one at POSITION among those of an incident's onset. */
json_t *fl_read_range(FlStore *store, const char *cause, gint64 ordinal, gint64 position);
