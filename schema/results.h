/* The results of tests: how a part's are stored, and which of a build's count. */
#pragma once
#include "schema/records/result.h"
#include "schema/store.h"

/* SQL that orders a build's parts: where two say the same thing, the first counts. */
#define FL_WINNERS_FIRST " ORDER BY pulled, start DESC, hash DESC"

typedef struct {
    gint64 test;
    FlStatus status;
    guint32 millis;
} FlAttempt;

/* A run time as it is stored. One of more than twelve days is cut to that. */
guint32 fl_millis_from_seconds(double seconds);

/* Stores ATTEMPTS (of FlAttempt), and reorders them. ORDINAL is the first one's place in the part.
 */
void fl_store_add_attempts(FlStore *store, gint64 part, guint ordinal, GArray *attempts);

/* The attempt at a test that counts in a build: the worst in the latest part that has one. */
typedef struct {
    FlAttempt attempt;
    gint64 part;
    guint attempts; /* in all parts; 0 if the build has no result for the test */
} FlWinner;

FlWinner fl_store_find_winner(FlStore *store, gint64 build, gint64 test);

/* The results of a build's tests, by the same rule. */
typedef struct {
    GHashTable *winners; /* a test's id to the winning attempt: see fl_results_get() */
    guint passed;
    guint failed;
    guint not_run;
    gint64 oldest; /* the start of the oldest part that has a winner; 0 if not known */
} FlResults;

/* With TESTS (of gint64) it may leave out every other test, and then counts only those. */
FlResults *fl_store_dup_results(FlStore *store, gint64 build, GArray *tests);
void fl_results_free(FlResults *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlResults, fl_results_free)

/* FALSE if the build has no result for TEST. PART may be NULL. */
gboolean fl_results_get(const FlResults *self, gint64 test, FlStatus *status, gint64 *part);
/* Whether an earlier attempt at TEST failed. */
gboolean fl_results_was_retried(const FlResults *self, gint64 test);
