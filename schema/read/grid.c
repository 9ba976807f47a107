#include "schema/read/grid.h"

#include "schema/read/sql.h"

#define WITNESSES 3

GArray *
fl_read_witnesses(FlStore *store, const char *cause, gint64 configuration)
{
    if (configuration == 0)
        return fl_select_ints(store,
                              "SELECT test FROM signature_test WHERE signature IN " SIGNATURES
                              " GROUP BY test "
                              "ORDER BY test != 0, sum(failures) DESC, (SELECT name FROM test "
                              "WHERE id = test) LIMIT ?2",
                              FL_TEXT(cause), FL_INT(WITNESSES));
    return fl_select_ints(store,
                          "SELECT test FROM signature_pair WHERE signature IN " SIGNATURES
                          " AND configuration = ?2 ORDER BY test != 0, own DESC, "
                          "(SELECT name FROM test WHERE id = test) LIMIT ?3",
                          FL_TEXT(cause), FL_INT(configuration), FL_INT(WITNESSES));
}

static GArray *
read_builds(FlQuery *q)
{
    GArray *builds = g_array_new(FALSE, FALSE, sizeof(FlShowingBuild));

    while (fl_query_next(q)) {
        FlShowingBuild build = {fl_query_int(q, 0), fl_query_int(q, 1), fl_query_int(q, 2),
                                (guint)fl_query_int(q, 3)};

        g_array_append_val(builds, build);
    }
    return builds;
}

GArray *
fl_read_showing_builds(FlStore *store, const char *cause, gint64 from, gint64 until)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT build, configuration, start, failures FROM signature_build "
                 "WHERE signature IN " SIGNATURES " AND off_branch = 0 "
                 "AND start BETWEEN ?2 AND ?3 UNION ALL SELECT k.build, k.configuration, k.start, "
                 "1 " WARNING_BUILDS
                 "AND k.position > w.first AND k.start BETWEEN ?2 AND ?3 ORDER BY 3 DESC",
                 FL_TEXT(cause), FL_INT(from), FL_INT(until));

    return read_builds(q);
}

#define BRANCH_BUILDS(condition)                                                                   \
    "SELECT id, configuration, start, 0 FROM build WHERE " condition " AND on_branch "             \
    "AND start BETWEEN ?2 AND ?3 ORDER BY start DESC LIMIT ?4"

GArray *
fl_read_branch_builds(FlStore *store, gint64 configuration, gint64 from, gint64 until, gint64 limit)
{
    g_autoptr(FlQuery) q = fl_query(
        store, configuration != 0 ? BRANCH_BUILDS("configuration = ?1") : BRANCH_BUILDS("true"),
        FL_INT(configuration), FL_INT(from), FL_INT(until), FL_INT(limit));

    return read_builds(q);
}

json_t *
fl_read_shown_configurations(const FlCall *call)
{
    return fl_call_make_page(
        call,
        fl_select_array(
            call->store,
            "SELECT id AS configuration, site, name, nullif(branch, '') AS branch "
            "FROM configuration WHERE id IN ("
            "  SELECT configuration FROM signature_configuration WHERE signature IN " SIGNATURES
            ") ORDER BY configuration.branch, name, site LIMIT ?2 + 1 OFFSET ?3",
            FL_TEXT(call->cause), FL_INT(call->limit), FL_INT(call->cursor[0])));
}

json_t *
fl_read_place(FlStore *store, gint64 build)
{
    return fl_select_object(
        store,
        "SELECT c.site, c.name, b.host, " BRANCH_NAME(
            "c.branch") " FROM build b "
                        "CROSS JOIN configuration c ON c.id = b.configuration WHERE b.id = ?1",
        FL_INT(build));
}
