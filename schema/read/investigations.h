/* What investigations are planned from, and their trials. ORDINAL is that of a cause's incident. */
#pragma once
#include "schema/read/call.h"
#include "schema/records/investigation.h"
#include "schema/records/triage.h"

/* {branch, state, first_bad, flaky, rate}, or NULL if the cause has no such incident on a branch.
 */
json_t *fl_read_investigable(FlStore *store, const char *cause, gint64 ordinal);

/* Of gint64: the ordinals of its active incidents whose trigger is not proven. */
GArray *fl_read_unproven_incidents(FlStore *store, const char *cause);

/* [{site, name}] */
json_t *fl_read_configuration_names(FlStore *store);

/* [{id, configuration, site, name}]: of each configuration the first build that shows the incident.
 * The incident's own first bad build comes first. */
json_t *fl_read_first_failing_builds(FlStore *store, const char *cause, gint64 ordinal);

/* [{id, test, target, status, command}]: the failures that show the cause in BUILD on their own
 * evidence. Those of the build step come first, and then the quickest tests. Those
 * of a cause that was merged into it are given only if it has none of its own. */
json_t *fl_read_shown_failures(FlStore *store, const char *cause, gint64 build);

/* Whether one of the cause's fingerprints has GIST, which may be NULL. */
gboolean fl_read_has_gist(FlStore *store, const char *cause, const char *gist);

/* The ids of the causes that BUILD shows. */
GStrv fl_read_build_cause_ids(FlStore *store, gint64 build);

/* [{repo, commit, location, web_url}], the base repository first. */
json_t *fl_read_build_sources(FlStore *store, gint64 build);
/* Of FlSetting. */
GPtrArray *fl_read_build_settings(FlStore *store, gint64 build);
/* NULL if it sent none, or was pruned. */
char *fl_read_configure_command(FlStore *store, gint64 build);

/* [[hash, parent...]]: those commits of the incident's range in REPO that the repository holds. */
json_t *fl_read_range_graph(FlStore *store, const char *cause, gint64 ordinal, const char *repo);

/* Of gint64, oldest first: the investigations of builds that show the incident, but for the
 * bisections of other causes, merged into it or not, and those that were forgotten. */
GArray *fl_read_investigation_ids(FlStore *store, const char *cause, gint64 ordinal);

/* [{id, point, rig, task, answered, answer, rebuilt, seconds}], oldest first: the investigation's
 * trials, and the leases that are out. The answer is about CAUSE, and null if there is none yet. */
json_t *fl_read_attempts(FlStore *store, gint64 investigation, const char *cause);

/* An array of Trial: those that say something of CAUSE. */
json_t *fl_read_trials(FlStore *store, gint64 investigation, const char *cause);

/* {id, summary, spent} of the investigation that says most of the incident, or NULL. Spent means
 * that its last worker ran out of hours. */
json_t *fl_read_investigated(FlStore *store, const char *cause, gint64 ordinal);
/* The ids of the causes whose leading incident has had trials. */
GStrv fl_read_tried_causes(FlStore *store);

/* [{cause, ordinal, branch, repo, commit}]: the proven culprits that no event has named. */
json_t *fl_read_untold_culprits(FlStore *store);

/* Gives CAUSE the proven culprit of its incident as a first verdict, which any person's outranks.
 */
void fl_add_proof(FlStore *store, FlCauseSummary *cause);
