/* The outbox: for each notifier, the events that it has yet to deliver, oldest first. */
#pragma once
#include "schema/records/json.h"
#include "schema/store.h"

/* A notifier that is new to the database starts after the newest event. */
void fl_outbox_enrol(FlStore *store, const char *notifier);

/* Queues each event that NOTIFIER has not seen and WANTS, unless it is quiet or its cause is muted.
 * An event is {id, project, time, kind, cause, data}. */
typedef gboolean (*FlEventFilter)(const json_t *event, gconstpointer data);
gboolean fl_outbox_route(FlStore *store, const char *notifier, FlEventFilter wants,
                         gconstpointer data, GError **error);

typedef struct {
    gint64 id;
    gint64 attempts; /* that failed */
    gint64 due;
    json_t *event;
} FlOutboxEntry;

void fl_outbox_entry_free(FlOutboxEntry *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlOutboxEntry, fl_outbox_entry_free)

/* NULL if nothing is waiting. */
FlOutboxEntry *fl_outbox_dup_oldest(FlStore *store, const char *notifier);
gboolean fl_outbox_remove(FlStore *store, gint64 id, GError **error);
gboolean fl_outbox_postpone(FlStore *store, gint64 id, gint64 due, const char *problem,
                            GError **error);

/* [{name, waiting, last_error}], for the notifiers that have messages waiting. */
json_t *fl_outbox_dup_status(FlStore *store);
