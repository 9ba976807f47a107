/* Causes, as the API gives them. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/cause.h"

/* A CauseRow but for its incident and what its triage decides, or NULL. Its trend ends at AS_OF. */
json_t *fl_read_cause_row(FlStore *store, const char *cause, const char *branch, gint64 as_of);
/* Adds what a Cause has besides, but for its incidents, context, scope and commands. */
void fl_add_cause_details(FlStore *store, json_t *row);

/* The id of the cause that the id CAUSE leads to; NULL if it leads to none in this edition. */
char *fl_read_todays_id(FlStore *store, const char *cause);
/* The id of the cause that a fingerprint belongs to, or NULL. */
char *fl_read_cause_of_fingerprint(FlStore *store, const char *fingerprint);
/* Likewise, of the newest fingerprint with GIST that TEST has shown on a branch. */
char *fl_read_cause_of_gist(FlStore *store, const char *gist, const char *test);

/* How many causes are fixed, and have been since some time after AFTER. */
gint64 fl_read_fixed_count(FlStore *store, const char *branch, gint64 after);
/* Likewise, the causes of KIND that are active. */
gint64 fl_read_active_count(FlStore *store, FlCauseKind kind, const char *branch);

/* The ordinal of the incident that AUDIENCE hears of. */
gint64 fl_read_event_incident(FlStore *store, const char *cause, FlAudience audience);
/* An Event's data but for its incident and its culprit, for the cause as it stands. */
json_t *fl_read_event_data(FlStore *store, const char *cause, FlAudience audience);

FlAnswerFunc fl_read_fingerprints;
