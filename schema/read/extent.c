#include "schema/read/extent.h"

#include "schema/read/sql.h"

#define INCIDENTS "FROM incident i WHERE cause = ?1 AND coalesce(branch = ?2, 1) "
/* The active ones; or, of a cause that is over (?3), the last of each branch. */
#define CURRENT                                                                                    \
    INCIDENTS "AND (state = 'active' OR (?3 AND EXISTS (SELECT 1 FROM cause_branch "               \
              "WHERE (cause, incident) = (i.cause, i.incident)))) "

/* clang-format off */
static const char since_onset_sql[] =
    "SELECT count(DISTINCT o.failure) AS failures, count(DISTINCT nullif(o.test, 0)) AS test_count, "
    "count(DISTINCT o.configuration) AS configuration_count "
    "FROM (SELECT branch, min(onset) AS onset " CURRENT "GROUP BY branch) w "
    "CROSS JOIN signature s ON s.cause = ?1 CROSS JOIN occurrence o "
    "ON (o.signature, o.off_branch) = (s.id, 0) AND o.start >= w.onset "
    "CROSS JOIN configuration k ON k.id = o.configuration AND k.branch = w.branch";
/* clang-format on */

json_t *
fl_dup_extent(const json_t *counted)
{
    static const char *const names[] = {"failures", "test_count", "configuration_count"};
    json_t *extent = json_object();

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        fl_json_add(extent, names[i], fl_json_get_integer(counted, names[i]));
    return extent;
}

/* Failures are counted one by one only where no stored count serves. */
void
fl_add_current_extent(FlStore *store, json_t *row, const char *cause, const char *branch)
{
    FlValue over = FL_INT(g_strcmp0(fl_json_get_string(row, "state"), "active") != 0);
    gint64 all =
        fl_select_int(store, "SELECT count(*) " INCIDENTS, FL_TEXT(cause), FL_TEXT(branch));
    g_autoptr(json_t) current =
        all > 1
            ? fl_select_array(store, "SELECT failures, test_count, configuration_count " CURRENT,
                              FL_TEXT(cause), FL_TEXT(branch), over)
            : NULL;
    gint64 count = (gint64)json_array_size(current);

    if (count == 0 || count == all)
        fl_json_set(row, "current", fl_dup_extent(row));
    else if (count == 1)
        fl_json_set(row, "current", fl_dup_extent(json_array_get(current, 0)));
    else
        fl_json_set(
            row, "current",
            fl_select_object(store, since_onset_sql, FL_TEXT(cause), FL_TEXT(branch), over));
}
