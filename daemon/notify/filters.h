/* What a notifier's filters make of an event, which is as in schema/notify/outbox.h. */
#pragma once
#include "daemon/notify/notifier.h"

/* Whether its `branches` name this one, which may be NULL. */
gboolean fl_notifier_follows(const FlNotifier *self, const char *branch);

/* By its other keys. */
gboolean fl_notifier_wants(const FlNotifier *self, const json_t *event);

/* An array of the addresses that EVENT goes to; of "" alone, unless the notifier is personal.
 * AUTHOR is the address of the proven culprit's, or NULL. */
json_t *fl_notifier_list_recipients(const FlNotifier *self, const json_t *event,
                                    const char *author);
