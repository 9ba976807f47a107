/* The ranges of causes, and the commits in them. */
#pragma once
#include "schema/read/call.h"

/* The hashes of the commits, in any cause's range, that merged the pull request NUMBER. */
json_t *fl_read_request_commits(FlStore *store, gint64 project, const char *number);

/* [{repo, commit}]: up to two commits whose hashes begin with PREFIX, from the cause's ranges and
 * the project's repositories. REPO may be NULL. */
json_t *fl_read_matching_commits(FlStore *store, const char *cause, const char *repo,
                                 const char *prefix);

/* {repo, commit, subject, author}; the last two are null if the commit is not stored. */
json_t *fl_read_commit(FlStore *store, const char *repo, const char *hash);

/* [{repo, repo_id, commit}]: likewise, from the repositories alone. */
json_t *fl_read_stored_commits(FlStore *store, const char *repo, const char *prefix);

/* [{hash, tip, configurations}]: what those that still report built last, and their branch's tip.
 */
json_t *fl_read_newest_revisions(FlStore *store, const char *repo);

gboolean fl_read_range_holds(FlStore *store, const char *cause, gint64 ordinal, const char *hash);

FlAnswerFunc fl_read_commits; /* but for their verdicts */
