#include "schema/conclusions/tracks.h"

#include "schema/db/kinds.h"
#include "schema/db/pack.h"
#include "schema/records/finding.h"

/* The pairs p of configuration ?1 that have a track, and their signatures s. ?2 is the kind of
 * launcher faults. */
#define PAIRS "FROM signature_pair p CROSS JOIN signature s ON s.id = p.signature "
#define TRACKED "WHERE p.configuration = ?1 AND p.own > 0 AND s.kind != ?2 "
#define LANE LANE_OF("s.kind")

static FlTrack *
read_track(FlQuery *q)
{
    gsize size = 0;
    const void *bytes = fl_query_blob(q, 1, &size);
    FlTrack *track = fl_track_new(fl_query_int(q, 0), bytes, size);

    track->lane = (FlFindingKind)fl_query_int(q, 2);
    return track;
}

GPtrArray *
fl_store_list_tracks(FlStore *store, gint64 configuration)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT p.test, (SELECT streaks FROM track t "
                                    "  WHERE (t.configuration, t.test, t.lane) = (?1, p.test, " LANE
                                    ")), " LANE " " PAIRS TRACKED "GROUP BY 1, 3",
                                    FL_INT(configuration), FL_INT(FL_FINDING_LAUNCHER));
    GPtrArray *tracks = g_ptr_array_new_with_free_func((GDestroyNotify)fl_track_free);

    while (fl_query_next(q))
        g_ptr_array_add(tracks, read_track(q));
    return tracks;
}

void
fl_store_set_tracks(FlStore *store, gint64 configuration, GPtrArray *tracks)
{
    fl_exec(store, "DELETE FROM edition_track WHERE (edition, configuration) = (edition(), ?1)",
            FL_INT(configuration));
    for (guint i = 0; i < tracks->len; i++) {
        const FlTrack *track = g_ptr_array_index(tracks, i);
        g_autoptr(GBytes) bytes = fl_track_dup_bytes(track);

        fl_exec(store, "INSERT INTO edition_track VALUES (edition(), ?1, ?2, ?3, ?4)",
                FL_INT(configuration), FL_INT(track->test), FL_INT(track->lane), FL_BYTES(bytes));
    }
}

static gboolean
holds(FlQuery *q, int column, gint64 configuration)
{
    g_autoptr(GArray) configurations = fl_query_unpack_numbers(q, column);

    for (guint i = 0; i < configurations->len; i++) {
        if (g_array_index(configurations, gint64, i) == configuration)
            return TRUE;
    }
    return FALSE;
}

static void
look_up_rest(FlStore *store, gint64 configuration, FlShowing *showing)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT leader.id, s.resting, c.resting FROM signature s CROSS JOIN cause c ON c.id = "
        "s.cause "
        "CROSS JOIN signature leader ON leader.fingerprint = c.fingerprint WHERE s.id = ?1",
        FL_INT(showing->signature));
    gboolean found = fl_query_next(q);

    showing->leader = found ? fl_query_int(q, 0) : 0;
    showing->resting = found && holds(q, 1, configuration) && holds(q, 2, configuration);
}

GArray *
fl_store_list_showings(FlStore *store, gint64 configuration)
{
    g_autoptr(FlQuery) q = fl_query(
        store, "SELECT p.signature, p.test, " LANE " " PAIRS TRACKED "ORDER BY +p.signature",
        FL_INT(configuration), FL_INT(FL_FINDING_LAUNCHER));
    GArray *showings = g_array_new(FALSE, FALSE, sizeof(FlShowing));
    FlShowing showing = {0};

    while (fl_query_next(q)) {
        if (showing.signature != fl_query_int(q, 0)) {
            showing.signature = fl_query_int(q, 0);
            look_up_rest(store, configuration, &showing);
        }
        showing.test = fl_query_int(q, 1);
        showing.lane = (FlFindingKind)fl_query_int(q, 2);
        g_array_append_val(showings, showing);
    }
    return showings;
}

GArray *
fl_store_list_shown_configurations(FlStore *store, GArray *signatures)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GArray *configurations = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < signatures->len; i++) {
        g_autoptr(FlQuery) q = fl_query(
            store, "SELECT configuration FROM signature_configuration WHERE signature = ?1",
            FL_INT(g_array_index(signatures, gint64, i)));

        while (fl_query_next(q)) {
            gint64 configuration = fl_query_int(q, 0);

            if (g_hash_table_add(seen, GSIZE_TO_POINTER(configuration)))
                g_array_append_val(configurations, configuration);
        }
    }
    return configurations;
}

void
fl_store_foreach_track(FlStore *store, GArray *signatures, gint64 configuration, FlTrackFunc func,
                       gpointer data)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < signatures->len; i++) {
        g_autoptr(FlQuery) q =
            fl_query(store,
                     "SELECT test, streaks, lane, (SELECT name FROM test WHERE id = p.test) " PAIRS
                     "CROSS JOIN track t USING (configuration, test) "
                     "WHERE signature = ?1 AND configuration = ?2 AND own > 0 AND lane = " LANE,
                     FL_INT(g_array_index(signatures, gint64, i)), FL_INT(configuration));

        while (fl_query_next(q)) {
            g_autoptr(FlTrack) track = read_track(q);

            if (g_hash_table_add(seen, GSIZE_TO_POINTER(track->test)))
                func(fl_query_text(q, 3), track, data);
        }
    }
}
