/* Fetches the logs of a build's tests, and moves all its tests into its test part. */
#pragma once
#include "collectors/cdash/protocol.h"
#include "collectors/cdash/sink.h"

/* Whether the sink wants the log of one of BUILD's passing tests. */
gboolean fl_cdash_wants_passing_logs(const FlCdashBuild *build, const FlCdashSink *sink);

/* The log of a failure is required. That of a pass is only for comparison, so it may be lacking. */
gboolean fl_cdash_pull_logs(FlCdashServer *server, const FlCdashProtocol *protocol,
                            FlCdashBuild *build, const FlCdashSink *sink, GError **error);
