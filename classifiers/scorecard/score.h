/* What became of some causes in a period, and how long their fixes took. */
#pragma once
#include "schema/records/json.h"
#include "schema/records/stint.h"

typedef struct FlScore FlScore;

FlScore *fl_score_new(const FlPeriod *period);
void fl_score_free(FlScore *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlScore, fl_score_free)

/* Counts one cause, from its merged STINTS (of FlStint). */
void fl_score_add(FlScore *self, const GArray *stints);

/* A Score of web/openapi.yaml. NAME may be NULL. */
json_t *fl_score_describe(FlScore *self, const char *name);

/* [{label, fixed, open}]: how many fixes took so long, and how many open causes are so old. */
json_t *fl_score_describe_durations(const FlScore *self);
