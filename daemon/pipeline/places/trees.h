/* Keeps what owners are found by up to date with each repository's HEAD. */
#pragma once
#include "daemon/pipeline/edition.h"

/* A repository that cannot be read keeps what it had. Call it outside any transaction. */
gboolean fl_look_at_trees(FlEdition *edition, GError **error);

/* Whether the base repository's HEAD was last seen elsewhere than at that look. It asks no git. */
gboolean fl_has_head_moved(FlEdition *edition);
