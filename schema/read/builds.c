#include "schema/read/builds.h"

#include "schema/facts/trackers.h"
#include "schema/read/failures.h"
#include "schema/read/sql.h"
#include "schema/read/verdicts.h"
#include "schema/records/branch.h"
#include "schema/records/error.h"

#define TESTS_NAMED 20

#define IS_PENDING "EXISTS (SELECT 1 FROM task WHERE build = b.id)"
#define BUILD_COLUMNS                                                                              \
    BUILD_NAME                                                                                     \
    ", " PROJECT_NAME ", " IS_PENDING " AS 'pending:bool', b.configuration, "                      \
    "b.group_name AS 'group', b.host, b.url, b.pull_request, b.voided AS 'voided:bool', "          \
    "b.classified AS 'classified:bool', b.outage AS 'outage:bool', json_object('passed', "         \
    "b.passed, 'failed', b.failed, 'not_run', b.not_run) AS 'tests:json', b.untested, "            \
    "b.build_errors, EXISTS (SELECT 1 FROM part WHERE build = b.id AND partial = 2 AND NOT "       \
    "replaced) "                                                                                   \
    "AS 'stopped:bool'"                                                                            \
    ", b.aside AS 'aside:bool', b.ground AS placed_by, " BRANCH_NAME("b.branch")
#define TEST_COUNT "(b.passed + b.failed + b.not_run)"
#define BUILD_CURSOR "b.start || '.' || b.id AS cursor"
/* With a configuration, ?1, its index gives the order. */
#define BUILDS_BY(condition)                                                                       \
    "FROM build b WHERE " condition " AND b.start <= ?2 AND (b.start, b.id) < (?2, ?3) "
#define OF_CONFIGURATION "b.configuration = ?1"
#define OF_ANY "?1 = 0"
#define NEWEST_FIRST "ORDER BY b.start DESC, b.id DESC"

/* The branch's last build with results before build `this`. */
#define PREVIOUS                                                                                   \
    "(SELECT b.id FROM build b WHERE b.configuration = this.configuration "                        \
    "AND b.start < this.start AND b.on_branch AND " TEST_COUNT " > 0 "                             \
    "ORDER BY b.start DESC LIMIT 1)"

gint64
fl_read_build_id(FlStore *store, const char *project, const char *site, const char *name,
                 const char *stamp)
{
    return fl_select_int(
        store,
        "SELECT b.id FROM received_build b JOIN project p ON p.id = b.project "
        "WHERE (p.name, b.site, b.name, b.stamp) = (?1, ?2, ?3, ?4) ORDER BY b.id DESC",
        FL_TEXT(project), FL_TEXT(site), FL_TEXT(name), FL_TEXT(stamp));
}

static void
complete(const FlCall *call, json_t *build)
{
    json_t *revisions =
        fl_select_array(call->store,
                        "SELECT v.repo, v.hash AS 'commit', v.problem, "
                        "iif(v.problem IS NULL, r.web_url, NULL) AS url FROM build_revision v "
                        "LEFT JOIN repo r ON r.project = ?2 AND r.name = v.repo "
                        "WHERE v.build = ?1 ORDER BY r.position IS NULL, r.position, v.repo",
                        FL_INT(fl_json_get_integer(build, "id")), FL_INT(call->project));
    json_t *revision = NULL;
    gsize i = 0;

    json_array_foreach (revisions, i, revision) {
        const char *web = fl_json_get_string(revision, "url");
        g_autofree char *url =
            fl_link_dup_commit(fl_store_get_forge(call->store, call->project, web), web,
                               fl_json_get_string(revision, "commit"));

        fl_json_set(revision, "url", json_string(url));
    }
    fl_json_set(build, "revisions", revisions);
    if (fl_json_get(build, "placed_by") != NULL)
        fl_json_set(build, "placed_by",
                    json_string(fl_ground_to_string(fl_json_get_integer(build, "placed_by"))));
}

#define BUILD_FILTERS                                                                              \
    "AND (?5 IS NULL OR ?5 = " IS_PENDING ") AND (?6 IS NULL OR b.group_name = ?6) "               \
    "AND (?7 IS NULL OR b.pull_request = ?7) AND (?8 IS NULL OR b.site = ?8) "                     \
    "AND (?9 IS NULL OR b.name = ?9) "                                                             \
    "AND (?10 IS NULL OR instr(lower(b.site || ' ' || b.name), lower(?10))) "                      \
    "AND (?11 IS NULL OR b.branch = ?11 OR (b.branch = '' AND ?11 IN (SELECT name FROM branch "    \
    "WHERE branch = '' UNION SELECT 'HEAD'))) "
#define LIST_BUILDS(condition)                                                                     \
    "SELECT " BUILD_COLUMNS ", " BUILD_CURSOR " " BUILDS_BY(condition) BUILD_FILTERS NEWEST_FIRST  \
        " LIMIT ?4 + 1"
#define LIST_PICKED(ids) LIST_BUILDS("b.id IN (" ids ") AND ?1 IN (0, b.configuration)")

/* The filter that picks fewest is said again, in a way that an index can serve. */
static const char *
choose_list(const FlCall *call)
{
    if (fl_call_get_boolean(call, "pending"))
        return LIST_PICKED("SELECT build FROM task");
    if (fl_call_get_string(call, "pull_request") != NULL)
        return LIST_PICKED("SELECT id FROM build WHERE pull_request = ?7");
    if (fl_call_get_integer(call, "configuration") != 0)
        return LIST_BUILDS(OF_CONFIGURATION);
    if (fl_call_get_string(call, "group") != NULL)
        return LIST_BUILDS("b.group_name = ?6");
    return LIST_BUILDS(OF_ANY);
}

json_t *
fl_read_builds(const FlCall *call, GError **error)
{
    gint64 configuration = fl_call_get_integer(call, "configuration");
    const json_t *pending = json_object_get(call->params, "pending");
    json_t *page = fl_call_make_page(
        call,
        fl_select_array(
            call->store, choose_list(call), FL_INT(configuration),
            FL_INT(fl_call_get_ceiling(call, 0)), FL_INT(fl_call_get_ceiling(call, 1)),
            FL_INT(call->limit), pending != NULL ? FL_INT(json_is_true(pending)) : FL_NULL,
            FL_TEXT(fl_call_get_string(call, "group")),
            FL_TEXT(fl_call_get_string(call, "pull_request")),
            FL_TEXT(fl_call_get_string(call, "site")), FL_TEXT(fl_call_get_string(call, "name")),
            FL_TEXT(fl_call_get_string(call, "q")), FL_TEXT(fl_call_get_string(call, "branch"))));
    json_t *build = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(page, "items"), i, build)
        complete(call, build);
    return page;
}

json_t *
fl_read_all_test_names(FlStore *store, const GArray *tests)
{
    g_autoptr(json_t) ids = json_array();

    for (guint i = 0; i < tests->len; i++)
        json_array_append_new(ids, json_integer(g_array_index(tests, gint64, i)));
    return fl_select_texts(
        store, "SELECT name FROM json_each(?1) j CROSS JOIN test t ON t.id = j.value ORDER BY name",
        FL_JSON(ids));
}

json_t *
fl_read_test_names(FlStore *store, const GArray *tests)
{
    json_t *names = fl_read_all_test_names(store, tests);
    gsize count = json_array_size(names);

    while (json_array_size(names) > TESTS_NAMED)
        json_array_remove(names, json_array_size(names) - 1);
    return json_pack("{s:I, s:o}", "count", (json_int_t)count, "tests", names);
}

GArray *
fl_read_test_counts(FlStore *store)
{
    g_autoptr(FlQuery) q = fl_query(
        store, "SELECT this.id, b.id, this.passed + this.failed + this.not_run, " TEST_COUNT ", "
               "this.build_errors, this.outage, c.stale FROM configuration c "
               "CROSS JOIN build this ON this.id = c.last_build "
               "CROSS JOIN build b ON b.id = " PREVIOUS " ORDER BY this.name");
    GArray *all = g_array_new(FALSE, FALSE, sizeof(FlTestCounts));

    while (fl_query_next(q)) {
        FlTestCounts counts = {
            .build = fl_query_int(q, 0),
            .previous = fl_query_int(q, 1),
            .tests = (guint)fl_query_int(q, 2),
            .previous_tests = (guint)fl_query_int(q, 3),
            .build_errors = (guint)fl_query_int(q, 4),
            .outage = fl_query_int(q, 5) != 0,
            .stale = fl_query_int(q, 6) != 0,
        };

        g_array_append_val(all, counts);
    }
    return all;
}

json_t *
fl_read_build_row(const FlCall *call, gint64 id)
{
    json_t *build = fl_select_object(
        call->store, "SELECT " BUILD_COLUMNS " FROM build b WHERE id = ?1", FL_INT(id));

    if (build != NULL)
        complete(call, build);
    return build;
}

GArray *
fl_read_request_build_ids(FlStore *store, const char *request)
{
    return fl_select_ints(store, "SELECT id FROM build WHERE pull_request = ?1 AND NOT voided",
                          FL_TEXT(request));
}

json_t *
fl_read_build(const FlCall *call)
{
    FlStore *store = call->store;
    json_t *build = fl_read_build_row(call, call->id);

    fl_json_set(build, "previous",
                fl_select_object(store,
                                 "SELECT " BUILD_NAME " FROM build this CROSS JOIN build b "
                                 "ON b.id = " PREVIOUS " WHERE this.id = ?1",
                                 FL_INT(call->id)));
    fl_json_set(build, "verdicts", fl_read_build_verdicts(store, call->id));
    return build;
}

json_t *
fl_read_build_name(FlStore *store, gint64 build)
{
    return fl_select_object(store, "SELECT " BUILD_NAME " FROM build b WHERE id = ?1",
                            FL_INT(build));
}

json_t *
fl_read_tests(const FlCall *call, GError **error)
{
    return fl_call_make_page(
        call,
        fl_select_array(call->store,
                        "SELECT name, package FROM test WHERE project = ?1 AND NOT provisional "
                        "AND (?2 IS NULL OR instr(lower(name), lower(?2))) "
                        "ORDER BY name LIMIT ?3 + 1 OFFSET ?4",
                        FL_INT(call->project), FL_TEXT(fl_call_get_string(call, "q")),
                        FL_INT(call->limit), FL_INT(call->cursor[0])));
}

#define LIST_RUNS(condition) "SELECT id " BUILDS_BY(condition) NEWEST_FIRST

void
fl_read_runs(const FlCall *call, FlRunFunc func, gpointer data)
{
    gint64 configuration = fl_call_get_integer(call, "configuration");
    g_autoptr(FlQuery) q =
        fl_query(call->store, configuration != 0 ? LIST_RUNS(OF_CONFIGURATION) : LIST_RUNS(OF_ANY),
                 FL_INT(configuration), FL_INT(fl_call_get_ceiling(call, 0)),
                 FL_INT(fl_call_get_ceiling(call, 1)));

    while (fl_query_next(q) && func(fl_query_int(q, 0), data))
        continue;
}

json_t *
fl_read_run(FlStore *store, gint64 build, gint64 part, const FlAttempt *attempt)
{
    json_t *run = fl_select_object(
        store,
        "SELECT " RUN_COLUMNS ", " BUILD_CURSOR ", ?5 AS status, "
        "?6 / 1000.0 AS seconds, (SELECT id FROM failure INDEXED BY failure_by_part "
        "  WHERE (part, test, status) = (?2, ?3, ?4) AND " HAS_FAILED(
            "status") " ORDER BY ordinal) AS failure "
                      "FROM build b WHERE id = ?1",
        FL_INT(build), FL_INT(part), FL_INT(attempt->test), FL_INT(attempt->status),
        FL_TEXT(fl_status_to_string(attempt->status)), FL_INT(attempt->millis));

    fl_add_cause_of_failure(store, run, fl_json_get_integer(run, "failure"));
    return run;
}
