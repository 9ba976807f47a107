/* What is said of a slowdown: its findings, and what its cause adds up to. */
#pragma once
#include "schema/records/cause.h"
#include "schema/records/json.h"
#include "schema/records/rise.h"

/* NULL if RISE is not believed. TEST is NULL for the whole suite, and BRANCH is as it is stored. */
char *fl_rise_dup_fingerprint(const FlPooledRise *rise, const char *test, const char *branch);

/* Whether RISE is believed, and shows in LAP. */
gboolean fl_rise_shows_in(const FlPooledRise *rise, const FlLap *lap);

/* That of a lap in which the test took MILLIS. */
FlFinding *fl_rise_dup_finding(const FlPooledRise *rise, const char *test, const char *branch,
                               gint64 millis);

/* "20 s before, and 60 s since" */
char *fl_rise_dup_times(const FlRise *rise);

/* RISES (of FlCauseRise, at least one) are those of a cause, sorted by test. */
FlCauseName fl_slowdown_name(const GArray *rises);

/* A Slowdown of web/openapi.yaml. ACTIVE: the cause is. COUNT_RUNS gives the builds that a
 * configuration runs in a night. */
json_t *fl_slowdown_describe(const GArray *rises, gboolean active,
                             double (*count_runs)(gint64 configuration, gpointer data),
                             gpointer data);

/* Puts what ANALYSIS says of passing and failing in terms of time. */
void fl_slowdown_reword(FlAnalysis *analysis, gboolean near_limit);
