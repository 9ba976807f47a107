/* Which file of the project a finding points at. A log gives paths of the machine that ran it. */
#pragma once
#include "schema/records/finding.h"
#include "schema/records/json.h"

/* The source files that FINDING names, the likeliest first: that of its evidence, then those of the
 * project's own frames. They have forward slashes and no "..", and none is the system's. */
GStrv fl_finding_dup_files(const FlFinding *finding);

/* The one of NAMESAKES that LOGGED, one of those files, stands for. They are an array of
 * {repo, path}: the repositories' files of its base name. NULL if none fits, or several do. */
json_t *fl_files_find(const json_t *namesakes, const char *logged);
