/* Pieces of SQL that tell failures from notices: see schema/records/finding.h. */
#pragma once
#include "schema/records/finding.h"
#include "schema/records/spells.h"

G_STATIC_ASSERT(FL_FINDING_WARNING == 5 && FL_FINDING_SLOWDOWN == 7);
G_STATIC_ASSERT(FL_STATUS_NOT_RUN == 3 && FL_STATUS_UNFINISHED == 10);

/* The lane of a finding's or a signature's KIND. */
#define LANE_OF(kind) "iif(" kind " >= 5, " kind ", 0)"

/* Whether a row of the table `failure`, by its STATUS, is one. The others carry notices. */
#define HAS_FAILED(status) "+" status " BETWEEN 3 AND 9"

/* Whether cause c is a failure; and whether it is of the kind that fl_cause_kind_to_string() has
 * given for PARAMETER. An index serves both. */
#define IS_FAILURE "c.cause_kind = 'failure'"
#define IS_OF_KIND(parameter)                                                                      \
    "c.cause_kind BETWEEN iif(" parameter " = 'all', 'a', " parameter ") "                         \
    "AND iif(" parameter " = 'all', 'z', " parameter ")"

/* Whether the build of coverage k shows every warning that its STEP has. */
G_STATIC_ASSERT(FL_PART_CONFIGURE == 1);
#define COVERS(step) "iif(" step " = 1, k.configured, k.whole)"
