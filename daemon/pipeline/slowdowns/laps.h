/* Works out a configuration's laps again, from the first that has changed. */
#pragma once
#include "daemon/pipeline/edition.h"

typedef struct {
    gint64 first;   /* the number of that lap */
    GArray *laps;   /* of FlLap: those from there on */
    GArray *rises;  /* of FlRise: all that were not retired before it, as they stand now */
    GArray *builds; /* of gint64: those of LAPS, and of the laps that they replace */
} FlReplay;

void fl_replay_clear(FlReplay *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FlReplay, fl_replay_clear)

/* CHANGED is the set of builds that have. It only reads. */
FlReplay fl_laps_replay(FlEdition *edition, gint64 configuration, GHashTable *changed);
