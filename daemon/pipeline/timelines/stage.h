/* The second stage: the commits of the builds that changed, the tracks of their configurations, and
 * which causes that gives a need. */
#pragma once
#include "daemon/pipeline/edition.h"

/* Adds the ids of those configurations to TOUCHED, a set. */
gboolean fl_stage_timelines(FlEdition *edition, GHashTable *touched, GError **error);
