/* The causes that people merged into a cause, which are its parts. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/incident.h"

/* Of gint64: the `merged` of its signatures, each once. That of its own, which is 0, is first. */
GArray *fl_store_list_merged_parts(FlStore *store, const char *cause);
/* Of gint64: the signatures of one of them. */
GArray *fl_store_list_part_members(FlStore *store, const char *cause, gint64 part);

/* Sets the three counts of INCIDENT to those of all the cause's failures in its time and branch. */
void fl_store_recount_incident(FlStore *store, const char *cause, FlIncident *incident);
