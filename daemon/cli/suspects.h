/* The suspects for one log, straight from a repository. */
#pragma once
#include "classifiers/suspects/suspects.h"
#include "collectors/redact.h"

/* Ranks the commits of RANGE, "GOOD..BAD", in the repository at PATH. Returns an array, best
 * first, of {repo, commit, subject, author, score, reasons, clear, url, commits}; `url` may be
 * null. The candidates are the first-parent commits, so a merge stands for its branch, and its
 * `commits` are the best suspects inside it, in the same form. */
json_t *fl_suspects_of_range(const char *path, const char *range, FlRedactor *redactor,
                             const FlClues *clues, GError **error);
