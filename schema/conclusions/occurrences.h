/* The findings that count, and the tallies that are kept of them. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/occurrence.h"

/* Whether the build's in LANE are just OCCURRENCES (of FlOccurrence). */
gboolean fl_store_has_occurrences(FlStore *store, gint64 build, FlFindingKind lane,
                                  const GArray *occurrences);

/* Drops the build's in LANE, or in every lane, and the findings that only stood for an outage. What
 * they showed then needs its analysis. */
void fl_store_drop_occurrences(FlStore *store, gint64 build, FlFindingKind lane);
void fl_store_drop_all_occurrences(FlStore *store, gint64 build);
/* For a build that has none in LANE, after fl_store_set_build_head(). */
void fl_store_add_occurrences(FlStore *store, gint64 build, FlFindingKind lane,
                              const GArray *occurrences);

/* Notes what the newest builds of a pull request in a configuration show. What they showed before,
 * and what they show now, then needs its counts. REQUEST may be NULL. */
void fl_store_tally_request(FlStore *store, gint64 configuration, const char *request);

/* What a test shows in a build by its own evidence. Launcher faults are left out. */
typedef struct {
    guint32 cases;      /* of its log */
    GArray *signatures; /* of guint32, sorted */
} FlShown;

/* The fl_track_key() of a test to its FlShown. */
GHashTable *fl_store_dup_shown(FlStore *store, gint64 build);

/* A signature to the failures (of gint64, each once) that show it in BUILD. Warnings,
 * and failures that passed on a later try, are left out. */
GHashTable *fl_store_dup_failing(FlStore *store, gint64 build);

/* As FlPairSource's `dup_case` and `find_step`. */
char *fl_store_dup_case(FlStore *store, gint64 build, gint64 test, gint64 signature);
gint64 fl_store_find_step(FlStore *store, gint64 build, gint64 signature, char **subproject);

/* A finding, and the test that it is of. */
typedef struct {
    gint64 build;
    gint64 failure; /* 0 for none */
    guint ordinal;
    gint64 test;
} FlSighting;

/* The first from time SINCE on that counts for SIGNATURE, on the branch or off it. With
 * OWN, on its own evidence. */
FlSighting fl_store_find_first_sighting(FlStore *store, gint64 signature, gboolean off_branch,
                                        gboolean own, gint64 since);
/* The newest whose finding has the signature itself. */
FlSighting fl_store_find_last_sighting(FlStore *store, gint64 signature, gboolean off_branch);
