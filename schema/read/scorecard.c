#include "schema/read/scorecard.h"

#include "schema/read/sql.h"
#include "schema/records/occurrence.h"

/* A row of a list has room for no more. */
#define NAMED_TESTS 3

/* Incident i is of the branch ?2, or of any followed one. */
#define OF_BRANCH "i.branch = coalesce(?2, i.branch) "
/* One configuration may pass again while another goes on failing. */
#define END "max(coalesce(i.ended, 0), i.last_seen)"
/* Test t is off in i, which is the newest incident of the cause on its branch. */
#define TESTS_OFF(cause)                                                                           \
    "FROM cause_branch y CROSS JOIN incident i ON (i.cause, i.incident) = (y.cause, y.incident) "  \
    "CROSS JOIN incident_test t ON (t.cause, t.incident, t.flaky) = (i.cause, i.incident, 0) "     \
    "WHERE y.cause = " cause " AND i.state != 'stale' AND " OF_BRANCH
/* Build b is of a pull request for the branch ?2, or for any. */
#define IS_REQUEST "b.pull_request NOT NULL AND NOT b.voided AND (?2 IS NULL OR b.branch = ?2) "

gint64
fl_read_first_start(FlStore *store, const char *branch)
{
    return fl_select_int(store,
                         "SELECT start FROM build WHERE on_branch AND coalesce(branch = ?1, 1) "
                         "ORDER BY start LIMIT 1",
                         FL_TEXT(branch));
}

GStrv
fl_read_scored_causes(FlStore *store, const char *branch, gint64 since)
{
    /* clang-format off */
    return fl_select_strv(store,
        "SELECT id FROM cause c WHERE state IN ('active', 'fixed', 'disabled', 'stale') "
        "AND " IS_FAILURE " "
        "AND (EXISTS (SELECT 1 FROM incident i WHERE i.cause = c.id AND " OF_BRANCH
        "    AND (i.state IN ('active', 'disabled') OR " END " >= ?1)) "
        "  OR EXISTS (SELECT 1 " TESTS_OFF("c.id") "))",
        FL_INT(since), FL_TEXT(branch));
    /* clang-format on */
}

GArray *
fl_read_stints(FlStore *store, const char *cause, const char *branch)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT i.onset, " END ", i.state, i.branch = '', i.last_good NOT NULL, y.flaky, "
                 "y.perhaps_flaky FROM incident i "
                 "CROSS JOIN cause_branch y ON (y.cause, y.branch) = (i.cause, i.branch) "
                 "WHERE i.cause = ?1 AND " OF_BRANCH,
                 FL_TEXT(cause), FL_TEXT(branch));
    GArray *stints = g_array_new(FALSE, FALSE, sizeof(FlStint));

    while (fl_query_next(q)) {
        FlStint stint = {
            .onset = fl_query_int(q, 0),
            .end = fl_query_int(q, 1),
            .state = fl_state_from_string(fl_query_text(q, 2)),
            .on_default = fl_query_int(q, 3) != 0,
            .dated = fl_query_int(q, 4) != 0,
            .flaky = fl_query_int(q, 5) != 0,
            .doubtful = fl_query_int(q, 6) != 0,
        };

        g_array_append_val(stints, stint);
    }
    return stints;
}

json_t *
fl_read_disabled_tests(FlStore *store, const char *cause, const char *branch)
{
    /* clang-format off */
    return fl_select_object(store,
        "WITH off AS (SELECT t.name, min(i.ended) AS since " TESTS_OFF("?1") "GROUP BY t.name) "
        "SELECT * FROM (SELECT min(since) AS since, count(*) AS test_count, "
        "  (SELECT json_group_array(name) FROM (SELECT name FROM off ORDER BY name LIMIT ?3)) "
        "  AS 'tests:json' FROM off) WHERE test_count > 0",
        FL_TEXT(cause), FL_TEXT(branch), FL_INT(NAMED_TESTS));
    /* clang-format on */
}

json_t *
fl_read_blocked_requests(FlStore *store, const char *cause, const char *branch, gint64 since)
{
    return fl_select_object(
        store,
        "SELECT count(DISTINCT nullif(b.pull_request, '')) AS requests, "
        "count(DISTINCT b.id) AS builds FROM signature s CROSS JOIN signature_build x "
        "ON (x.signature, x.off_branch) = (s.id, 1) AND x.start >= ?3 "
        "CROSS JOIN build b ON b.id = x.build WHERE s.cause = ?1 AND " IS_REQUEST
        "AND EXISTS (SELECT 1 FROM occurrence o WHERE o.role != ?4 "
        "  AND (o.signature, o.off_branch, o.start, o.build) = (s.id, 1, x.start, x.build))",
        FL_TEXT(cause), FL_TEXT(branch), FL_INT(since), FL_INT(FL_ROLE_RETRIED));
}

gint64
fl_read_request_count(FlStore *store, const char *branch, gint64 since)
{
    return fl_select_int(store,
                         "SELECT count(DISTINCT nullif(b.pull_request, '')) FROM build b "
                         "WHERE b.start >= ?1 AND " IS_REQUEST,
                         FL_INT(since), FL_TEXT(branch));
}
