/* Writing a part: open it hidden, add its contents in any number of transactions, publish it. */
#pragma once
#include "schema/logs.h"
#include "schema/records/part.h"

/* The configuration, new or old. */
gint64 fl_store_add_configuration(FlStore *store, gint64 project, const char *site,
                                  const char *name);

/* The build that PART belongs to; 0 if there is none. */
gint64 fl_store_find_build(FlStore *store, gint64 project, const FlPart *part);
/* The same, new or old. */
gint64 fl_store_add_build(FlStore *store, gint64 project, const FlPart *part, gint64 configuration);

/* The published part with this content; 0 if there is none. */
gint64 fl_store_find_part(FlStore *store, gint64 build, FlPartKind kind, const char *hash);

gint64 fl_store_open_part(FlStore *store, const FlPart *part, const char *hash);
void fl_store_add_note(FlStore *store, gint64 part, guint ordinal, const char *name,
                       const FlPackedLog *text);

/* The test that RESULT is a run of, new or old; 0 for the build step. */
gint64 fl_store_add_test(FlStore *store, gint64 project, const FlResult *result);

/* What a failure has beside its attempt, which schema/results.h stores. LOG is its output. */
void fl_store_add_failure(FlStore *store, gint64 part, guint ordinal, gint64 test,
                          const FlResult *result, const FlPackedLog *log);

/* The set of the names of the tests whose passing log is from TIME or later. */
GHashTable *fl_store_list_newer_passes(FlStore *store, gint64 configuration, gint64 time);
/* Keeps RESULT's output unless a newer one is there. */
void fl_store_add_passing_log(FlStore *store, gint64 configuration, gint64 test, gint64 build,
                              gint64 time, const FlResult *result);
gboolean fl_store_has_failed(FlStore *store, gint64 project, const char *test);
gboolean fl_store_has_passing_log(FlStore *store, gint64 project, const char *site,
                                  const char *configuration, const char *test);

/* Shows the part in BUILD and queues the build, or drops it if its twin got there first.
 * NEWS is FALSE for a backfill, of which nobody is notified. Returns the part that stands. */
gint64 fl_store_publish_part(FlStore *store, gint64 part, gint64 build, gboolean news);

/* Sets aside the build's pulled parts but those in KEPT (of gint64), and queues the build. Their
 * failures stay, since verdicts may be anchored to them. */
void fl_store_replace_pulled_parts(FlStore *store, gint64 build, GArray *kept);

/* Drops the hidden parts that a process left behind when it died, before time BEFORE. */
void fl_store_drop_abandoned_parts(FlStore *store, gint64 before);
