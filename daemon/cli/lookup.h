/* A cause's id, as people type it. */
#pragma once
#include "daemon/client/backend.h"

/* The cause, as the API gives it, whose id is TYPED or alone starts with it, in any letter case. */
json_t *fl_lookup_cause(FlBackend *backend, const char *typed, GError **error);
