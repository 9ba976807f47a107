/* What the data lacks, and the line that mends it. */
#pragma once
#include "schema/read/call.h"

/* Of the newest builds of the project's configurations. */
json_t *fl_read_gaps(FlStore *store);
