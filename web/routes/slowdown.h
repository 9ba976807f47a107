/* What a slowdown adds up to, as the API gives it. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"

/* A Slowdown; NULL if CAUSE is none. */
json_t *fl_describe_slowdown(FlStore *store, const char *cause);
