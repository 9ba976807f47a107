#include "schema/read/gaps.h"
#include "schema/read/sql.h"

#define NAMED_CONFIGURATIONS 20

#define WHERE(condition)                                                                           \
    "SELECT c.id, c.site, c.name FROM configuration c CROSS JOIN build b ON b.id = c.last_build "  \
    "WHERE NOT c.stale AND " condition " ORDER BY c.name, c.site"
#define HAS_REPO                                                                                   \
    "EXISTS (SELECT 1 FROM repo WHERE project = " PROJECT_ID " AND position IS NOT NULL)"
#define REVISIONS "SELECT 1 FROM build_revision WHERE build = b.id"

static const struct {
    const char *kind;
    const char *summary;
    const char *remedy;
    const char *line;
    const char *sql;
} gaps[] = {
    {"no-repository", "No repository is configured, so ranges have no commits and no suspects.",
     "Give faultline a clone, or the URL of one.", "--repo /path/to/source",
     WHERE("NOT " HAS_REPO)},
    {"no-revision", "These builds do not say which commit they tested, so they narrow no range.",
     "Run the update step after ctest_start(). With this setting it changes no file.",
     "set(CTEST_UPDATE_COMMAND git)\nset(CTEST_UPDATE_VERSION_ONLY ON)\nctest_update()",
     WHERE("NOT EXISTS (" REVISIONS ")")},
    {"unknown-revision", "These builds tested a revision that no configured repository holds.",
     "Fetch the branch that they test, or add the repository that it is from.", NULL,
     WHERE(HAS_REPO " AND EXISTS (" REVISIONS " AND problem IS NOT NULL)")},
    {"no-notes", "These builds send no notes, so a changed option or module may go unnoticed.",
     "Attach the CMake cache, and the output of `module list` if you use modules, before "
     "ctest_submit().",
     "list(APPEND CTEST_NOTES_FILES \"${CTEST_BINARY_DIRECTORY}/CMakeCache.txt\")",
     WHERE("NOT EXISTS (SELECT 1 FROM part p JOIN note ON note.part = p.id "
           "WHERE p.build = b.id AND " IS_NOTES_PART ")")},
    {"cut-output", "CTest cut the output of failing tests, and may have dropped the cause.",
     "Keep more of it, and both its ends (CMake 3.24 and later), before ctest_test().",
     "set(CTEST_CUSTOM_MAXIMUM_FAILED_TEST_OUTPUT_SIZE 4000000)\n"
     "set(CTEST_CUSTOM_TEST_OUTPUT_TRUNCATION middle)",
     WHERE("b.cut_output")},
};

json_t *
fl_read_gaps(FlStore *store)
{
    json_t *items = json_array();

    for (gsize i = 0; i < G_N_ELEMENTS(gaps); i++) {
        g_autoptr(json_t) configurations = fl_select_array(store, gaps[i].sql);
        gsize count = json_array_size(configurations);

        for (gsize last = count; last > NAMED_CONFIGURATIONS; last--)
            json_array_remove(configurations, last - 1);
        if (count > 0)
            json_array_append_new(items,
                                  json_pack("{s:s, s:s, s:s, s:s?, s:i, s:O}", "kind", gaps[i].kind,
                                            "summary", gaps[i].summary, "remedy", gaps[i].remedy,
                                            "line", gaps[i].line, "configuration_count", (int)count,
                                            "configurations", configurations));
    }
    return items;
}
