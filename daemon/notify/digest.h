/* One message a day, in place of one for each event. */
#pragma once
#include "daemon/notify/notifier.h"
#include "schema/db/store.h"

/* If NOTIFIER's time of day has come since its last digest, puts one in the outbox of all that it
 * has collected, if anything. If it no longer sends digests, what it had collected goes there
 * singly. PUBLIC_URL may be NULL. */
gboolean fl_post_digest_if_due(FlStore *store, const FlNotifier *notifier, const char *public_url,
                               GError **error);
