/* The events that wait for a notifier's next digest. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"

/* When NOTIFIER last made one, or had nothing to put in it; 0 if never. */
gint64 fl_collected_get_time(FlStore *store, const char *notifier);
/* Of gint64, oldest first. */
GArray *fl_collected_list(FlStore *store, const char *notifier);

/* The rest are within the caller's transaction. */

void fl_collected_set_time(FlStore *store, const char *notifier, gint64 time);
/* Adds EVENT unless it is no longer news. */
void fl_collected_add(FlStore *store, const char *notifier, gint64 event);
void fl_collected_clear(FlStore *store, const char *notifier);
/* Puts a digest with DATA in the outbox, as an event of PROJECT that no other notifier sees. */
void fl_collected_post(FlStore *store, const char *notifier, const char *project,
                       const json_t *data, gint64 time);
