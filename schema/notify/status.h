/* How each notifier is doing. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"

typedef enum {
    FL_NOTIFIERS_IN_USE,
    FL_NOTIFIERS_BEHIND, /* in use, with messages waiting or given up */
    FL_NOTIFIERS_ALL,    /* in use, or lately removed with such messages */
} FlNotifierChoice;

/* An array of Notifier, as in web/openapi.yaml. */
json_t *fl_read_notifiers(FlStore *store, FlNotifierChoice choice);
