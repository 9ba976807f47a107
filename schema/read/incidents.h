/* Incidents, as the API gives them. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/triage.h"

/* An Incident but for its shortlist, or NULL. With COMMITS its ranges list theirs. */
json_t *fl_read_incident(FlStore *store, const char *cause, gint64 ordinal, gboolean commits);

/* An incident's suspects, as they were ranked. */
FlShortlist *fl_read_shortlist(FlStore *store, const char *cause, gint64 ordinal);
/* Gives OBJECT the members clear_suspect and suspects, with at most LIMIT of them. */
void fl_add_shortlist(json_t *object, const FlShortlist *shortlist, guint limit);

/* A Range without its commits: the one at POSITION among those of an incident's onset. */
json_t *fl_read_range(FlStore *store, const char *cause, gint64 ordinal, gint64 position);
