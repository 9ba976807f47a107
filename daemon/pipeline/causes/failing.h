/* How many failures a cause has now. */
#pragma once
#include "daemon/pipeline/cache.h"

/* Those that show one of MEMBERS (of gint64, signatures) in the last build of each of
 * CONFIGURATIONS (of FlRhythm) that still reports. */
guint fl_failing_count(FlCache *cache, const GArray *configurations, const GArray *members);
