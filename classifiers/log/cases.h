/* The cases that a log lists, and how each ended. */
#pragma once
#include <glib.h>

/* The list of schema/records/digest.h, or NULL if LOG names no case. */
char *fl_cases_dup_list(GBytes *log);

typedef enum {
    FL_CASE_UNKNOWN, /* the log is cut, or does not list cases */
    FL_CASE_PASSED,
    FL_CASE_FAILED,
    FL_CASE_OFF, /* skipped, disabled, or missing from a complete run */
} FlCaseStatus;

/* What LIST, which may be NULL, says of a finding's test_case. */
FlCaseStatus fl_cases_get_status(const char *list, const char *name);
