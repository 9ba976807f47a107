/* How each notifier is doing. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/health.h"
#include "schema/records/json.h"

/* Sorted: all that were ever in use. */
GStrv fl_read_notifier_names(FlStore *store);

/* A Notifier as in web/openapi.yaml, but for its state, which RECORD is the grounds for. It tells
 * of the messages that were given up after LOST_AFTER. NULL if there is none of that name. */
json_t *fl_read_notifier(FlStore *store, const char *name, gint64 lost_after,
                         FlNotifierRecord *record);
