/* The configurations of one branch, which are handed run times as the pipeline hands them over. */
#pragma once
#include "classifiers/slowdowns/rises.h"

typedef struct Site Site;

Site *site_new(guint configurations);
void site_free(Site *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_free)

/* LAP needs only its start, line and settings. */
void site_add(Site *self, guint configuration, FlLap lap, const FlLapTimes *times);

/* Of FlPooledRise: those that are believed, test by test. */
GArray *site_list_believed(const Site *self, gboolean near_limit);
