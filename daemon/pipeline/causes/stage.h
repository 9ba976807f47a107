/* The last stage: the causes whose signatures have a need. */
#pragma once
#include "daemon/pipeline/edition.h"

/* Sets *AGAIN if it has stopped because the results of some builds have to be read again first. */
gboolean fl_stage_causes(FlEdition *edition, gboolean *again, GError **error);
