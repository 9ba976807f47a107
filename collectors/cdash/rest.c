#include "collectors/cdash/protocol.h"
#include "collectors/cdash/reply.h"
#include "schema/records/error.h"

/* The replies in a build's document. Asked of a parent, each covers all its children. */
enum {
    TESTS,
    UPDATE,
    CONFIGURE,
    ERRORS,
    WARNINGS,
    NOTES,
    N_PAGES
};

static json_t *
fetch_page(FlCdashServer *server, guint page, gconstpointer data, GError **error)
{
    const FlCdashRow *row = data;
    const struct {
        const char *endpoint;
        const char *more;
        gboolean needed;
    } pages[] = {
        [TESTS] = {"viewTest.php", "", TRUE}, /* even with no tests, for the stamp */
        [UPDATE] = {"viewUpdate.php", "", row->has_update},
        [CONFIGURE] = {"viewConfigure.php", "", row->has_configure},
        [ERRORS] = {"viewBuildError.php", "&type=0", row->build_errors > 0},
        [WARNINGS] = {"viewBuildError.php", "&type=1", row->only_warnings},
        [NOTES] = {"viewNotes.php", "", row->has_notes},
    };
    g_autofree char *path = g_strdup_printf("api/v1/%s?buildid=%" G_GINT64_FORMAT "%s",
                                            pages[page].endpoint, row->id, pages[page].more);
    json_t *reply = pages[page].needed
                        ? fl_cdash_server_get(server, path, page == WARNINGS ? NULL : error)
                        : json_null();

    if (reply == NULL && page == WARNINGS)
        return json_null();
    if (reply == NULL)
        g_prefix_error(error, "%s: ", pages[page].endpoint);
    return reply;
}

static json_t *
fetch_build(FlCdashServer *server, const FlCdashRow *row, GError **error)
{
    return fl_cdash_server_map(server, N_PAGES, fetch_page, row, error);
}

/* The id that follows PREFIX in LINK, or 0. */
static gint64
find_id(const char *link, const char *prefix)
{
    const char *found = strstr(link, prefix);

    return found != NULL ? g_ascii_strtoll(found + strlen(prefix), NULL, 10) : 0;
}

/* The link's shape tells the version. Only its numbers are used: it could lead anywhere. */
static gboolean
read_link(FlCdashTest *test, const char *link)
{
    const char *folder = find_id(link, "tests/") > 0 ? "tests/" : "test/";

    test->id = find_id(link, "testDetails.php?test=");
    if (test->id > 0) {
        test->page =
            g_strdup_printf("testDetails.php?test=%" G_GINT64_FORMAT "&build=%" G_GINT64_FORMAT,
                            test->id, find_id(link, "build="));
        test->request = g_strconcat("api/v1/", test->page, NULL);
        return TRUE;
    }
    test->id = find_id(link, folder);
    test->page = g_strdup_printf("%s%" G_GINT64_FORMAT, folder, test->id);
    test->request =
        g_strdup_printf("api/v1/testDetails.php?buildtestid=%" G_GINT64_FORMAT, test->id);
    return test->id > 0;
}

static gboolean
read_test(FlCdashBuild *build, const json_t *row, GError **error)
{
    g_autofree char *link = fl_cdash_dup_text(row, "detailsLink");
    FlCdashTest *test = fl_cdash_build_add_test(build, row, error);

    if (test == NULL)
        return FALSE;
    test->build = fl_cdash_get_count(row, "buildid");
    test->seconds = fl_cdash_get_number(row, "execTimeFull");
    test->subproject = fl_cdash_dup_text(row, "subprojectname");
    fl_cdash_test_read_labels(test, json_object_get(row, "labels"));
    if (link == NULL || !read_link(test, link))
        return fl_fail(error, FL_ERROR_INVALID, "a test has no link to its details");
    return TRUE;
}

static gboolean
read_tests(FlCdashBuild *build, const json_t *reply, GError **error)
{
    static const char *const system[] = {"osname", "osrelease", "osplatform", "compilername",
                                         "compilerversion"};
    const json_t *about = json_object_get(reply, "build");
    const json_t *rows = fl_cdash_require_array(reply, "tests", error);
    const json_t *row;
    gsize i;

    if (rows == NULL)
        return FALSE;
    build->stamp = fl_cdash_dup_text(about, "stamp");
    if (build->stamp == NULL)
        return fl_fail(error, FL_ERROR_NOT_FOUND, "CDash lists the build but does not show it");
    fl_cdash_build_read_system(build, about, system);
    json_array_foreach (rows, i, row) {
        /* CDash makes up a Missing row for each test that only the previous build had. */
        if (!fl_cdash_text_is(row, "status", "Missing") && !read_test(build, row, error))
            return FALSE;
    }
    if (build->tests->len < fl_cdash_get_count(reply, "numPassed") +
                                fl_cdash_get_count(reply, "numFailed") +
                                fl_cdash_get_count(reply, "numNotRun"))
        return fl_fail(error, FL_ERROR_INVALID, "the reply counts more tests than it lists");
    return TRUE;
}

/* CDash 2 turns a hash of digits alone into a number, and rounds it. Its link still has it. */
static char *
dup_revision(const json_t *update)
{
    const json_t *revision = json_object_get(update, "revision");
    const char *link = fl_json_get_string(update, "revisionurl");

    if (json_is_number(revision) && link != NULL) {
        const char *digits = link + strlen(link);

        while (digits > link && g_ascii_isdigit(digits[-1]))
            digits--;
        if (*digits != '\0' && g_ascii_strtod(digits, NULL) == json_number_value(revision))
            return g_strdup(digits);
    }
    return json_is_real(revision) ? NULL : fl_cdash_dup_value(revision);
}

static void
read_directory(FlCdashBuild *build, const json_t *directory)
{
    g_autofree char *folder = fl_cdash_dup_text(directory, "name");
    gboolean at_top = folder == NULL || g_str_equal(folder, ".");
    const json_t *file;
    gsize i;

    json_array_foreach (json_object_get(directory, "files"), i, file) {
        g_autofree char *name = fl_cdash_dup_text(file, "filename");
        g_autofree char *path = at_top ? g_strdup(name) : g_build_filename(folder, name, NULL);
        g_autofree char *commit = fl_cdash_dup_text(file, "revision");
        g_autofree char *author = fl_cdash_dup_text(file, "author");
        g_autofree char *email = fl_cdash_dup_text(file, "email");
        g_autofree char *escaped_once = fl_cdash_dup_html(file, "log");
        g_autofree char *message = fl_cdash_dup_unescaped(escaped_once);

        fl_cdash_build_add_updated_file(build, commit, author, email, message, path);
    }
}

static gboolean
read_update(FlCdashBuild *build, const json_t *reply, GError **error)
{
    /* The groups are the files that were updated, are modified locally and are in conflict. */
    const json_t *updated = json_array_get(json_object_get(reply, "updategroups"), 0);
    const json_t *conflicting = json_array_get(json_object_get(reply, "updategroups"), 2);
    const json_t *update = json_object_get(reply, "update");
    const json_t *directory;
    gsize i;

    if (update == NULL)
        return fl_fail(error, FL_ERROR_INVALID, "the reply has no update");
    build->revision = dup_revision(update);
    build->has_conflicts = json_array_size(json_object_get(conflicting, "directories")) > 0;
    json_array_foreach (json_object_get(updated, "directories"), i, directory)
        read_directory(build, directory);
    return TRUE;
}

static gboolean
read_configures(FlCdashBuild *build, const json_t *reply, GError **error)
{
    const json_t *rows = fl_cdash_require_array(reply, "configures", error);
    const json_t *row;
    gsize i;

    json_array_foreach (rows, i, row) {
        g_autofree char *subproject = fl_cdash_dup_text(row, "subprojectname");
        g_autofree char *command = fl_cdash_dup_text(row, "command");
        g_autofree char *log = fl_cdash_dup_text(row, "output");

        fl_cdash_build_add_configure(build, subproject, command, log,
                                     fl_cdash_get_number(row, "status") != 0);
    }
    return rows != NULL;
}

static char *
dup_in_context(const json_t *row)
{
    static const char *const pieces[] = {"precontext", "text", "postcontext"};
    GString *text = g_string_new(NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autofree char *piece = fl_cdash_dup_html(row, pieces[i]);

        if (piece != NULL)
            g_string_append_printf(text, g_str_has_suffix(piece, "\n") ? "%s" : "%s\n", piece);
    }
    return g_string_free(text, FALSE);
}

static char *
dup_command(const json_t *row)
{
    g_autofree char *program = fl_cdash_dup_text(row, "argumentfirst");
    GString *command = g_string_new(program);
    const json_t *value;
    gsize i;

    json_array_foreach (json_object_get(row, "arguments"), i, value) {
        g_autofree char *argument = fl_cdash_dup_value(value);

        if (argument != NULL)
            g_string_append_printf(command, " %s", argument);
    }
    return g_string_free(command, FALSE);
}

static gboolean
read_failed_command(FlCdashBuild *build, const json_t *row, const char *subproject, GError **error)
{
    g_autofree char *target = fl_cdash_dup_html(row, "targetname");
    g_autofree char *directory = fl_cdash_dup_html(row, "workingdirectory");
    g_autofree char *out = fl_cdash_dup_html(row, "stdoutput");
    g_autofree char *err = fl_cdash_dup_html(row, "stderror");
    g_autofree char *command = dup_command(row);
    FlResult failure = {
        .name = target, .subproject = subproject, .command = command, .directory = directory};

    return fl_cdash_build_add_failed_command(build, failure, out, err, error);
}

static gboolean
read_errors(FlCdashBuild *build, const json_t *reply, GError **error)
{
    const json_t *rows = fl_cdash_require_array(reply, "errors", error);
    const json_t *row;
    gsize i;

    json_array_foreach (rows, i, row) {
        g_autofree char *subproject = fl_cdash_dup_text(row, "subprojectname");
        g_autofree char *text = dup_in_context(row);

        if (json_object_get(row, "text") != NULL)
            fl_cdash_build_add_scraped_error(build, subproject, text);
        else if (!read_failed_command(build, row, subproject, error))
            return FALSE;
    }
    return rows != NULL;
}

static gboolean
read_warnings(FlCdashBuild *build, const json_t *reply, GError **error)
{
    const json_t *row;
    gsize i;

    json_array_foreach (json_object_get(reply, "errors"), i, row) {
        g_autofree char *subproject = fl_cdash_dup_text(row, "subprojectname");
        g_autofree char *line = fl_cdash_dup_html(row, "text");
        g_autofree char *context = dup_in_context(row);
        g_autofree char *out = fl_cdash_dup_html(row, "stdoutput");
        g_autofree char *err = fl_cdash_dup_html(row, "stderror");
        g_autofree char *source = fl_cdash_dup_html(row, "sourcefile");

        fl_cdash_build_begin_warnings(build);
        fl_warnings_add_source(build->warnings, source);
        if (line != NULL)
            fl_cdash_build_add_warning(build, subproject, line, context);
        else
            fl_cdash_build_add_warned_command(build, subproject, out, err);
    }
    return TRUE;
}

static gboolean
read_notes(FlCdashBuild *build, const json_t *reply, GError **error)
{
    const json_t *notes = fl_cdash_require_array(reply, "notes", error);

    fl_cdash_build_read_notes(build, notes);
    return notes != NULL;
}

static gboolean
read_build(FlCdashBuild *build, const json_t *document, GError **error)
{
    static gboolean (*const readers[])(FlCdashBuild *, const json_t *, GError **) = {
        read_tests, read_update, read_configures, read_errors, read_warnings, read_notes};

    build->page = g_strdup_printf("buildSummary.php?buildid=%" G_GINT64_FORMAT, build->row->id);
    for (guint page = 0; page < N_PAGES; page++) {
        const json_t *reply = json_array_get(document, page);

        if ((page == TESTS || json_is_object(reply)) && !readers[page](build, reply, error))
            return FALSE;
    }
    return TRUE;
}

static json_t *
fetch_logs(FlCdashServer *server, const GPtrArray *tests, GError **error)
{
    const FlCdashTest *test = g_ptr_array_index(tests, 0);
    json_t *reply = fl_cdash_server_get(server, test->request, error);

    if (reply == NULL)
        g_prefix_error(error, "testDetails.php: ");
    return reply;
}

static void
read_logs(FlCdashBuild *build, const GPtrArray *tests, const json_t *document)
{
    FlCdashTest *test = g_ptr_array_index(tests, 0);
    const json_t *details = json_object_get(document, "test");

    /* CDash 2 answers for an unknown test too, with no status. */
    if (!json_is_string(json_object_get(details, "status")))
        return;
    fl_cdash_test_read_log(test, details, json_object_get(details, "measurements"));
    /* This is the one reply that leaves "007" a string. */
    if (test->numeric_name)
        fl_cdash_take_text(&test->name, details, "test");
    if (build->row->numeric_name) {
        fl_cdash_take_text(&build->site, details, "site");
        fl_cdash_take_text(&build->name, details, "build");
    }
}

const FlCdashProtocol fl_cdash_rest = {fetch_build, read_build, 1, fetch_logs, read_logs};
