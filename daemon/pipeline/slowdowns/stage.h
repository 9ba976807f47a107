/* The stage that follows run times, and makes notices of the tests that have got slower. */
#pragma once
#include "daemon/pipeline/edition.h"

/* It looks at the builds that wait for their timelines, and adds to those. */
gboolean fl_stage_slowdowns(FlEdition *edition, GError **error);
