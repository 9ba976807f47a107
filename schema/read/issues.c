#include "schema/read/issues.h"

#include "schema/conclusions/tasks.h"
#include "schema/read/recovery.h"
#include "schema/read/sql.h"

/* They mostly share one reason, so a few tell the story. */
#define MOST_TROUBLES_SHOWN 20

/* Of the cause ?1: its builds b of the followed branches, and their configurations k. A compiler's
 * warning is stored only where it begins and ends. */
#define SHOWN_IN                                                                                   \
    "FROM (SELECT b.build, b.start, b.configuration FROM signature s "                             \
    "  CROSS JOIN signature_build b ON s.cause = ?1 AND b.signature = s.id AND b.off_branch = 0 "  \
    "  UNION ALL SELECT k.build, k.start, k.configuration " WARNING_BUILDS ") b "                  \
    "CROSS JOIN configuration k ON k.id = b.configuration "

/* clang-format off */
static const char branches_sql[] =
    "SELECT x.state, x.flaky, x.perhaps_flaky, r.deleted OR NOT EXISTS ("
    "  SELECT 1 FROM configuration WHERE branch = x.branch AND last_start NOT NULL AND NOT stale), "
    "EXISTS (SELECT 1 FROM incident_test WHERE (cause, incident, flaky) = (?1, x.incident, 0)), "
    "iif(x.state = 'active', (SELECT count(DISTINCT b.build) " SHOWN_IN
    "  WHERE k.branch = x.branch AND b.start >= i.onset "
    "  AND EXISTS (SELECT 1 FROM news_build WHERE build = b.build)), 0), "
    "i.ended, x.branch, i.onset "
    "FROM cause_branch x CROSS JOIN branch r ON r.branch = x.branch "
    "CROSS JOIN incident i ON (i.cause, i.incident) = (x.cause, x.incident) WHERE x.cause = ?1";
/* clang-format on */

GArray *
fl_read_issue_branches(FlStore *store, const char *cause)
{
    g_autoptr(FlQuery) q = fl_query(store, branches_sql, FL_TEXT(cause));
    GArray *branches = g_array_new(FALSE, FALSE, sizeof(FlIssueBranch));

    while (fl_query_next(q)) {
        FlIssueBranch branch = {
            .state = fl_state_from_string(fl_query_text(q, 0)),
            .flaky = fl_query_int(q, 1) != 0,
            .perhaps_flaky = fl_query_int(q, 2) != 0,
            .abandoned = fl_query_int(q, 3) != 0,
            .some_disabled = fl_query_int(q, 4) != 0,
            .news_builds = (guint)fl_query_int(q, 5),
            .ended = fl_query_int(q, 6),
        };

        if (branch.state == FL_STATE_FIXED) {
            FlRecovery recovery =
                fl_read_recovery(store, cause, fl_query_text(q, 7), fl_query_int(q, 8));

            branch.ended = MAX(branch.ended, recovery.since);
            branch.last_run = recovery.until;
        }
        g_array_append_val(branches, branch);
    }
    return branches;
}

GStrv
fl_read_unfiled_causes(FlStore *store)
{
    // clang-format off
    return fl_select_strv(store,
        "SELECT id FROM cause c WHERE state = 'active' AND NOT EXISTS ("
        "  SELECT 1 FROM verdict_cause p CROSS JOIN issue i ON i.verdict = p.verdict "
        "  WHERE p.cause = c.id AND own) "
        "AND id NOT IN (SELECT coalesce((SELECT cause FROM redirect WHERE id = given_to), given_to) "
        "  FROM issue WHERE verdict IS NULL)");
    // clang-format on
}

/* Those of the build `last`. */
#define TESTS                                                                                      \
    "FROM signature s CROSS JOIN occurrence o ON s.cause = ?1 "                                    \
    "AND (o.signature, o.off_branch, o.start, o.build) = (s.id, 0, last.start, last.build) "       \
    "CROSS JOIN test t ON t.id = o.test"

/* clang-format off */
static const char tests_sql[] =
    "SELECT site, name, nullif(branch, '') AS branch, start AS last_seen, "
    "build = last_build AS 'failing:bool', (SELECT count(DISTINCT t.id) " TESTS ") AS test_count, "
    "(SELECT json_group_array(name) FROM (SELECT DISTINCT t.name " TESTS " ORDER BY 1 LIMIT ?2)) "
    "AS 'tests:json' FROM (SELECT k.site, k.name, k.branch, k.last_build, b.build, "
    "  max(b.start) AS start " SHOWN_IN "GROUP BY k.id) last "
    "ORDER BY build IS NOT last_build, name, site, branch";
/* clang-format on */

json_t *
fl_read_tests_by_configuration(FlStore *store, const char *cause, gint64 limit)
{
    return fl_select_array(store, tests_sql, FL_TEXT(cause), FL_INT(limit));
}

char *
fl_read_issue_stamp(FlStore *store)
{
    // clang-format off
    return fl_select_text(store,
        "SELECT json_array(edition(), "
        "  (SELECT group_concat(seq) FROM sqlite_sequence WHERE name IN ('edition_task', 'issue')), "
        "  (SELECT count(*) + count(undone_time) FROM verdict WHERE project = " PROJECT_ID "), "
        "  EXISTS (SELECT 1 FROM task WHERE kind != ?1))",
        FL_INT(FL_TASK_REBUILD));
    // clang-format on
}

gboolean
fl_read_is_classifying(FlStore *store)
{
    return fl_select_int(store, "SELECT 1 FROM task WHERE kind != ?1", FL_INT(FL_TASK_REBUILD)) !=
           0;
}

json_t *
fl_read_tracker(FlStore *store)
{
    return fl_select_object(
        store,
        "SELECT type, url, failing_since NOT NULL AS 'failed:bool', "
        "last_success, last_error, error_time, resume FROM tracker WHERE project = " PROJECT_ID);
}

json_t *
fl_read_issue_troubles(FlStore *store)
{
    // clang-format off
    return fl_select_array(store,
        "SELECT c.id AS cause, " TITLE " AS title, json_extract(v.value, '$.url') AS url, "
        "i.checked AS time, i.problem AS error FROM issue i LEFT JOIN verdict v ON v.id = i.verdict "
        "CROSS JOIN cause c ON c.id = coalesce("
        "  (SELECT cause FROM verdict_cause WHERE verdict = i.verdict), "
        "  (SELECT cause FROM redirect WHERE id = i.given_to), i.given_to) "
        "WHERE i.project = " PROJECT_ID " AND i.problem NOT NULL AND v.undone_time IS NULL "
        "AND (i.state IS NOT 'gone' OR c.state = 'active') ORDER BY i.id DESC LIMIT ?1",
        FL_INT(MOST_TROUBLES_SHOWN));
    // clang-format on
}
