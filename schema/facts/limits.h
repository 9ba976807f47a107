/* The time limits that a build's output stated. */
#pragma once
#include "schema/db/store.h"

/* Of FlTime, in no order. */
GArray *fl_store_list_stated_limits(FlStore *store, gint64 project, gint64 build);
