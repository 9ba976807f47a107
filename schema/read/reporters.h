/* The configurations of a project, and the builds that people expect of it. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/health.h"

/* Of FlReporter, by name and site. */
GArray *fl_read_reporters(FlStore *store);
