/* What builds say of a cause. */
#pragma once
#include "schema/read/call.h"

/* Where the tests of the cause ROW ran during its newest incident: [{site, name, host, failed}]. */
json_t *fl_list_places(const FlCall *call, const json_t *row);
