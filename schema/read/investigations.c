#include "schema/read/investigations.h"

#include <time.h>

#include "schema/facts/logs.h"
#include "schema/facts/settings.h"
#include "schema/read/sql.h"

json_t *
fl_read_investigable(FlStore *store, const char *cause, gint64 ordinal)
{
    return fl_select_object(store,
                            "SELECT n.branch, n.state, first_bad, flaky AS 'flaky:bool', rate, "
                            "(SELECT kind FROM cause WHERE id = ?1) AS kind "
                            "FROM incident n CROSS JOIN cause_branch USING (cause, branch) "
                            "WHERE (n.cause, n.incident) = (?1, ?2) AND first_bad NOT NULL "
                            "AND EXISTS (SELECT 1 FROM cause WHERE id = ?1 AND kind != ?3 "
                            "  AND NOT standing)",
                            FL_TEXT(cause), FL_INT(ordinal), FL_INT(FL_FINDING_NEAR_LIMIT));
}

GArray *
fl_read_unproven_incidents(FlStore *store, const char *cause)
{
    return fl_select_ints(store,
                          "SELECT incident FROM incident n WHERE cause = ?1 AND state = 'active' "
                          "AND NOT EXISTS (SELECT 1 FROM investigated "
                          "  WHERE (cause, first_bad) = (?1, n.first_bad) "
                          "  AND json_extract(summary, '$.outcome') IN ('culprit', 'setting'))",
                          FL_TEXT(cause));
}

json_t *
fl_read_configuration_names(FlStore *store)
{
    return fl_select_array(store, "SELECT site, name FROM configuration");
}

/* The builds x of incident ?2 of cause ?1, and their configurations k. They are those between its
 * neighbours on the branch, since its first bad build need not be the first that started. */
#define SHOWING                                                                                    \
    "FROM incident n CROSS JOIN signature s ON s.cause = n.cause "                                 \
    "CROSS JOIN signature_build x ON (x.signature, x.off_branch) = (s.id, 0) "                     \
    "AND x.start > coalesce((SELECT last_seen FROM incident "                                      \
    "  WHERE (cause, incident, branch) = (?1, ?2 + 1, n.branch)), -1 << 62) "                      \
    "AND x.start <= coalesce((SELECT n.last_seen FROM incident "                                   \
    "  WHERE (cause, incident, branch) = (?1, ?2 - 1, n.branch)), 1 << 62) "
#define ON_ITS_BRANCH                                                                              \
    "CROSS JOIN configuration k ON (k.id, k.branch) = (x.configuration, n.branch) "                \
    "WHERE (n.cause, n.incident) = (?1, ?2) "

json_t *
fl_read_first_failing_builds(FlStore *store, const char *cause, gint64 ordinal)
{
    return fl_select_array(
        store,
        "SELECT id, configuration, site, name FROM ("
        "SELECT x.build AS id, x.configuration, k.site, k.name, "
        "min(iif(x.build = n.first_bad, -1 << 62, x.start)) AS place " SHOWING ON_ITS_BRANCH
        "GROUP BY k.id) ORDER BY place, name, site",
        FL_TEXT(cause), FL_INT(ordinal));
}

json_t *
fl_read_shown_failures(FlStore *store, const char *cause, gint64 build)
{
    json_t *failures = fl_select_array(
        store,
        "WITH shown AS (SELECT failure, +signature IN " OWN_SIGNATURES " AS own FROM occurrence "
        "  WHERE build = ?2 AND role = 0 AND +signature IN " SIGNATURES ") "
        "SELECT id, (SELECT name FROM test WHERE id = f.test) AS test, target, status, "
        "(SELECT text FROM phrase WHERE id = f.command) AS command, "
        "(SELECT kind FROM cause WHERE id = ?1) AS kind, w.step, w.file FROM failure f "
        "LEFT JOIN (SELECT step, file FROM warning_spell WHERE signature IN " OWN_SIGNATURES
        " LIMIT 1) w "
        "WHERE id IN (SELECT failure FROM shown WHERE own = (SELECT max(own) FROM shown)) "
        "ORDER BY f.test != 0, millis, 2, 3",
        FL_TEXT(cause), FL_INT(build));
    json_t *failure = NULL;
    gsize i = 0;

    json_array_foreach (failures, i, failure)
        fl_json_set(failure, "status",
                    json_string(fl_status_to_string(fl_json_get_integer(failure, "status"))));
    return failures;
}

gboolean
fl_read_has_gist(FlStore *store, const char *cause, const char *gist)
{
    return fl_select_int(store, "SELECT 1 FROM signature WHERE cause = ?1 AND +gist = ?2",
                         FL_TEXT(cause), FL_TEXT(gist)) != 0;
}

GStrv
fl_read_build_cause_ids(FlStore *store, gint64 build)
{
    return fl_select_strv(
        store,
        "SELECT DISTINCT c.id FROM signature s CROSS JOIN cause c ON c.id = s.cause "
        "WHERE s.id IN (SELECT signature FROM occurrence WHERE build = ?1) "
        "AND NOT standing ORDER BY 1",
        FL_INT(build));
}

json_t *
fl_read_build_sources(FlStore *store, gint64 build)
{
    return fl_select_array(
        store,
        "SELECT v.repo, hash AS 'commit', location, web_url FROM build_revision v "
        "CROSS JOIN project p ON p.id = " PROJECT_ID " "
        "LEFT JOIN repo r ON (r.project, r.name) = (p.id, v.repo) WHERE build = ?1 "
        "ORDER BY position IS NULL, position, v.repo != p.name, v.repo",
        FL_INT(build));
}

GPtrArray *
fl_read_build_settings(FlStore *store, gint64 build)
{
    return fl_store_list_settings(
        store, fl_select_int(store, "SELECT settings FROM build WHERE id = ?1", FL_INT(build)));
}

char *
fl_read_configure_command(FlStore *store, gint64 build)
{
    g_autoptr(GBytes) text = fl_store_dup_log(
        store, fl_select_int(store,
                             "SELECT log FROM part p CROSS JOIN note n ON n.part = p.id "
                             "WHERE build = ?1 AND n.name = ?2 AND subproject IS NULL "
                             "AND NOT replaced ORDER BY pulled, start DESC, hash DESC",
                             FL_INT(build), FL_TEXT(FL_NOTE_CONFIGURE_COMMAND)));

    return text != NULL ? g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text)) : NULL;
}

json_t *
fl_read_range_graph(FlStore *store, const char *cause, gint64 ordinal, const char *repo)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT trim(x.hash || ' ' || parents) FROM repo r "
                 "CROSS JOIN range_commit x ON (cause, incident, fix, x.repo) = (?1, ?2, 0, ?3) "
                 "CROSS JOIN repo_commit k ON (k.repo, k.hash) = (r.id, x.hash) "
                 "WHERE (r.project, r.name) = (" PROJECT_ID ", ?3) ORDER BY x.position, place",
                 FL_TEXT(cause), FL_INT(ordinal), FL_TEXT(repo));
    json_t *commits = json_array();

    while (fl_query_next(q)) {
        g_auto(GStrv) hashes = g_strsplit(fl_query_text(q, 0), " ", -1);

        json_array_append_new(commits, fl_json_from_strv((const char *const *)hashes));
    }
    return commits;
}

GArray *
fl_read_investigation_ids(FlStore *store, const char *cause, gint64 ordinal)
{
    return fl_select_ints(
        store,
        "WITH found AS MATERIALIZED (SELECT DISTINCT i.id, i.cause, i.reset " SHOWING
        "CROSS JOIN investigation i ON i.build = x.build " ON_ITS_BRANCH "AND (i.cause IS NULL "
        "  OR coalesce((SELECT cause FROM redirect WHERE id = i.cause), i.cause) = ?1 "
        "  AND NOT EXISTS (SELECT 1 FROM cause_id d CROSS JOIN signature g USING (fingerprint) "
        "    WHERE d.id = i.cause AND g.merged))) "
        "SELECT id FROM found f WHERE cause IS NULL "
        "OR NOT EXISTS (SELECT 1 FROM found WHERE reset AND id > f.id) ORDER BY id",
        FL_TEXT(cause), FL_INT(ordinal));
}

json_t *
fl_read_attempts(FlStore *store, gint64 investigation, const char *cause)
{
    return fl_select_array(
        store,
        "SELECT l.id, point, rig, task AS 'task:json', t.id NOT NULL AS 'answered:bool', "
        "(SELECT answer FROM trial_answer WHERE (cause, trial) = (?2, l.id)) AS answer, "
        "said NOT NULL AS 'said:bool', rebuilt AS 'rebuilt:bool', seconds FROM lease l LEFT JOIN "
        "trial t ON t.id = l.id "
        "WHERE investigation = ?1 AND (t.id NOT NULL OR expires > ?3) ORDER BY l.id",
        FL_INT(investigation), FL_TEXT(cause), FL_INT(time(NULL)));
}

json_t *
fl_read_trials(FlStore *store, gint64 investigation, const char *cause)
{
    json_t *trials = fl_select_array(
        store,
        "SELECT l.id, state AS 'state:json', answer, reason, worker, time, seconds, "
        "said IS NULL AS 'has_log:bool' FROM lease l "
        "CROSS JOIN trial_answer a ON (a.cause, a.trial) = (?2, l.id) "
        "CROSS JOIN trial t ON t.id = l.id WHERE investigation = ?1 ORDER BY l.id",
        FL_INT(investigation), FL_TEXT(cause));
    json_t *trial = NULL;
    gsize i = 0;

    json_array_foreach (trials, i, trial) {
        g_autoptr(json_t) state = json_incref(json_object_get(trial, "state"));

        json_object_del(trial, "state");
        json_object_update(trial, state);
        fl_json_set(trial, "answer",
                    json_string(fl_answer_to_string(fl_json_get_integer(trial, "answer"))));
    }
    return trials;
}

json_t *
fl_read_investigated(FlStore *store, const char *cause, gint64 ordinal)
{
    return fl_select_object(
        store,
        "SELECT investigation AS id, summary AS 'summary:json', (SELECT spent FROM lease "
        "  WHERE investigation = d.investigation ORDER BY id DESC) AS 'spent:bool' "
        "FROM incident n CROSS JOIN investigated d USING (cause, first_bad) "
        "WHERE (n.cause, n.incident) = (?1, ?2)",
        FL_TEXT(cause), FL_INT(ordinal));
}

GStrv
fl_read_tried_causes(FlStore *store)
{
    return fl_select_strv(store,
                          "SELECT DISTINCT d.cause FROM investigated d CROSS JOIN incident n "
                          "USING (cause, first_bad) WHERE n.incident = 0");
}

json_t *
fl_read_untold_culprits(FlStore *store)
{
    return fl_select_array(
        store, "SELECT d.cause, n.incident AS ordinal, n.branch, repo, hash AS 'commit' FROM "
               "investigated d "
               "CROSS JOIN incident n USING (cause, first_bad) WHERE hash NOT NULL AND NOT EXISTS ("
               "  SELECT 1 FROM event WHERE cause IN "
               "    (SELECT d.cause UNION ALL SELECT id FROM redirect WHERE cause = d.cause) "
               "  AND kind GLOB '*.culprit' AND json_extract(data, '$.culprit.commit') = d.hash) "
               "GROUP BY d.cause, hash");
}

void
fl_add_proof(FlStore *store, FlCauseSummary *cause)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT repo, hash FROM incident n CROSS JOIN investigated USING (cause, first_bad) "
        "WHERE (n.cause, n.incident) = (?1, ?2) AND hash NOT NULL",
        FL_TEXT(cause->id), FL_INT(cause->incident));

    if (!fl_query_next(q))
        return;

    FlCauseVerdict proof = {.kind = g_strdup("culprit"),
                            .repo = fl_query_dup_utf8(q, 0),
                            .commit = fl_query_dup_text(q, 1),
                            .confirmed = TRUE,
                            .last_seen = G_MAXINT64};

    g_array_prepend_val(cause->verdicts, proof);
}
