/* The files of one commit. HASH is a full one. */
#pragma once
#include "collectors/git/repo.h"
#include "schema/records/json.h"

/* The paths of them all. */
GPtrArray *fl_repo_list_files(const FlRepo *self, const char *hash, GError **error);

/* An array of {place, blob, text}: each CODEOWNERS that is where some forge looks for one. The text
 * is null if it is too large, or a partial clone lacks it. */
json_t *fl_repo_read_codeowners(const FlRepo *self, const char *hash, GError **error);
