/* The builds that a gate judges: BuildRows of web/openapi.yaml, all classified. */
#pragma once
#include "daemon/client/screen.h"

/* Stores the files at PATHS as a pull request's, apart from every other build, and returns their
 * builds. SOURCE says what the files do not. Fails if any file cannot be read. SECONDS is how long
 * a daemon may take to classify them. What goes into a database passes SCREEN first. */
json_t *fl_gated_store(FlBackend *backend, FlScreen *screen, const FlSource *source,
                       char *const *paths, int seconds, GError **error);

/* The stored builds with these IDS, an array. */
json_t *fl_gated_get(FlBackend *backend, const json_t *ids, GError **error);

/* The stored builds of a pull request that are not voided. REVISION, a hash or its start, may be
 * NULL. */
json_t *fl_gated_list(FlBackend *backend, const char *request, const char *revision,
                      GError **error);

/* Those of BUILDS that no later one has replaced, newest first. */
json_t *fl_gated_dup_latest(const json_t *builds);

/* The commit that BUILD tested in the base repository, or NULL. */
const char *fl_gated_get_revision(const json_t *build);
/* Whether that is REVISION. Either may be shortened. */
gboolean fl_gated_is_of_revision(const json_t *build, const char *revision);
