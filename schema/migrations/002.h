/* The part of migration 2 that SQL cannot do. */
#pragma once
#include "schema/db/store.h"

/* Turns format 1's tables passing_log and case_run into texts and digests, and drops them. */
void fl_migrate_passing_logs(FlStore *store);
