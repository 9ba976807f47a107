/* The last stage: the causes whose signatures have a need. */
#pragma once
#include "daemon/pipeline/edition.h"

gboolean fl_stage_causes(FlEdition *edition, GError **error);
