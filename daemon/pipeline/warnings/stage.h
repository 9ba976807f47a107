/* Brings the spells of a configuration's warnings up to date from the first build that changed. A
 * warning is an occurrence only in the build that begins a spell. */
#pragma once
#include "daemon/pipeline/warnings/steps.h"

/* Call it once the timeline is up to date. CHANGED is as for fl_tracks_update(). */
gboolean fl_warnings_update(FlEdition *edition, FlSteps *steps, gint64 configuration,
                            GHashTable *changed, GError **error);
