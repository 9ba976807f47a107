/* Projects as a whole. */
#pragma once
#include "schema/read/call.h"

/* What a path names. KIND is "project", "cause", "build", "failure" or "verdict". Returns
 * {project: its id, name, public, and id, or for a cause cause}, or NULL if there is none. */
json_t *fl_read_subject(FlStore *store, const char *kind, const char *key);

/* An array of Source, of the call's project or with none of all that it may read. In the place of
 * its state each has {interval, failed: its last round did}. */
json_t *fl_read_sources(const FlCall *call);
/* [{name, url, problem}]: those that are configured. */
json_t *fl_read_repos(FlStore *store, gint64 project);

/* For each project {id, name, builds}. */
json_t *fl_read_build_counts(FlStore *store);
/* {failures, causes: {state: count}}. */
json_t *fl_read_cause_counts(FlStore *store);

/* An Overview but for its causes, owners and lists of builds. */
json_t *fl_read_overview(const FlCall *call, const char *branch, gint64 as_of);
/* Its empty_builds, of those that started after AFTER. */
json_t *fl_read_empty_builds(FlStore *store, gint64 after);

FlAnswerFunc fl_read_projects;
json_t *fl_read_configurations(const FlCall *call); /* a page, but for their `overdue` */
FlAnswerFunc fl_read_events;
