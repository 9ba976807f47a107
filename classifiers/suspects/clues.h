/* What is known of the failure whose culprit is sought. */
#pragma once
#include "schema/records/finding.h"

/* Each member may be NULL. */
typedef struct {
    GPtrArray *findings;      /* of FlFinding, the main one first */
    const char *log;          /* readable text */
    const char *const *tests; /* the names of the tests that show it */
} FlClues;
