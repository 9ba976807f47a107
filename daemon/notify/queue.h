/* One notifier's waiting messages: which to try now, and what a failure means for each. */
#pragma once
#include "daemon/notify/notifier.h"
#include "schema/db/store.h"

/* Everything in it is lent. */
typedef struct {
    const FlNotifier *notifier;
    FlStore *store;
    const char *public_url; /* without a final slash; may be NULL */
    GCancellable *cancellable;
} FlQueue;

/* Queues new events, then tries each message that is due, or with EAGER each message. The caller
 * holds the notifier's lock. ERROR has a line for each message that was given up, and one for those
 * that were put off. */
gboolean fl_queue_send(const FlQueue *self, gboolean eager, GError **error);
