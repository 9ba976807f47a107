/* The tracks of the tests that have shown a cause. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/track.h"

/* Of FlTrack: one for each lane of each test that has shown a cause in the configuration, empty
 * if it is new. */
GPtrArray *fl_store_list_tracks(FlStore *store, gint64 configuration);
void fl_store_set_tracks(FlStore *store, gint64 configuration, GPtrArray *tracks);

/* A test that has shown a signature in a configuration. */
typedef struct {
    gint64 signature;
    gint64 test;
    FlFindingKind lane;
    gint64 leader;    /* the signature that leads its cause; 0 if it has no cause yet */
    gboolean resting; /* there, both alone and as that cause */
} FlShowing;

/* Of FlShowing. */
GArray *fl_store_list_showings(FlStore *store, gint64 configuration);

/* Of gint64: the configurations that show any of SIGNATURES (of gint64). */
GArray *fl_store_list_shown_configurations(FlStore *store, GArray *signatures);

/* Walks the tracks of the pairs there that do. TEST is the test's name, NULL for the build step. */
typedef void (*FlTrackFunc)(const char *test, const FlTrack *track, gpointer data);
void fl_store_foreach_track(FlStore *store, GArray *signatures, gint64 configuration,
                            FlTrackFunc func, gpointer data);
