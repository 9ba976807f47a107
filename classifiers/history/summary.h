/* Reads what fl_join_summarize writes:
 *
 *   {incidents: [{onset, good, ended: times or null, commits, pairs: hashes run together or null,
 *                 tests, configurations: objects used as sets,
 *                 took_over: it only ever replaced another cause,
 *                 takes_turns: some pair fails now with it and now with another}]} */
#pragma once
#include "schema/records/json.h"

/* Whether one change can have begun both incidents: by commits if known, else by time. */
gboolean fl_summary_overlaps(const json_t *a, const json_t *b);

gboolean fl_summary_shares_pair(const json_t *a, const json_t *b);

gint64 fl_summary_get_integer(const json_t *object, const char *key, gint64 fallback);

/* The keys of NAMES as a sorted list. */
json_t *fl_summary_list_names(GHashTable *names);
