/* The commits that a caller asks about: "what may these have broken?" */
#pragma once
#include "schema/read/call.h"

/* For the call's `commit` or `pull_request`: a Sought of web/openapi.yaml, with two more members
 * for fl_read_range_groups(). `hashes` are those of the commits, whole or begun, and `keys` those
 * of the ranges that hold one without listing it. JSON's null if the call asks about none. */
json_t *fl_dup_sought(const FlCall *call, GError **error);
