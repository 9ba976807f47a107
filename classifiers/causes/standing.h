/* How a cause that a build shows stands against the branch and against other pull requests. */
#pragma once
#include "classifiers/builds/results.h"
#include "schema/records/standing.h"

/* In the order that they are listed. */
typedef enum {
    FL_STANDING_NEW,
    FL_STANDING_OTHER_REQUESTS,
    FL_STANDING_BRANCH,
    FL_STANDING_FLAKY,
    FL_STANDING_ENVIRONMENT,
} FlStanding;

const char *fl_standing_to_string(FlStanding standing);

/* A cause in a build, and what may be asked about the two. */
typedef struct {
    gint64 start;
    const char *request; /* NULL on the branch; "" if its number is not known */
    gboolean launcher;
    gboolean flaky;
    const char *category;
    const GArray *spans; /* of FlSpan, newest first: its incidents on the branch */

    /* Whether a commit that merged the request is in one of its ranges. */
    gboolean (*is_merged_in_range)(gpointer data);
    /* How many other requests showed it in builds that started from FROM to UNTIL. */
    gint64 (*count_other_requests)(gint64 from, gint64 until, gpointer data);
    /* Of FlLastBuild, newest first: by START, of each configuration of the build's name. */
    GArray *(*list_last_builds)(gint64 shown_until, gpointer data);
    /* The cause's tests (of gint64), and their results in BUILD. */
    GArray *(*list_tests)(gpointer data);
    FlResults *(*dup_results)(gint64 build, GArray *tests, gpointer data);
    /* Of FlLineage, for incident ORDINAL. Its first good revisions are those of the build CLEARING
     * or, if that is 0, of the fix range. */
    GArray *(*list_lineages)(gint64 ordinal, gint64 clearing, gpointer data);
    gpointer data;
} FlStandingCase;

/* *REASON is a sentence, which the caller frees. */
FlStanding fl_standing_judge(const FlStandingCase *self, char **reason);
