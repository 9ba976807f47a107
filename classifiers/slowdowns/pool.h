/* Weighs together what the configurations of one branch say of one test. */
#pragma once
#include "schema/records/rise.h"

/* RISES (of FlPooledRise) are all the steps of a test, or all its approaches to a limit, in the
 * order of their configurations' names and then of their laps. Sets what each comes to. */
void fl_pool_rises(GArray *rises);

/* Whether fl_pool_rises() makes the same of both. */
gboolean fl_pool_is_alike(const FlRise *a, const FlRise *b);
