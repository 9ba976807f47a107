/* Causes, their incidents, and the events that tell of them. */
#pragma once
#include "schema/records/json.h"
#include "schema/store.h"

gint64 fl_store_count_active_causes(FlStore *store, gint64 project);

/* [{id, news}]: the causes with a dirty signature. */
json_t *fl_store_dup_dirty_causes(FlStore *store, gint64 project);
/* Of gint64: the cause's signatures, the one that leads it first. */
GArray *fl_store_list_members(FlStore *store, const char *cause);

/* What the occurrences add up to: {fingerprint, kind, failure, ordinal, first_seen, last_seen,
 * failures, failing, test_count, configuration_count, first_bad: {id, site, name, stamp, start}}.
 * Times are of pull requests only if `failures`, the branch's, is 0. NULL if nothing counts. */
json_t *fl_store_dup_tally(FlStore *store, const char *cause, gint64 leader);

/* {failure, ordinal, test} of the first finding from time SINCE on that shows SIGNATURE on the
 * branch by its own evidence; NULL if there is none. */
json_t *fl_store_dup_first_finding(FlStore *store, gint64 signature, gint64 since);

/* {suspects, clear_suspect, suspects_problem} of a stored incident with this digest, or NULL. */
json_t *fl_store_dup_suspects(FlStore *store, const char *cause, const char *digest);

/* {state, flaky, test_count, configuration_count, announced: `last_seen` at its last event}, or
 * NULL. */
json_t *fl_store_dup_standing(FlStore *store, const char *cause);

/* Whether the cause is weak, and was told of under an id that another of its fingerprints gave. */
gboolean fl_store_was_announced(FlStore *store, const char *cause);

/* Writes the cause and marks its signatures clean. ANALYSIS is as from fl_project_analyse(), with
 * suspects; DIGESTS has a string for each incident. */
void fl_store_set_cause(FlStore *store, gint64 project, const char *cause, const json_t *tally,
                        const json_t *analysis, const json_t *digests, const json_t *summary);

void fl_store_add_cause_event(FlStore *store, const char *cause, const char *kind, gboolean quiet);
/* CONFIGURATIONS is [{site, name, last_start}]. */
void fl_store_add_missing_event(FlStore *store, gint64 project, const json_t *configurations,
                                gboolean quiet);
