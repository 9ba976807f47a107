/* Stores what a replay made of a configuration's rises, and pools them with the others'. */
#pragma once
#include "daemon/pipeline/slowdowns/laps.h"

/* What a change of rises does to a build. */
typedef enum {
    FL_EFFECT_FINDINGS = 1, /* it may have other findings */
    FL_EFFECT_HISTORY = 2,  /* and even with the same, it stands for another onset or fix */
} FlEffect;

/* Call it once REPLAY's laps are stored. Adds to BUILDS, which gives each one's FlEffect. */
void fl_rises_update(FlStore *store, gint64 configuration, FlReplay *replay, GHashTable *builds);
