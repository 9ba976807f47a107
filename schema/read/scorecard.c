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
    if (!fl_select_int(store, "SELECT 1 " TESTS_OFF("?1"), FL_TEXT(cause), FL_TEXT(branch)))
        return NULL;
    /* clang-format off */
    return fl_select_object(store,
        "WITH off AS (SELECT t.name, min(i.ended) AS since " TESTS_OFF("?1") "GROUP BY t.name) "
        "SELECT min(since) AS since, count(*) AS test_count, "
        "(SELECT json_group_array(name) FROM (SELECT name FROM off ORDER BY name LIMIT ?3)) "
        "AS 'tests:json' FROM off",
        FL_TEXT(cause), FL_TEXT(branch), FL_INT(NAMED_TESTS));
    /* clang-format on */
}

/* Ids grow with time, so one sweep from the first is far quicker than a search for each build. */
GHashTable *
fl_read_request_builds(FlStore *store, const char *branch, gint64 since)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT id, pull_request FROM build WHERE id >= (SELECT min(+id) FROM build "
                 "WHERE start >= ?1) AND +pull_request NOT NULL AND +start >= ?1 AND NOT voided "
                 "AND (?2 IS NULL OR branch = ?2)",
                 FL_INT(since), FL_TEXT(branch));
    GHashTable *requests = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    while (fl_query_next(q))
        g_hash_table_insert(requests, GSIZE_TO_POINTER(fl_query_int(q, 0)),
                            fl_query_dup_text(q, 1));
    return requests;
}

G_STATIC_ASSERT(FL_ROLE_RETRIED == 4);

GArray *
fl_read_failed_builds(FlStore *store, const char *cause, gint64 since)
{
    return fl_select_ints(
        store,
        "SELECT x.build FROM signature s CROSS JOIN signature_build x "
        "ON (x.signature, x.off_branch) = (s.id, 1) AND x.start >= ?2 WHERE s.cause = ?1 "
        "AND x.failures > (SELECT count(*) FROM edition_occurrence o INDEXED BY retried_occurrence "
        "  WHERE (o.edition, o.signature, o.build) = (x.edition, s.id, x.build) "
        "  AND role = 4 AND off_branch)",
        FL_TEXT(cause), FL_INT(since));
}
