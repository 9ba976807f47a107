/* Causes with their verdicts, small enough to be read by the thousand. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/triage.h"

/* NULL if there is no such cause. */
FlCauseSummary *fl_read_summary(FlStore *store, const char *cause);

/* NULL or 0 leaves a member out. */
typedef struct {
    FlState state;      /* without it, any but withdrawn */
    const char *branch; /* as it is stored: those that it has shown, as they stand there */
    gint64 since;       /* it began or ended then or later */
    gint64 configuration;
    const char *group;
    const char *package;
    const char *text;      /* in its id, title, fingerprint, evidence or the name of a test */
    FlCauseKind kind;      /* 0 is failures */
    gboolean not_standing; /* leaves out the warnings that were always there */
} FlCauseFilter;

/* Of FlCauseSummary, in no order. */
GPtrArray *fl_read_summaries(FlStore *store, const FlCauseFilter *filter);
/* Of FlCauseGlimpse, whose ids STRINGS holds: the same causes, for a tenth of the cost. */
GArray *fl_read_glimpses(FlStore *store, const FlCauseFilter *filter, GStringChunk *strings);
/* The summaries of GLIMPSES, as they stand on BRANCH if that is not NULL. */
GPtrArray *fl_read_glimpsed(FlStore *store, const GArray *glimpses, const char *branch);
/* Those of the causes that were ever given an owner. */
GPtrArray *fl_read_assigned_summaries(FlStore *store);
