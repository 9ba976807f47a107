/* Reads what fl_join_summarize writes:
 *
 *   {incidents: [{onset, good, ended: times or null, commits, pairs: hashes run together or null,
 *                 tests, configurations: objects used as sets,
 *                 took_over: it only ever replaced another cause,
 *                 takes_turns: some pair fails now with it and now with another}]} */
#pragma once
#include "schema/records/json.h"

/* One incident of a summary, which lends it everything. */
typedef struct {
    gint64 onset;
    gint64 good;  /* G_MININT64 if it never passed before */
    gint64 ended; /* G_MAXINT64 if it has not */
    const char *commits;
    const char *pairs;
    json_t *tests;
    json_t *configurations;
    gboolean took_over;
    gboolean takes_turns;
} FlOutline;

/* Of FlOutline, newest first. */
GArray *fl_summary_read(const json_t *summary);

/* Whether one change can have begun both incidents: by commits if known, else by time. */
gboolean fl_outline_overlaps(const FlOutline *a, const FlOutline *b);

gboolean fl_outline_shares_pair(const FlOutline *a, const FlOutline *b);

/* The keys of NAMES as a sorted list. */
json_t *fl_summary_list_names(GHashTable *names);
