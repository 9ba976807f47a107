/* Causes, as the API gives them. */
#pragma once
#include "schema/read/call.h"

/* A CauseRow, or NULL. */
json_t *fl_read_cause_row(FlStore *store, const char *cause);
/* A Cause, but for its context, scope and commands; or NULL. */
json_t *fl_read_cause(const FlCall *call);
/* The id of the cause that a fingerprint belongs to, or NULL. */
char *fl_read_cause_of_fingerprint(FlStore *store, const char *fingerprint);

/* Whether a mute is in force: not undone, not past its date, and the cause has not spread. */
gboolean fl_read_is_muted(FlStore *store, const char *cause);

/* The members of an Overview that are about causes. */
json_t *fl_read_cause_counts(FlStore *store, gint64 project);

/* The hashes in a CauseRow that people have ruled out. */
const json_t *fl_row_get_ruled_out(const json_t *row);

/* An Event's data, for the cause as it stands. */
json_t *fl_read_event_data(FlStore *store, const char *cause);

FlAnswerFunc fl_read_causes;
FlAnswerFunc fl_read_fingerprints;
