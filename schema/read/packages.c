#include "schema/read/packages.h"

#include "schema/read/sql.h"

/* More are no longer a list that anybody chooses from. */
#define MOST_PACKAGES "500"

/* clang-format off */
/* Those of the table `chosen` of tests, and of the query SUBPROJECTS. */
#define PACKAGES(subprojects)                                                                      \
    "SELECT * FROM (SELECT package FROM chosen "                                                   \
    "  UNION SELECT value FROM (SELECT DISTINCT labels FROM chosen), json_each(labels) "           \
    "  UNION " subprojects ") WHERE package != '' ORDER BY 1 LIMIT " MOST_PACKAGES

static const char cause_sql[] =
    "WITH chosen AS (SELECT package, labels FROM test WHERE id IN (" CAUSE_TESTS ")) "
    PACKAGES("SELECT " ERROR_SUBPROJECT " FROM cause c CROSS JOIN " NEWEST_ERRORS " AND c.id = ?1");

static const char project_sql[] =
    "WITH chosen AS (SELECT DISTINCT package, labels FROM test "
    "  WHERE project = " PROJECT_ID " AND NOT provisional) "
    PACKAGES("SELECT " ERROR_SUBPROJECT " FROM cause c CROSS JOIN " NEWEST_ERRORS
             " AND c.state = 'active'");
/* clang-format on */

json_t *
fl_read_cause_packages(FlStore *store, const char *cause)
{
    return fl_select_texts(store, cause_sql, FL_TEXT(cause));
}

json_t *
fl_read_project_packages(FlStore *store)
{
    return fl_select_texts(store, project_sql);
}
