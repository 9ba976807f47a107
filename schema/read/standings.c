#include "schema/read/standings.h"

#include "schema/read/sql.h"
#include "schema/records/branch.h"

json_t *
fl_read_request_build(FlStore *store, gint64 build)
{
    return fl_select_object(
        store,
        "SELECT b.start, b.pull_request, c.name AS configuration, "
        "iif(b.aside, '', b.branch) AS branch, b.ref AS target, "
        "(SELECT json_group_array(json_object('repo', repo, 'hash', hash)) "
        "  FROM build_revision WHERE build = b.id) AS 'revisions:json' "
        "FROM build b CROSS JOIN configuration c ON c.id = b.configuration WHERE b.id = ?1",
        FL_INT(build));
}

json_t *
fl_read_build_causes(FlStore *store, gint64 build)
{
    return fl_select_array(
        store,
        "SELECT cause, failure_count, " IS_LAUNCHER " AS 'launcher:bool', "
        "(SELECT category FROM finding n "
        "  WHERE (n.failure, n.ordinal) = (c.failure, c.ordinal)) AS category "
        "FROM (SELECT s.cause, count(DISTINCT o.failure) AS failure_count FROM occurrence o "
        "  CROSS JOIN signature s ON s.id = o.signature WHERE o.build = ?1 AND NOT o.lane GROUP BY "
        "s.cause) "
        "CROSS JOIN cause c ON c.id = cause ORDER BY failure_count DESC, cause",
        FL_INT(build));
}

GArray *
fl_read_shown_causes(FlStore *store, gint64 build, GStringChunk *strings)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT o.failure, o.test, s.cause, n.test_case, o.role, f.cases, n.incomplete, "
        "f.status "
        "FROM occurrence o CROSS JOIN signature s ON s.id = o.signature "
        "CROSS JOIN failure f ON f.id = o.failure "
        "CROSS JOIN finding n ON (n.failure, n.ordinal) = (o.failure, o.ordinal) "
        "WHERE o.build = ?1 AND NOT o.lane AND s.cause NOT NULL ORDER BY o.failure, o.ordinal",
        FL_INT(build));
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(FlShownCause));

    while (fl_query_next(q)) {
        FlShownCause each = {fl_query_int(q, 0),
                             fl_query_int(q, 1),
                             fl_query_keep_text(q, 2, strings),
                             fl_query_keep_text(q, 3, strings),
                             (FlRole)fl_query_int(q, 4),
                             (guint32)fl_query_int(q, 5),
                             fl_query_int(q, 6) != 0,
                             (FlStatus)fl_query_int(q, 7)};

        g_array_append_val(shown, each);
    }
    return shown;
}

/* Of the repository r. */
#define IS_BASE "r.position IS 0"

static GArray *
read_commits(FlQuery *q)
{
    GArray *commits = g_array_new(FALSE, FALSE, sizeof(FlTestedCommit));

    while (fl_query_next(q)) {
        FlTestedCommit commit = {fl_query_int(q, 0), fl_query_int(q, 1), fl_query_int(q, 2) != 0};

        g_array_append_val(commits, commit);
    }
    return commits;
}

GArray *
fl_read_tested_commits(FlStore *store, const json_t *revisions)
{
    // clang-format off
    g_autoptr(FlQuery) q = fl_query(store,
        "SELECT r.id, k.id, " IS_BASE " FROM (SELECT json_extract(value, '$.repo') AS repo, "
        "    lower(json_extract(value, '$.hash')) AS hash FROM json_each(?1)) v "
        "CROSS JOIN repo r ON r.project = " PROJECT_ID " AND coalesce(v.repo, r.name) = r.name "
        "CROSS JOIN repo_commit k ON k.repo = r.id AND k.hash >= v.hash AND k.hash < v.hash || 'g' "
        "WHERE length(v.hash) >= 7 GROUP BY r.id HAVING count(*) = 1",
        FL_JSON(revisions));
    // clang-format on

    return read_commits(q);
}

GArray *
fl_read_build_commits(FlStore *store, gint64 build, gint64 *start)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT r.id, k.id, " IS_BASE " FROM build_revision v "
                 "CROSS JOIN repo r ON r.project = " PROJECT_ID " AND r.name = v.repo "
                 "CROSS JOIN repo_commit k ON (k.repo, k.hash) = (r.id, v.hash) WHERE v.build = ?1",
                 FL_INT(build));

    *start = fl_select_int(store, "SELECT start FROM build WHERE id = ?1", FL_INT(build));
    return read_commits(q);
}

json_t *
fl_read_unplaced_revision(FlStore *store, gint64 build)
{
    return fl_select_object(store,
                            "SELECT v.repo, v.hash FROM build b "
                            "CROSS JOIN repo r ON r.project = " PROJECT_ID " AND " IS_BASE " "
                            "CROSS JOIN build_revision v ON (v.build, v.repo) = (b.id, r.name) "
                            "WHERE b.id = ?1 AND b.ground = ?2 AND NOT b.scheduled",
                            FL_INT(build), FL_INT(FL_GROUND_UNKNOWN_REVISION));
}

GArray *
fl_read_parents(gint64 commit, gpointer store)
{
    return fl_select_ints(
        store,
        "SELECT parent.id FROM repo_commit k "
        "CROSS JOIN json_each('[\"' || replace(k.parents, ' ', '\",\"') || '\"]') j "
        "CROSS JOIN repo_commit parent ON parent.repo = k.repo AND parent.hash = j.value "
        "WHERE k.id = ?1",
        FL_INT(commit));
}

json_t *
fl_read_tips(FlStore *store)
{
    return fl_select_array(store,
                           "SELECT branch, name, (SELECT k.id FROM repo r CROSS JOIN repo_commit k "
                           "  ON (k.repo, k.hash) = (r.id, b.tip) "
                           "  WHERE r.project = " PROJECT_ID " AND " IS_BASE ") AS tip "
                           "FROM branch b WHERE branch = '' OR EXISTS (SELECT 1 FROM configuration "
                           "  WHERE branch = b.branch AND last_build NOT NULL) ORDER BY branch");
}

/* clang-format off */
#define IS_SHARED(c)                                                                               \
    "EXISTS (SELECT 1 FROM build WHERE configuration = " c ".id AND on_branch "                    \
    "  AND (group_name != 'Experimental' OR url NOT NULL))"
/* The configurations of the branch ?2 that may speak for it. */
#define WITNESSES                                                                                  \
    "SELECT id FROM configuration c WHERE branch = ?2 AND last_build NOT NULL "                    \
    "AND (" IS_SHARED("c") " OR NOT EXISTS (SELECT 1 FROM configuration k "                        \
    "  WHERE k.branch = ?2 AND k.last_start > c.last_start - 30 * 86400 "                          \
    "  AND " IS_SHARED("k") ")) "
/* clang-format on */

GArray *
fl_read_namesakes(FlStore *store, const char *name, const char *branch)
{
    return fl_select_ints(store, WITNESSES "AND name = ?1 AND NOT stale ORDER BY site",
                          FL_TEXT(name), FL_TEXT(branch));
}

GArray *
fl_read_showing_pairs(FlStore *store, const char *cause, const char *branch)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT x.configuration, x.test FROM (" WITNESSES "AND id IN (SELECT configuration "
        "    FROM signature_configuration WHERE signature IN " SIGNATURES ") "
        "  ORDER BY stale, last_start DESC, name, site LIMIT -1) w "
        "CROSS JOIN signature s ON s.cause = ?1 "
        "CROSS JOIN signature_pair x ON (x.signature, x.configuration) = (s.id, w.id)",
        FL_TEXT(cause), FL_TEXT(branch));
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(FlShowingPair));

    while (fl_query_next(q))
        g_array_append_vals(pairs, &(FlShowingPair){fl_query_int(q, 0), fl_query_int(q, 1)}, 1);
    return pairs;
}

GArray *
fl_read_spans(FlStore *store, const char *cause, const char *branch)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT state, onset, last_seen, ended, last_good, first_bad, "
                 "coalesce(first_fixed, (SELECT id FROM build WHERE on_branch AND start = i.ended "
                 "  AND branch = ?2 ORDER BY name, site)) "
                 "FROM incident i WHERE (cause, branch) = (?1, ?2) ORDER BY incident",
                 FL_TEXT(cause), FL_TEXT(branch));
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(FlSpan));

    while (fl_query_next(q)) {
        FlSpan span = {fl_state_from_string(fl_query_text(q, 0)),
                       fl_query_int(q, 1),
                       fl_query_int(q, 2),
                       fl_query_int(q, 3),
                       fl_query_int(q, 4),
                       fl_query_int(q, 5),
                       fl_query_int(q, 6)};

        g_array_append_val(spans, span);
    }
    return spans;
}

gboolean
fl_read_is_flaky_test(FlStore *store, const char *cause, const char *branch, gint64 test)
{
    return fl_select_int(
               store,
               "SELECT 1 FROM incident i CROSS JOIN incident_test t USING (cause, incident) "
               "WHERE (cause, branch, state, flaky) = (?1, ?2, 'active', 1) "
               "AND name = (SELECT name FROM test WHERE id = ?3)",
               FL_TEXT(cause), FL_TEXT(branch), FL_INT(test)) != 0;
}

gboolean
fl_read_is_in_range(FlStore *store, const char *cause, const json_t *merges)
{
    return fl_select_int(store,
                         "SELECT 1 FROM range_commit WHERE cause = ?1 AND NOT fix "
                         "AND hash IN (SELECT value FROM json_each(?2))",
                         FL_TEXT(cause), FL_JSON(merges)) != 0;
}

json_t *
fl_read_other_builds(FlStore *store, const char *cause, const char *request, const char *branch,
                     gint64 from, gint64 until)
{
    return fl_select_array(
        store,
        "SELECT DISTINCT b.id, x.request FROM signature_request x CROSS JOIN build b "
        "ON (b.pull_request, b.configuration, b.start) = (x.request, x.configuration, x.start) "
        "WHERE x.signature IN " SIGNATURES " AND x.start BETWEEN ?2 AND ?3 "
        "AND x.request NOT IN ('', ?4) AND b.branch = ?5 AND NOT b.voided "
        "ORDER BY b.start DESC, x.request, b.name, b.site",
        FL_TEXT(cause), FL_INT(from), FL_INT(until), FL_TEXT(request), FL_TEXT(branch));
}

gboolean
fl_read_has_branch_builds(FlStore *store)
{
    return fl_select_int(store, "SELECT 1 FROM build WHERE on_branch") != 0;
}
