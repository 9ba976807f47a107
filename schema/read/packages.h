/* The packages of causes: the subprojects of build errors, and the packages and labels of tests. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"

/* An array of the cause's, sorted. */
json_t *fl_read_cause_packages(FlStore *store, const char *cause);
/* The same for the project. */
json_t *fl_read_project_packages(FlStore *store);
