/* What commits changed, read from git once and then kept. Call these outside any transaction. */
#pragma once
#include "daemon/pipeline/repos.h"

/* Stores the patches of HASHES that are not stored yet. FALSE if REPO could not be read. */
gboolean fl_patches_fetch(FlRepos *repos, FlProjectRepo *repo, const char *const *hashes);

/* The same for the causes' culprits, whose files say whose the causes are. */
gboolean fl_patches_fetch_culprits(FlRepos *repos, GError **error);
