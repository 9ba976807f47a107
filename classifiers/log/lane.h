/* Opens and closes the sections that one writer's lines are in. */
#pragma once
#include "classifiers/log/scan.h"

#define FL_SECTION_MAX_NAME 300 /* it goes into titles and fingerprints */

/* Where the lines of one writer stand. `ctest -V -j` interleaves one such lane per test. */
typedef struct {
    FlScan *scan;
    const FlLine *line; /* the one being read */
    FlSection *current;
    FlSection *last_closed;
    guint settled; /* the hits before this index belong where they are */
    guint passed;  /* those before this index came before a passed item's line */
    guint judged;  /* and those before this one are known to be of a failed item, or dropped */
    gboolean item_failed;
    guint expected_until; /* the last line of an expected exception's message */
} FlLane;

/* Opens a section at the line, within the current one. NAME may be NULL. */
FlSection *fl_lane_open(FlLane *self, FlLevel level, const char *name);

/* The same, but makes the section of what came before the line that names it. */
FlSection *fl_lane_enclose(FlLane *self, FlLevel level, const char *name);

/* Ends the sections of LEVEL and within. One that was open stays so only if it is a case, which
 * then never finished. */
void fl_lane_close(FlLane *self, FlLevel level, FlCursor end);
