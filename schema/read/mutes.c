#include "schema/read/mutes.h"

#include "schema/read/sql.h"

/* The incident i of the cause ?1 had not ended by the time ?2. */
#define IS_OPEN "i.cause = ?1 AND coalesce(i.ended > ?2, 1) "
#define IS_RETURN "(i.regression AND i.onset > ?2)"

json_t *
fl_read_mute_start(FlStore *store, const char *cause)
{
    gint64 last_seen = fl_select_int(store,
                                     "SELECT max(last_seen, iif(state = 'fixed', coalesce(ended, "
                                     "0), 0)) FROM cause WHERE id = ?1",
                                     FL_TEXT(cause));

    return fl_select_object(store,
                            "SELECT ?2 AS last_seen, coalesce(sum(test_count), 0) AS test_count, "
                            "coalesce(sum(configuration_count), 0) AS configuration_count, "
                            "(SELECT max(failure) FROM finding) AS last_failure "
                            "FROM incident i WHERE " IS_OPEN,
                            FL_TEXT(cause), FL_INT(last_seen));
}

/* Failures are told apart by their arrival, since one night's builds may all have one start. */
/* clang-format off */
static const char stray_sql[] =
    "WITH shown AS NOT MATERIALIZED (SELECT o.failure, o.start, o.test, o.configuration "
    "  FROM incident i CROSS JOIN signature s ON s.cause = i.cause CROSS JOIN occurrence o "
    "  ON (o.signature, o.off_branch) = (s.id, 0) AND o.start BETWEEN i.onset AND i.last_seen "
    "  CROSS JOIN configuration k ON (k.id, k.branch) = (o.configuration, i.branch) "
    "  WHERE " IS_OPEN "), "
    "seen AS MATERIALIZED (SELECT DISTINCT test, configuration FROM shown WHERE failure <= ?3) "
    "SELECT start, (SELECT name FROM test WHERE id = test AND new_test), "
    "(SELECT name || iif(site = '', '', ' on ' || site) || iif(branch = '', '', ' (' || branch || ')') "
    "  FROM configuration k WHERE k.id = x.configuration AND new_configuration) "
    "FROM (SELECT *, test != 0 AND test NOT IN (SELECT test FROM seen) AS new_test, "
    "  configuration NOT IN (SELECT configuration FROM seen) AS new_configuration "
    "  FROM shown WHERE failure > ?3) x "
    "WHERE new_test OR new_configuration ORDER BY start, failure LIMIT 1";
/* clang-format on */

static void
add_stray(FlStore *store, const char *cause, gint64 last_failure, FlCauseVerdict *mute)
{
    g_autoptr(FlQuery) q =
        fl_query(store, stray_sql, FL_TEXT(cause), FL_INT(mute->last_seen), FL_INT(last_failure));

    if (!fl_query_next(q))
        return;
    mute->course.strayed = fl_query_int(q, 0);
    mute->course.new_test = fl_query_dup_utf8(q, 1);
    mute->course.new_configuration = fl_query_dup_utf8(q, 2);
}

void
fl_add_mute_course(FlStore *store, const char *cause, gint64 last_failure, FlCauseVerdict *mute)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT sum(test_count), sum(configuration_count), "
                 "iif(max(state IN ('active', 'disabled') AND NOT " IS_RETURN "), 0, "
                 "  max(iif(" IS_RETURN ", 0, ended))), "
                 "min(iif(" IS_RETURN ", onset, NULL)) FROM incident i WHERE " IS_OPEN,
                 FL_TEXT(cause), FL_INT(mute->last_seen));

    if (!fl_query_next(q))
        return;
    mute->course = (FlMuteCourse){(guint)fl_query_int(q, 0), (guint)fl_query_int(q, 1),
                                  fl_query_int(q, 2), fl_query_int(q, 3)};
    /* This reads every failure of the incidents, so it is left out where it cannot matter. */
    if (mute->spreads && (mute->course.test_count > mute->test_count ||
                          mute->course.configuration_count > mute->configuration_count))
        add_stray(store, cause, last_failure, mute);
}
