/* Findings, and the occurrences of them that count. */
#pragma once
#include "schema/builds.h"
#include "schema/records/occurrence.h"

typedef struct {
    gint64 id;
    gint64 log;
    FlStatus status;
    char *test; /* NULL for the build step */
} FlFailure;

/* The build's failures (of FlFailure) that have no findings yet; with REREAD, all of them. */
GPtrArray *fl_store_list_unread_failures(FlStore *store, gint64 build, gboolean reread);

/* Replaces the failure's findings (of FlFinding). */
void fl_store_set_findings(FlStore *store, gint64 project, gint64 failure, GPtrArray *findings);

/* Of FlFinding: the one with ORDINAL alone. */
GPtrArray *fl_store_list_finding(FlStore *store, gint64 failure, guint ordinal);

/* Of FlOccurrence: each finding of the attempts that won in RESULTS and of the build's live steps,
 * standing on its own evidence. STRINGS holds their strings. */
GArray *fl_store_list_build_findings(FlStore *store, gint64 build, const FlResults *results,
                                     GStringChunk *strings);

/* Replaces the build's occurrences, after fl_store_conclude_build(). An occurrence without a
 * signature gets OUTAGE as its finding. */
void fl_store_set_occurrences(FlStore *store, gint64 project, gint64 build, GArray *occurrences,
                              const FlFinding *outage);

/* The case that failed when TEST showed SIGNATURE in BUILD; NULL if it has no cases. */
char *fl_store_dup_case(FlStore *store, gint64 build, gint64 test, gint64 signature);
/* The log of TEST's failure in BUILD; 0 if it has none. */
gint64 fl_store_find_failure_log(FlStore *store, gint64 build, gint64 test);

/* [{configuration, test, name, until, off}], oldest first: the rows of case_run for one case. */
json_t *fl_store_dup_case_runs(FlStore *store, gint64 configuration, gint64 test, const char *name);
/* Adds such rows, each later than those stored of its case. */
void fl_store_add_case_runs(FlStore *store, const json_t *runs);
