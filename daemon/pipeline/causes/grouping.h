/* Puts every signature into its cause, and lets issued ids and verdicts follow. */
#pragma once
#include "daemon/pipeline/edition.h"

gboolean fl_regroup(FlEdition *edition, GError **error);
