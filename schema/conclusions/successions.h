/* Which signatures took the place of which. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/cause.h"
#include "schema/records/result.h"

/* Of gint64: the other signatures with the gist of SIGNATURE. */
GArray *fl_store_list_alike(FlStore *store, const FlSignature *signature);

gint64 fl_store_find_timeline_build(FlStore *store, gint64 configuration, guint position);

/* Whether the signature has ever been shown, on a branch, by a log that is still whole. */
gboolean fl_store_has_whole_log(FlStore *store, gint64 signature);

/* The failure by which a test shows a signature in a build of the branch. */
typedef struct {
    gint64 failure; /* 0 if there is none */
    guint ordinal;
    guint line;
    FlStatus status;
    gboolean pruned;
    gboolean pruned_by_others; /* by other rules than the edition's */
    char *test_case;
    char *detail;
} FlShowingLog;

FlShowingLog fl_store_find_showing_log(FlStore *store, gint64 build, gint64 test, gint64 signature);
void fl_showing_log_clear(FlShowingLog *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FlShowingLog, fl_showing_log_clear)

/* Whether the live edition has found the same in the failure LATER as in EARLIER, renamings aside.
 */
gboolean fl_store_were_read_alike(FlStore *store, gint64 project, gint64 earlier, gint64 later);

/* Whether the successor's stored changes of place are just MOVES (of FlSuccession, none twice). */
gboolean fl_store_has_moves(FlStore *store, gint64 successor, const GArray *moves);
void fl_store_set_moves(FlStore *store, gint64 successor, const GArray *moves);

/* Brings `beside` up to date for the predecessors with a need. TRUE if that is a change. */
gboolean fl_store_update_moves(FlStore *store);

/* Of FlSuccession: the changes of place, and the renamings whose fingerprints the edition has.
 * Of one that was split there is only its heir (see splits.h), and none while a whole log shows it.
 */
GArray *fl_store_list_successions(FlStore *store, gint64 project);
