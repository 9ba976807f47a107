/* The outbox: for each notifier, the events that it has yet to deliver, oldest first. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"

typedef struct {
    gint64 id;
    gint64 event;
    gint64 project;
    char *cause;     /* may be NULL */
    gint64 attempts; /* that failed */
    gint64 due;
    gint64 refused_since; /* 0 unless the receiver works, and yet did not take it */
    json_t *settled;      /* an array of the recipients who need no further try */
    GStrv recipients;     /* empty unless its notifier writes to owners or authors */
} FlOutboxEntry;

/* Of FlOutboxEntry, oldest first. */
GPtrArray *fl_outbox_list(FlStore *store, const char *notifier);
/* {id, project, time, kind, cause, branch, data} */
json_t *fl_outbox_dup_event(FlStore *store, gint64 event);
/* Whether the receiver has taken a newer message than ENTRY. */
gboolean fl_outbox_is_overtaken(FlStore *store, const FlOutboxEntry *entry);

/* Adds EVENT unless it is no longer news. RECIPIENTS, an array, may be NULL. */
void fl_outbox_add(FlStore *store, const char *notifier, gint64 event, const json_t *recipients);

/* The rest record a try, within the caller's transaction. */

/* Some recipient got ENTRY. */
void fl_outbox_note_delivery(FlStore *store, const FlOutboxEntry *entry, gint64 time);
/* Some recipient never will. */
void fl_outbox_note_loss(FlStore *store, const FlOutboxEntry *entry, gint64 time,
                         const char *problem);
/* Stores ENTRY as it is now. With a NULL PROBLEM the last one stays. */
void fl_outbox_keep(FlStore *store, const FlOutboxEntry *entry, const char *problem);
void fl_outbox_remove(FlStore *store, const FlOutboxEntry *entry);
