/* How many causes were open at the end of each day of a period. */
#pragma once
#include "schema/records/json.h"
#include "schema/records/stint.h"

typedef struct FlTrend FlTrend;

FlTrend *fl_trend_new(const FlPeriod *period);
void fl_trend_free(FlTrend *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTrend, fl_trend_free)

/* Counts one cause, from its merged STINTS (of FlStint). */
void fl_trend_add(FlTrend *self, const GArray *stints);

/* [{time, open, flaky, disabled}], oldest first. A long period has a point for every few weeks. */
json_t *fl_trend_describe(const FlTrend *self);
