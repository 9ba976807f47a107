/* What the parts of each build add up to. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/build.h"
#include "schema/records/history.h"

/* Shows a build that has just got its first part, in every edition of its project, as not yet
 * classified. Until then it has that part's configuration, start and group. */
void fl_store_show_build(FlStore *store, gint64 build, gint64 configuration, gint64 start,
                         const char *group);

/* What is known of a build beside its parts. Owns everything. */
typedef struct {
    char *site;
    char *name;
    char *stamp;
    gboolean voided;
    /* If it was pruned, what its notes said; otherwise empty and 0. */
    GPtrArray *reported; /* of FlRevision */
    gint64 settings;
} FlBuildFacts;

FlBuildFacts *fl_store_dup_build_facts(FlStore *store, gint64 build);
void fl_build_facts_free(FlBuildFacts *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlBuildFacts, fl_build_facts_free)

/* Some of a build's FlBuildHead. All 0 for one that is not placed yet. */
typedef struct {
    gint64 configuration;
    gint64 start;
    gboolean on_branch;
    gboolean voided;
    gboolean side;
} FlPlacement;

FlPlacement fl_store_get_placement(FlStore *store, gint64 build);
/* The id of its settings; 0 if it reported none. */
gint64 fl_store_get_build_settings(FlStore *store, gint64 build);
/* Its `pull_request`. */
char *fl_store_dup_request(FlStore *store, gint64 build);

void fl_store_set_build_head(FlStore *store, gint64 build, const FlBuildHead *head);
/* For a build that has its head. It is then classified. */
void fl_store_set_build_summary(FlStore *store, gint64 build, const FlBuildSummary *summary);

/* Of FlBuildEntry, in the order of their starts: all of the configuration's, or those on the
 * branch. fl_list_builds() gives them in the order of their code. */
GArray *fl_store_list_builds(FlStore *store, gint64 configuration, gboolean on_branch);

/* The start of the newest build on the branch that started by TIME; 0 if there is none. */
gint64 fl_store_find_branch_start(FlStore *store, gint64 time);

/* The start of the project's newest build, which ages are measured against. One with a wrong
 * clock does not count unless there is no other. */
gint64 fl_store_get_newest_start(FlStore *store);

/* Whether a build that counts in the configuration started after TIME. */
gboolean fl_store_has_later_build(FlStore *store, gint64 configuration, gint64 time);

/* Whether every build of its branch that started later is known to have older code. */
gboolean fl_store_has_newest_code(FlStore *store, gint64 build);
