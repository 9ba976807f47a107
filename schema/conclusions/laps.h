/* Each configuration's laps, and the rises that they show: see schema/records/rise.h. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/rise.h"

/* For schema/ alone: the column `fields` of the table `rise`. */
struct FlQuery;
FlRise fl_query_read_rise(struct FlQuery *q, int column);

/* Of gint64: the builds of the configuration's laps, in order. */
GArray *fl_store_list_lap_builds(FlStore *store, gint64 configuration);

/* Of FlLap: those from FIRST to LAST. Only LAST has its arrays. */
GArray *fl_store_list_laps(FlStore *store, gint64 configuration, gint64 first, gint64 last);

/* Replaces the laps from FIRST on with LAPS (of FlLap). */
void fl_store_set_laps(FlStore *store, gint64 configuration, gint64 first, const GArray *laps);

/* The number of BUILD's lap in the configuration that it now has, or 0; and that *CONFIGURATION. */
gint64 fl_store_find_lap(FlStore *store, gint64 build, gint64 *configuration);

/* Of FlPooledRise: the configuration's that had not been retired before the lap NUMBER. */
GArray *fl_store_list_rises(FlStore *store, gint64 configuration, gint64 number);

/* Of FlPooledRise, as fl_pool_rises() takes them: those like RISE on the branch of CONFIGURATION.
 */
GArray *fl_store_list_like_rises(FlStore *store, gint64 configuration, const FlRise *rise);

/* FINGERPRINT is that of its findings; NULL if it has no episode. */
void fl_store_set_rise(FlStore *store, const FlPooledRise *pooled, const char *fingerprint);
void fl_store_drop_rise(FlStore *store, const FlPooledRise *pooled);

/* Of FlRiseEdges, oldest first: those of TEST in the configuration that show one of SIGNATURES (of
 * gint64). */
GArray *fl_store_list_rise_edges(FlStore *store, gint64 configuration, gint64 test,
                                 const GArray *signatures);

/* Of FlRise: those that show SIGNATURE. */
GArray *fl_store_list_signature_rises(FlStore *store, gint64 signature);

/* Of FlCauseRise, by the names of their tests and configurations. STRINGS holds those names. */
GArray *fl_store_list_cause_rises(FlStore *store, const char *cause, GStringChunk *strings);

/* How many laps the configuration has had a night, in its last week. */
double fl_store_count_laps_a_night(FlStore *store, gint64 configuration);
