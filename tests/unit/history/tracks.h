/* Tracks, written with a letter for each build. */
#pragma once
#include "classifiers/history/pairs.h"

/* The letters are those of world.h, where F shows the cause and O another, and these:
 *   B  shows both                    L  its subproject was left out
 *   k  fails, but the case passes    s  passes, but the case is skipped
 *   x  fails, and the case is gone   c  passes, and so does the case */
FlRun tracks_get_run(char letter);

FlTrack *tracks_new(gint64 test, const char *letters);

/* What TRACK says of the cause. PARTS has the parts of each build of CONFIGURATION, as parts_new()
 * takes them; if it is NULL each has one file of tests. An error is in the first part. */
FlPair *tracks_read(const FlConfiguration *configuration, const FlTrack *track,
                    const char *const *parts);
