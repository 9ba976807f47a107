/* Which fingerprints a regrouping looks at. A project may have tens of thousands of warnings, and
 * only a person joins one to another. So those are left out unless they have changed or have had a
 * verdict, or their edition has just become the live one. */
#pragma once
#include "schema/conclusions/tasks.h"
#include "schema/records/spells.h"

G_STATIC_ASSERT(FL_TASK_ANNOUNCE == 6);

/* clang-format off */
#define OWN_PROJECT "(SELECT project FROM edition WHERE id = edition())"
#define FIRST_WARNING "'" FL_WARNING_PREFIX "'"
#define PAST_WARNINGS FIRST_WARNING " || char(0x10ffff)"
#define AT_STAKE                                                                                   \
    "(SELECT fingerprint FROM edition_signature INDEXED BY needy_signature "                       \
    "  WHERE edition = edition() AND need > 0 "                                                    \
    "UNION ALL SELECT fingerprint FROM verdict WHERE project = " OWN_PROJECT " "                   \
    "UNION ALL SELECT i.fingerprint FROM verdict v CROSS JOIN cause_id i "                         \
    "  ON i.id IN (v.given_to, json_extract(v.value, '$.into')) WHERE v.project = " OWN_PROJECT ")"

/* The ids of those among ROWS, which is a table and the start of its WHERE. */
#define REGROUPED(rows)                                                                            \
    "(SELECT id FROM " rows " fingerprint < " FIRST_WARNING " "                                    \
    "UNION ALL SELECT id FROM " rows " fingerprint >= iif(EXISTS (SELECT 1 FROM task "             \
    "  WHERE (build, kind) = (0, 6)), " FIRST_WARNING ", " PAST_WARNINGS ") "                      \
    "UNION ALL SELECT id FROM " rows " fingerprint IN " AT_STAKE ") "
#define REGROUPED_IDS REGROUPED("cause_id WHERE project = " OWN_PROJECT " AND")
/* clang-format on */
