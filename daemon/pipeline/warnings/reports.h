/* Reports in tests that passed. A digest tells whether its logs may hold one, so few are read. */
#pragma once
#include "classifiers/builds/results.h"
#include "daemon/pipeline/edition.h"
#include "schema/conclusions/tasks.h"

/* Makes notices of those in RESULTS, which are of the task's build. No transaction may be open. */
gboolean fl_reports_take(FlEdition *edition, const FlTask *task, const FlResults *results,
                         GError **error);

/* Whether all that the pass WINNER printed was read, so that it had no other reports than those
 * which were found. */
gboolean fl_reports_are_known(const FlEdition *edition, const FlResults *results,
                              const FlWinner *winner);
