/* Causes under the ranges that they share. A key names such a range. */
#pragma once
#include "schema/read/call.h"

/* [{key, good, bad}]: the ranges of LEAST commits or more that may not list them all; and those
 * whose commits no repository tells, for which REPO may be NULL. */
json_t *fl_read_long_ranges(FlStore *store, const char *repo, guint least);
json_t *fl_read_blind_ranges(FlStore *store, const char *repo);

/* A page of ranges. SOUGHT is {hashes, keys}, for those that list a commit whose hash begins with
 * one of the hashes, and those with one of the keys; or JSON's null, for those of the causes in the
 * call's state. Each is {key, onset, cause_count, causes: [{id, ordinal}]}, and the {cause,
 * incident, range: its position} of one of those. */
json_t *fl_read_range_groups(const FlCall *call, const json_t *sought, const char *branch);
/* The `causes` of the one with the call's key. */
json_t *fl_read_range_members(const FlCall *call, const json_t *sought, const char *branch);
/* How many causes in the call's state are under no range. */
gint64 fl_read_rangeless_count(const FlCall *call, const char *branch);
