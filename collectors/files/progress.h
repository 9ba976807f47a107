/* The lines in which ctest shows its progress. */
#pragma once
#include "schema/records/result.h"

/* The test's number in "  Start 12: name", or -1. */
int fl_progress_parse_start(char *line);

/* The test's number in " 3/18 Test  #12: ", where a repeat has no count, or -1. Moves *LINE past
 * it. */
int fl_progress_parse_result(char **line);

/* Where the verdict begins in "name .......***Failed  0.01 sec", or NULL. */
char *fl_progress_find_verdict(char *text, gsize *name_size);

/* Cuts "  0.01 sec" off VERDICT. */
double fl_progress_take_seconds(GString *verdict);

/* VERDICT has lost its stars. */
FlStatus fl_progress_get_status(const char *verdict);

/* TRUE for "75% tests passed, 1 tests failed out of 4". */
gboolean fl_progress_is_total(char *line);
