/* What an event says of its cause. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/cause.h"
#include "schema/records/json.h"

/* An Event's data, for the cause as it stands. */
json_t *fl_dup_event_data(FlStore *store, const char *cause, FlAudience audience);
/* The same about the incident with that ordinal, whichever leads. */
json_t *fl_dup_incident_event_data(FlStore *store, const char *cause, FlAudience audience,
                                   gint64 ordinal);

/* Takes out of EVENT the suspects that people have ruled out since it was made. */
void fl_strike_event_suspects(FlStore *store, json_t *event);
/* Gives EVENT the owner that its cause has now. */
void fl_update_event_owner(FlStore *store, json_t *event);
