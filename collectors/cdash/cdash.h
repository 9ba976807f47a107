/* Pulls builds from a CDash server, 2.6 to 5.3, as parts. */
#pragma once
#include "collectors/cdash/sink.h"
#include "collectors/cdash/source.h"

/* One round. A build is stored whole or not at all. One that cannot be read does not stop the
 * others, but the round then fails, with one message; a server that is down or refuses the token
 * ends it at once. TOTALS, which may be NULL, is filled in either way. */
gboolean fl_cdash_pull(const FlCdashSource *source, const FlCdashSink *sink,
                       FlCdashProgress *totals, GError **error);
