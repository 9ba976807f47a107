/* Commits, their patches, and the revisions that builds were made from. */
#pragma once
#include "schema/records/json.h"
#include "schema/records/timeline.h"
#include "schema/store.h"

gboolean fl_store_has_commit(FlStore *store, gint64 repo, const char *hash);
/* Add a commit's parents before it. Returns whether the commit is new, or has lost its cut. */
gboolean fl_store_add_commit(FlStore *store, gint64 repo, const FlCommit *commit);

/* Hashes: of the commits added last, and of those where a shallow clone cut the history. */
GStrv fl_store_dup_recent_commits(FlStore *store, gint64 repo);
GStrv fl_store_dup_shallow_commits(FlStore *store, gint64 repo);

/* Walks the commits added after the one whose row is *AFTER, and moves that on. They have only a
 * hash, parents, a time and their shallowness. */
void fl_store_foreach_commit(FlStore *store, gint64 repo, gint64 *after,
                             void (*func)(const FlCommit *commit, gpointer data), gpointer data);

/* {subject, author}, or NULL. */
json_t *fl_store_dup_commit(FlStore *store, gint64 repo, const char *hash);

gboolean fl_store_has_patch(FlStore *store, gint64 repo, const char *hash);
FlPatch *fl_store_dup_patch(FlStore *store, gint64 repo, const char *hash);
void fl_store_add_patch(FlStore *store, gint64 repo, const FlPatch *patch);

/* Of FlRevision: what the build reported. */
GPtrArray *fl_store_list_reported_revisions(FlStore *store, gint64 build);
/* REVISIONS is of FlBuildRevision, AWAITED of the reported hashes that no repository holds. */
void fl_store_set_revisions(FlStore *store, gint64 build, GPtrArray *revisions, GPtrArray *awaited);

GStrv fl_store_dup_awaited_revisions(FlStore *store, gint64 project);
/* Queues the timelines of the builds that wait for HASH. */
void fl_store_queue_awaiting_builds(FlStore *store, gint64 project, const char *hash);
/* The newest build, of any project, that waits for a revision; 0 if none does. */
gint64 fl_store_find_awaiting_build(FlStore *store);
