/* The stages of a pass, in order, and what they share. */
#pragma once
#include "daemon/pipeline/project.h"
#include "schema/records/json.h"

/* builds.c: each build's findings, settings and counts, from its parts alone. */
gboolean fl_stage_builds(FlProject *project, const FlRules *rules, GError **error);

/* timelines.c: the tracks of the configurations that those builds are in. */
gboolean fl_stage_timelines(FlProject *project, GError **error);

/* causes.c: the causes whose tracks changed. */
gboolean fl_stage_causes(FlProject *project, GError **error);

/* revisions.c: queues the builds whose awaited revisions have turned up, and the causes that git
 * failed for. */
gboolean fl_revisions_retry(FlProject *project, GError **error);
/* Names the commits of the builds in TASKS (of FlTask), and imports their history. */
gboolean fl_revisions_resolve(FlProject *project, GArray *tasks, GError **error);

/* pairs.c: of FlPair, the configuration's that have shown any of SIGNATURES (of gint64). */
GPtrArray *fl_project_list_pairs(FlProject *project, GArray *signatures, gint64 configuration);

/* history.c: the analysis of SIGNATURES (of gint64) as one cause; NULL if they have no track.
 * It is fl_history_analyse()'s, with `compared_from` and `compared_until` as in the table cause, or
 * 0. SUMMARY, which may be NULL, gets what joins need of it. */
json_t *fl_project_analyse(FlProject *project, GArray *signatures, json_t **summary);

/* grouping.c: puts every signature into its cause. */
gboolean fl_regroup(FlProject *project, GError **error);

/* ranges.c: adds links and suspects to INCIDENT, of the cause that LEADER leads. Returns the digest
 * to store with it, which is empty if git failed and should be asked again. */
char *fl_incident_complete(FlProject *project, const char *cause, gint64 leader, json_t *incident);

/* events.c: records what became of a cause. BEFORE is its standing, or NULL if it is new. */
void fl_announce(FlProject *project, const char *cause, const json_t *before, const json_t *tally,
                 const json_t *analysis, gboolean news);
