/* For how long the builds have shown a fixed cause to be gone. */
#pragma once
#include "schema/db/store.h"

/* Starts of builds; 0 if there is none. */
typedef struct {
    gint64 since; /* when the last place that showed it was first without it */
    gint64 until; /* each of its tests has run without it at this time or later */
} FlRecovery;

/* Of its incident on BRANCH that began at ONSET. */
FlRecovery fl_read_recovery(FlStore *store, const char *cause, const char *branch, gint64 onset);
