#include "schema/read/builds.h"

#include "schema/read/failures.h"
#include "schema/read/sql.h"
#include "schema/read/verdicts.h"
#include "schema/records/error.h"
#include "schema/records/links.h"

#define VANISHED_NAMES 20

#define BUILD_COLUMNS                                                                              \
    BUILD_NAME                                                                                     \
    ", (SELECT name FROM project WHERE id = b.project) AS project, b.configuration, "              \
    "b.group_name AS 'group', b.host, b.url, b.pull_request, b.voided AS 'voided:bool', "          \
    "b.classified AS 'classified:bool', b.outage AS 'outage:bool', json_object('passed', "         \
    "b.passed, 'failed', b.failed, 'not_run', b.not_run) AS 'tests:json', b.untested, "            \
    "b.build_errors"
#define TEST_COUNT "(b.passed + b.failed + b.not_run)"
#define BUILD_CURSOR "b.start || '.' || b.id AS cursor"
/* ?1 is the project or the configuration, whose index then gives the order. */
#define BUILDS_BY(column)                                                                          \
    "FROM build b WHERE b." column " = ?1 AND b.start <= ?2 AND (b.start, b.id) < (?2, ?3) "
#define NEWEST_FIRST "ORDER BY b.start DESC, b.id DESC"

/* The branch's last build with results before build `this`. */
#define PREVIOUS                                                                                   \
    "(SELECT b.id FROM build b WHERE b.configuration = this.configuration "                        \
    "AND b.start < this.start AND " ON_BRANCH " AND " TEST_COUNT " > 0 "                           \
    "ORDER BY b.start DESC LIMIT 1)"

gint64
fl_read_build_id(FlStore *store, const char *project, const char *site, const char *name,
                 const char *stamp)
{
    return fl_select_int(store,
                         "SELECT b.id FROM build b JOIN project p ON p.id = b.project "
                         "WHERE (p.name, b.site, b.name, b.stamp) = (?1, ?2, ?3, ?4)",
                         FL_TEXT(project), FL_TEXT(site), FL_TEXT(name), FL_TEXT(stamp));
}

static void
add_revisions(const FlCall *call, json_t *build)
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
        g_autofree char *url = fl_link_dup_commit(fl_json_get_string(revision, "url"),
                                                  fl_json_get_string(revision, "commit"));

        fl_json_set(revision, "url", json_string(url));
    }
    fl_json_set(build, "revisions", revisions);
}

#define BUILD_FILTERS                                                                              \
    "AND +b.project = ?5 AND (?6 IS NULL OR b.group_name = ?6) "                                   \
    "AND (?7 IS NULL OR b.pull_request = ?7) AND (?8 IS NULL OR b.site = ?8) "                     \
    "AND (?9 IS NULL OR b.name = ?9) "                                                             \
    "AND (?10 IS NULL OR instr(lower(b.site || ' ' || b.name), lower(?10))) "
#define LIST_BUILDS(column)                                                                        \
    "SELECT " BUILD_COLUMNS ", " BUILD_CURSOR " " BUILDS_BY(column) BUILD_FILTERS NEWEST_FIRST     \
        " LIMIT ?4 + 1"

json_t *
fl_read_builds(const FlCall *call, GError **error)
{
    gint64 configuration = fl_call_get_integer(call, "configuration");
    json_t *page = fl_call_make_page(
        call,
        fl_select_array(
            call->store, configuration != 0 ? LIST_BUILDS("configuration") : LIST_BUILDS("project"),
            FL_INT(configuration != 0 ? configuration : call->project),
            FL_INT(fl_call_get_ceiling(call, 0)), FL_INT(fl_call_get_ceiling(call, 1)),
            FL_INT(call->limit), FL_INT(call->project), FL_TEXT(fl_call_get_string(call, "group")),
            FL_TEXT(fl_call_get_string(call, "pull_request")),
            FL_TEXT(fl_call_get_string(call, "site")), FL_TEXT(fl_call_get_string(call, "name")),
            FL_TEXT(fl_call_get_string(call, "q"))));
    json_t *build = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(page, "items"), i, build)
        add_revisions(call, build);
    return page;
}

/* {count, tests}. A build that has no results has lost them all, which is not this news. */
static json_t *
dup_vanished(FlStore *store, gint64 build, gint64 previous)
{
    g_autoptr(FlResults) now = fl_store_dup_results(store, build, NULL);
    g_autoptr(FlResults) before = fl_store_dup_results(store, previous, NULL);
    g_autoptr(GList) tests = g_hash_table_get_keys(before->winners);
    g_autoptr(json_t) gone = json_array();

    for (GList *test = tests; test != NULL && now->passed + now->failed + now->not_run > 0;
         test = test->next) {
        if (!g_hash_table_contains(now->winners, test->data))
            json_array_append_new(gone, json_integer((json_int_t)GPOINTER_TO_SIZE(test->data)));
    }
    /* A memory check lists only the tests with defects. */
    return fl_select_object(
        store,
        "WITH gone AS MATERIALIZED (SELECT name FROM json_each(?1) j CROSS JOIN test t "
        "  ON t.id = j.value WHERE name NOT GLOB '* (memcheck)') "
        "SELECT (SELECT count(*) FROM gone) AS count, json_group_array(name) AS 'tests:json' "
        "FROM (SELECT name FROM gone ORDER BY name LIMIT ?2)",
        FL_JSON(gone), FL_INT(VANISHED_NAMES));
}

/* Comparing every configuration's tests would read them all, so the totals pick the builds. */
json_t *
fl_read_vanished_tests(FlStore *store, gint64 project)
{
    json_t *items = fl_select_array(
        store,
        "SELECT this.id AS build, this.site, this.name, b.id AS previous FROM configuration c "
        "JOIN build this ON this.id = c.last_build JOIN build b ON b.id = " PREVIOUS
        " WHERE c.project = ?1 AND NOT c.stale AND NOT this.outage AND this.build_errors = 0 "
        "AND this.passed + this.failed + this.not_run BETWEEN 1 AND " TEST_COUNT " - 1 "
        "ORDER BY this.passed + this.failed + this.not_run - " TEST_COUNT ", this.name LIMIT 5",
        FL_INT(project));

    for (gsize i = json_array_size(items); i-- > 0;) {
        json_t *item = json_array_get(items, i);

        json_object_update_new(item, dup_vanished(store, fl_json_get_integer(item, "build"),
                                                  fl_json_get_integer(item, "previous")));
        json_object_del(item, "previous");
        if (fl_json_get_integer(item, "count") == 0)
            json_array_remove(items, i);
    }
    return items;
}

json_t *
fl_read_build(const FlCall *call, GError **error)
{
    FlStore *store = call->store;
    json_t *build = fl_select_object(store, "SELECT " BUILD_COLUMNS " FROM build b WHERE id = ?1",
                                     FL_INT(call->id));
    json_t *previous = fl_select_object(store,
                                        "SELECT " BUILD_NAME " FROM build this JOIN build b "
                                        "ON b.id = " PREVIOUS " WHERE this.id = ?1",
                                        FL_INT(call->id));
    g_autoptr(json_t) standings = fl_read_standings(call);
    json_t *counts = json_object();
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (standings, i, item)
        fl_json_add(counts, fl_json_get_string(item, "standing"), 1);
    add_revisions(call, build);
    fl_json_set(build, "vanished_tests",
                dup_vanished(store, call->id, fl_json_get_integer(previous, "id")));
    fl_json_set(build, "previous", previous);
    fl_json_set(build, "standings", counts);
    fl_json_set(build, "verdicts", fl_read_build_verdicts(store, call->id));
    return build;
}

json_t *
fl_read_tests(const FlCall *call, GError **error)
{
    return fl_call_make_page(
        call, fl_select_array(call->store,
                              "SELECT name, package FROM test WHERE project = ?1 "
                              "AND (?2 IS NULL OR instr(lower(name), lower(?2))) "
                              "ORDER BY name LIMIT ?3 + 1 OFFSET ?4",
                              FL_INT(call->project), FL_TEXT(fl_call_get_string(call, "q")),
                              FL_INT(call->limit), FL_INT(call->cursor[0])));
}

#define LIST_RUNS(column)                                                                          \
    "SELECT " RUN_COLUMNS ", b.voided AS 'voided:bool', " BUILD_CURSOR " " BUILDS_BY(column)       \
        NEWEST_FIRST

/* The current row of BUILDS, and what the test did there. */
static json_t *
dup_run(FlStore *store, FlQuery *builds, FlWinner winner)
{
    json_t *run = fl_query_dup_object(builds);
    gint64 failure = fl_select_int(store,
                                   "SELECT id FROM failure INDEXED BY failure_by_part WHERE (part, "
                                   "test, status) = (?1, ?2, ?3) ORDER BY ordinal",
                                   FL_INT(winner.part), FL_INT(winner.attempt.test),
                                   FL_INT(winner.attempt.status));

    json_object_update_new(
        run, json_pack("{ss sf si so?}", "status", fl_status_to_string(winner.attempt.status),
                       "seconds", winner.attempt.millis / 1000.0, "attempts", (int)winner.attempts,
                       "failure", failure != 0 ? json_integer(failure) : NULL));
    fl_add_cause_of_failure(store, run, failure);
    return run;
}

json_t *
fl_read_results(const FlCall *call, GError **error)
{
    const char *name = fl_call_get_string(call, "test");
    gint64 configuration = fl_call_get_integer(call, "configuration");
    gint64 test = fl_select_int(call->store, "SELECT id FROM test WHERE project = ?1 AND name = ?2",
                                FL_INT(call->project), FL_TEXT(name));

    if (test == 0) {
        fl_fail(error, FL_ERROR_NOT_FOUND, "there is no test \"%s\"", name);
        return NULL;
    }

    g_autoptr(FlQuery) builds = fl_query(
        call->store, configuration != 0 ? LIST_RUNS("configuration") : LIST_RUNS("project"),
        FL_INT(configuration != 0 ? configuration : call->project),
        FL_INT(fl_call_get_ceiling(call, 0)), FL_INT(fl_call_get_ceiling(call, 1)));
    json_t *runs = json_array();

    while ((gint64)json_array_size(runs) <= call->limit && fl_query_next(builds)) {
        FlWinner winner = fl_store_find_winner(call->store, fl_query_int(builds, 0), test);

        if (winner.attempts > 0)
            json_array_append_new(runs, dup_run(call->store, builds, winner));
    }
    return fl_call_make_page(call, runs);
}
