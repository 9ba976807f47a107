/* Reads a track as what it says of one cause. */
#pragma once
#include "classifiers/log/cases.h"
#include "schema/records/track.h"

/* A cause in one configuration, and what may be asked about it there. */
typedef struct {
    const FlConfiguration *configuration;
    GArray *signatures; /* of gint64: the cause's */
    /* The case that failed when TEST showed SIGNATURE in BUILD; NULL if it has no cases. */
    char *(*dup_case)(gint64 build, gint64 test, gint64 signature, gpointer data);
    /* What the list of cases of an FlRun says of one. */
    FlCaseStatus (*get_case_status)(guint32 cases, const char *name, gpointer data);
    /* Of FlStoredPart, as fl_parts_sort() leaves them. */
    GPtrArray *(*list_parts)(gint64 build, gpointer data);
    /* The part that holds the error which showed SIGNATURE in BUILD, and that error's subproject.
     */
    gint64 (*find_step)(gint64 build, gint64 signature, char **subproject, gpointer data);
    gpointer data;
} FlPairSource;

/* TEST is the name of TRACK's test, or NULL for the build step. NULL if it never shows the cause.
 */
FlPair *fl_pairs_read(const FlPairSource *source, const char *test, const FlTrack *track);

/* Whether STREAK, of builds that left the test's subproject out, shows that it was turned off when
 * FINISHED of them can send no more. */
gboolean fl_pairs_is_turned_off(const FlTrack *track, const FlTrackIter *streak, guint finished);

/* Takes from the builds of merged topics what they cannot tell. fl_pairs_read() has done so. */
void fl_pairs_discount_topics(FlPair *pair);
