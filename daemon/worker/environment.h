/* What the operator's command is told of a trial: see docs/reference/trials.md. */
#pragma once
#include "schema/records/json.h"

/* Writes the trial's files into FOLDER, and gives an object of the variables to set. CHECKOUTS
 * maps a repository's name to its folder, and BUILD is the folder for the build tree. */
json_t *fl_environment_prepare(const json_t *order, const json_t *checkouts, const char *build,
                               const char *folder, GError **error);

/* This process's, with VARIABLES, which may be NULL, and without the daemon's token. */
GStrv fl_environment_dup(const json_t *variables);
