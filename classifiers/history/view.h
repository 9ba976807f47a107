/* The rest of the project, as the analysis of one cause sees it. */
#pragma once
#include "classifiers/history/graph.h"
#include "schema/records/finding.h"
#include "schema/records/timeline.h"

/* A cause with no good build is compared with builds that started at most this far from it. That
 * reaches weekly builds; further ones tested quite other code. */
#define FL_COMPARED_SECONDS ((gint64)7 * 86400)

/* Everything that it gives is lent. */
typedef struct {
    /* NULL if the repository is not configured. */
    FlGraph *(*get_graph)(const char *repo, gpointer data);
    /* Of FlSetting, sorted by kind and name. BUILD's `settings` is not 0. */
    const GPtrArray *(*get_settings)(const FlBuild *build, gpointer data);
    /* Of FlBuild: from each configuration that has none of the pairs, its build nearest to TIME,
     * within a week, if the cause's tests passed there. Costly. The caller frees the array. */
    GPtrArray *(*list_passing_builds)(gint64 time, gpointer data);
    gpointer data;
    FlFindingKind kind; /* of the cause */
} FlProjectView;
