/* A build's document is an array: the parent or plain build, then its children. Each has its lists
 * as plain arrays. Unlike in REST, a parent's tests and errors leave out its children's. */
#include "collectors/cdash/protocol.h"
#include "collectors/cdash/query.h"
#include "collectors/cdash/reply.h"
#include "schema/records/error.h"

/* Rows in one reply. CDash builds a reply in memory, so the larger the rows, the fewer. */
#define LOGS_AT_ONCE 20
#define ERRORS_AT_ONCE 100   /* each with a command's output */
#define NAMES_AT_ONCE 500    /* subprojects, or changed files */
#define TESTS_AT_ONCE 1000   /* without their logs */
#define LABELLED_AT_ONCE 100 /* tests, each with a list of its own */

static const FlCdashQuery about_query = {
    .fields = "id name site { name } stamp updateStep { revision }",
    .extras = "operatingSystemName operatingSystemRelease operatingSystemPlatform compilerName "
              "compilerVersion"};
static const FlCdashQuery configure_query = {.fields = "configure { command log returnValue }"};
static const FlCdashQuery children_query = {
    .list = "children", .fields = "id subProject { name }", .page = NAMES_AT_ONCE};
static const FlCdashQuery notes_query = {
    .list = "notes", .fields = "name text", .page = LOGS_AT_ONCE};
static const FlCdashQuery files_query = {.within = "updateStep",
                                         .list = "updateFiles",
                                         .fields = "fileName revision authorName log status",
                                         .extras = "authorEmail",
                                         .page = NAMES_AT_ONCE};
static const FlCdashQuery tests_query = {
    .list = "tests", .fields = "id name status details runningTime", .page = TESTS_AT_ONCE};
/* The server makes a query for each test's, so the many that pass are left out. */
static const FlCdashQuery labels_query = {.list = "tests",
                                          .filters = "{ne: {status: PASSED}}",
                                          .fields = "id labels { edges { node { text } } }",
                                          .page = LABELLED_AT_ONCE};
static const FlCdashQuery errors_query = {.list = "buildErrors",
                                          .filters = "{eq: {type: ERROR}}",
                                          .fields = "stdOutput stdError command exitCondition",
                                          .extras = "id targetName workingDirectory",
                                          .page = ERRORS_AT_ONCE};

static const FlCdashQuery warnings_query = {
    .list = "buildErrors",
    .filters = "{eq: {type: WARNING}}",
    .fields = "sourceFile stdOutput stdError command exitCondition",
    .extras = "id",
    .page = ERRORS_AT_ONCE};

static gboolean
add_list(FlCdashServer *server, json_t *build, const FlCdashQuery *query, GError **error)
{
    json_t *rows = fl_cdash_query_list(server, fl_cdash_get_count(build, "id"), query, error);

    return rows != NULL && json_object_set_new(build, query->list, rows) == 0;
}

/* Gives BUILD's tests their `labels`, as texts. A build is worth having without them. */
static void
add_labels(FlCdashServer *server, const json_t *build)
{
    const json_t *tests = json_object_get(build, "tests");
    g_autoptr(json_t) failing = json_object();
    json_t *row;
    gsize i;

    json_array_foreach (tests, i, row) {
        if (!fl_cdash_text_is(row, "status", "PASSED"))
            json_object_set(failing, fl_json_get_string(row, "id"), row);
    }

    g_autoptr(json_t) rows =
        json_object_size(failing) > 0
            ? fl_cdash_query_list(server, fl_cdash_get_count(build, "id"), &labels_query, NULL)
            : NULL;

    json_array_foreach (rows, i, row) {
        const json_t *edges = fl_json_get(fl_json_get(row, "labels"), "edges");
        json_t *texts = json_array();

        for (gsize j = 0; j < json_array_size(edges); j++)
            json_array_append(texts,
                              fl_json_get(fl_json_get(json_array_get(edges, j), "node"), "text"));
        json_object_set_new(json_object_get(failing, fl_json_get_string(row, "id")), "labels",
                            texts);
    }
}

typedef struct {
    const FlCdashRow *row;
    const json_t *builds;
} Family;

static json_t *
fetch_member(FlCdashServer *server, guint index, gconstpointer data, GError **error)
{
    const Family *family = data;
    json_t *build = json_array_get(family->builds, index);

    if (family->row->has_configure) {
        g_autoptr(json_t) step =
            fl_cdash_query_build(server, fl_cdash_get_count(build, "id"), &configure_query, error);

        if (step == NULL)
            return NULL;
        json_object_update(build, step);
    }
    if ((family->row->has_tests && !add_list(server, build, &tests_query, error)) ||
        (family->row->build_errors > 0 && !add_list(server, build, &errors_query, error)))
        return NULL;
    add_labels(server, build);
    if (family->row->only_warnings)
        json_object_set_new(
            build, "warnings",
            fl_cdash_query_list(server, fl_cdash_get_count(build, "id"), &warnings_query, NULL));
    return json_incref(build);
}

static json_t *
fetch_build(FlCdashServer *server, const FlCdashRow *row, GError **error)
{
    g_autoptr(json_t) build = fl_cdash_query_build(server, row->id, &about_query, error);
    g_autoptr(json_t) builds = json_array();

    if (build == NULL || (row->is_parent && !add_list(server, build, &children_query, error)) ||
        (row->has_notes && !add_list(server, build, &notes_query, error)))
        return NULL;
    if (json_is_object(json_object_get(build, "updateStep")) &&
        !add_list(server, build, &files_query, error))
        return NULL;
    json_array_append(builds, build);
    json_array_extend(builds, json_object_get(build, "children"));
    return fl_cdash_server_map(server, json_array_size(builds), fetch_member,
                               &(Family){row, builds}, error);
}

static void
read_updated_files(FlCdashBuild *build, const json_t *files)
{
    const json_t *file;
    gsize i;

    json_array_foreach (files, i, file) {
        g_autofree char *commit = fl_cdash_dup_text(file, "revision");
        g_autofree char *author = fl_cdash_dup_text(file, "authorName");
        g_autofree char *email = fl_cdash_dup_text(file, "authorEmail");
        g_autofree char *message = fl_cdash_dup_text(file, "log");
        g_autofree char *path = fl_cdash_dup_text(file, "fileName");

        build->has_conflicts |= fl_cdash_text_is(file, "status", "CONFLICTING");
        if (fl_cdash_text_is(file, "status", "UPDATED"))
            fl_cdash_build_add_updated_file(build, commit, author, email, message, path);
    }
}

static gboolean
read_error(FlCdashBuild *build, const json_t *row, const char *subproject, GError **error)
{
    g_autofree char *out = fl_cdash_dup_text(row, "stdOutput");
    g_autofree char *err = fl_cdash_dup_text(row, "stdError");
    g_autofree char *command = fl_cdash_dup_text(row, "command");
    g_autofree char *exit_condition = fl_cdash_dup_text(row, "exitCondition");
    g_autofree char *target = fl_cdash_dup_text(row, "targetName");
    g_autofree char *directory = fl_cdash_dup_text(row, "workingDirectory");
    FlResult failure = {
        .name = target, .subproject = subproject, .command = command, .directory = directory};

    if (command != NULL || exit_condition != NULL)
        return fl_cdash_build_add_failed_command(build, failure, out, err, error);
    fl_cdash_build_add_scraped_error(build, subproject, out != NULL ? out : err);
    return TRUE;
}

static void
read_warning(FlCdashBuild *build, const json_t *row, const char *subproject)
{
    const char *out = fl_json_get_string(row, "stdOutput");
    const char *err = fl_json_get_string(row, "stdError");

    fl_cdash_build_begin_warnings(build);
    fl_warnings_add_source(build->warnings, fl_json_get_string(row, "sourceFile"));
    if (*(fl_json_get_string(row, "command") ?: "") != '\0' ||
        *(fl_json_get_string(row, "exitCondition") ?: "") != '\0')
        fl_cdash_build_add_warned_command(build, subproject, out, err);
    else
        fl_cdash_build_add_warning(build, subproject, err, out);
}

static gboolean
read_member(FlCdashBuild *build, const json_t *member, GError **error)
{
    g_autofree char *subproject = fl_cdash_dup_text(json_object_get(member, "subProject"), "name");
    const json_t *configure = json_object_get(member, "configure");
    const json_t *row;
    gsize i;

    if (json_is_object(configure)) {
        g_autofree char *command = fl_cdash_dup_text(configure, "command");
        g_autofree char *log = fl_cdash_dup_text(configure, "log");

        fl_cdash_build_add_configure(build, subproject, command, log,
                                     fl_cdash_get_number(configure, "returnValue") != 0);
    }
    json_array_foreach (json_object_get(member, "buildErrors"), i, row) {
        if (!read_error(build, row, subproject, error))
            return FALSE;
    }
    json_array_foreach (json_object_get(member, "warnings"), i, row)
        read_warning(build, row, subproject);
    json_array_foreach (json_object_get(member, "tests"), i, row) {
        FlCdashTest *test = fl_cdash_build_add_test(build, row, error);

        if (test == NULL)
            return FALSE;
        test->id = fl_cdash_get_count(row, "id");
        test->build = fl_cdash_get_count(member, "id");
        test->seconds = fl_cdash_get_number(row, "runningTime");
        test->subproject = g_strdup(subproject);
        fl_cdash_test_read_labels(test, json_object_get(row, "labels"));
        test->page = g_strdup_printf("tests/%" G_GINT64_FORMAT, test->id);
    }
    return TRUE;
}

static gboolean
read_build(FlCdashBuild *build, const json_t *document, GError **error)
{
    static const char *const system[] = {"operatingSystemName", "operatingSystemRelease",
                                         "operatingSystemPlatform", "compilerName",
                                         "compilerVersion"};
    const json_t *about = json_array_get(document, 0);
    const json_t *member;
    gsize i;

    build->stamp = fl_cdash_dup_text(about, "stamp");
    if (build->stamp == NULL)
        return fl_fail(error, FL_ERROR_INVALID, "graphql: the build has no stamp");
    /* The row may show "1.10" as a number. */
    fl_cdash_take_text(&build->name, about, "name");
    fl_cdash_take_text(&build->site, json_object_get(about, "site"), "name");
    build->page = g_strdup_printf("builds/%" G_GINT64_FORMAT, build->row->id);
    build->revision = fl_cdash_dup_text(json_object_get(about, "updateStep"), "revision");
    fl_cdash_build_read_system(build, about, system);
    fl_cdash_build_read_notes(build, json_object_get(about, "notes"));
    read_updated_files(build, json_object_get(about, "updateFiles"));
    json_array_foreach (document, i, member) {
        if (!read_member(build, member, error))
            return FALSE;
    }
    json_array_foreach (document, i, member) {
        if (build->warnings != NULL && json_object_get(member, "warnings") == NULL)
            build->warnings->flags |= FL_WARNINGS_CAPPED;
    }
    return TRUE;
}

static json_t *
fetch_logs(FlCdashServer *server, const GPtrArray *tests, GError **error)
{
    g_autoptr(GString) filters = g_string_new("{any: [");
    FlCdashQuery query = {.list = "tests",
                          .fields = "id command output testMeasurements { name value }",
                          .page = LOGS_AT_ONCE};

    for (guint i = 0; i < tests->len; i++)
        g_string_append_printf(filters, "{eq: {id: \"%" G_GINT64_FORMAT "\"}} ",
                               ((FlCdashTest *)tests->pdata[i])->id);
    query.filters = g_string_append(filters, "]}")->str;
    return fl_cdash_query_list(server, ((FlCdashTest *)tests->pdata[0])->build, &query, error);
}

static void
read_logs(FlCdashBuild *build, const GPtrArray *tests, const json_t *document)
{
    for (guint t = 0; t < tests->len; t++) {
        FlCdashTest *test = g_ptr_array_index(tests, t);
        const json_t *row;
        gsize i;

        json_array_foreach (document, i, row) {
            if (!test->has_log && fl_cdash_get_count(row, "id") == test->id)
                fl_cdash_test_read_log(test, row, json_object_get(row, "testMeasurements"));
        }
    }
}

const FlCdashProtocol fl_cdash_graphql = {fetch_build, read_build, LOGS_AT_ONCE, fetch_logs,
                                          read_logs};

/* For a server that has introspection switched off. */
static const FlCdashProtocol *
probe_by_trial(FlCdashServer *server, gint64 build, GError **error)
{
    static const FlCdashQuery trial = {.fields = "tests(first: 1) { edges { node { output } } }"};
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) reply = fl_cdash_query_build(server, build, &trial, &failure);

    if (reply != NULL || g_error_matches(failure, FL_ERROR, FL_ERROR_NOT_FOUND))
        return &fl_cdash_graphql;
    if (g_error_matches(failure, FL_ERROR, FL_ERROR_UNKNOWN_FORMAT))
        return &fl_cdash_rest;
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

const FlCdashProtocol *
fl_cdash_probe(FlCdashServer *server, gint64 build, GError **error)
{
    g_autoptr(json_t) body =
        json_pack("{s:s}", "query", "query Probe { __type(name: \"Test\") { fields { name } } }");
    g_autoptr(FlHttpReply) reply = fl_cdash_server_send(server, "graphql", body, error);
    g_autoptr(json_t) json = reply != NULL ? fl_cdash_server_read(server, reply, NULL) : NULL;
    const json_t *type = json_object_get(json_object_get(json, "data"), "__type");
    const json_t *field;
    gsize i;

    if (reply == NULL)
        return NULL;
    /* A busy server has not said that it lacks GraphQL. */
    if (reply->status == 429 || (reply->status >= 502 && reply->status <= 504)) {
        fl_http_reply_check(reply, error);
        return NULL;
    }
    if (json_object_get(json, "errors") != NULL)
        return probe_by_trial(server, build, error);
    json_array_foreach (json_object_get(type, "fields"), i, field) {
        if (fl_cdash_text_is(field, "name", "output"))
            return &fl_cdash_graphql;
    }
    return &fl_cdash_rest;
}
