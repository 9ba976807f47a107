/* The first stage: each build's findings, settings and counts, from its parts alone. */
#pragma once
#include "daemon/pipeline/edition.h"

gboolean fl_stage_builds(FlEdition *edition, GError **error);
