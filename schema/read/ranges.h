/* The ranges of causes, and the commits in them. */
#pragma once
#include "schema/read/call.h"

/* The hashes of the commits, in any cause's range, that merged the pull request NUMBER. */
json_t *fl_read_request_commits(FlStore *store, gint64 project, const char *number);

FlAnswerFunc fl_read_ranges;
FlAnswerFunc fl_read_commits;
