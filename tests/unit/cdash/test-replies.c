#include "collectors/cdash/protocol.h"
#include "collectors/cdash/reply.h"

#define NO_TESTS "{'build': {'stamp': '20260301-0100-Nightly'}, 'tests': []}"

/* JSON with ' for ". */
static json_t *
parse(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *json = json_loads(quoted, 0, NULL);

    g_assert_nonnull(json);
    return json;
}

static gboolean
describe_result(const FlResult *result, gpointer text, GError **error)
{
    g_string_append_printf(text, "[%s %s%s%s: %.*s]", fl_status_to_string(result->status),
                           result->name, result->subproject ? " of " : "",
                           result->subproject ? result->subproject : "", (int)result->output_size,
                           result->output);
    return TRUE;
}

/* The revisions, commits and results of a build's DOCUMENT, or else its error. */
static char *
describe(const FlCdashProtocol *protocol, gint64 build_errors, const char *document)
{
    FlCdashRow row = {.id = 1, .has_build = TRUE, .build_errors = build_errors};
    g_autoptr(FlCdashBuild) build = fl_cdash_build_new(&row);
    g_autoptr(json_t) json = parse(document);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) parts = NULL;
    GString *text;

    if (protocol->read_build(build, json, &error)) {
        for (guint i = 0; i < build->tests->len; i++)
            g_assert_true(fl_cdash_build_spool_test(build, build->tests->pdata[i], "/", NULL));
        parts = fl_cdash_build_finish(build, "/", &error);
    }
    if (parts == NULL)
        return g_strdup(error->message);
    text = g_string_new(NULL);
    for (guint i = 0; i < parts->len; i++) {
        FlPart *part = g_ptr_array_index(parts, i);

        if (part->revision != NULL)
            g_string_append(text, part->revision);
        if (part->kind == FL_PART_UPDATE && part->notes->len > 0)
            g_string_append_printf(text, " %s", ((FlNote *)part->notes->pdata[0])->text);
        fl_part_foreach_result(part, describe_result, text, NULL);
    }
    return g_string_free(text, FALSE);
}

static void
check_rest(gint64 build_errors, const char *document, const char *expected)
{
    g_autofree char *text = describe(&fl_cdash_rest, build_errors, document);

    g_assert_cmpstr(text, ==, expected);
}

static void
test_statuses(void)
{
    check_rest(
        0,
        "[{'build': {'stamp': 's'}, 'tests': ["
        "{'name': 'a', 'status': 'Missing', 'detailsLink': ''},"
        "{'name': 7, 'status': 'Passed', 'details': 'Completed (OTHER_FAULT)', 'detailsLink': "
        "'test/1'},"
        "{'name': 'c', 'status': 'Failed', 'details': 'Completed (Timeout)\\n', 'detailsLink': "
        "'tests/2'},"
        "{'name': 'd', 'status': 'Not Run', 'details': '', 'detailsLink': 'tests/3'},"
        "{'name': 'e', 'status': 'Not Run', 'details': 'Disabled', 'detailsLink': 'tests/4'}]}]",
        "[passed 7: ][timeout c: ][not-run d: ][disabled e: ]");
}

static void
test_absent_is_not_passed(void)
{
    check_rest(0, "[{'build': {'stamp': null}, 'tests': []}]",
               "CDash lists the build but does not show it");
    check_rest(0, "[{'build': {'stamp': 's'}}]", "the reply has no list of tests");
    check_rest(0, "[{'build': {'stamp': 's'}, 'tests': [], 'numFailed': 1}]",
               "the reply counts more tests than it lists");
    check_rest(0, "[{'build': {'stamp': 's'}, 'tests': [{'name': 'a'}]}]",
               "a test has the unknown status \"\"");
    check_rest(2, "[" NO_TESTS ", null, null, {'errors': []}]",
               "CDash counts build errors but lists none");
}

static void
test_revisions(void)
{
    check_rest(0, "[" NO_TESTS ", {'update': []}]", "");
    check_rest(0, "[" NO_TESTS ", {'update': {'revision': ''}}]", "");
    check_rest(0, "[" NO_TESTS ", {'update': {'revision': 3}}]", "3");
    check_rest(0, "[" NO_TESTS ", {'update': {'revision': 1.2345678901234568e+38}}]", "");
    check_rest(0,
               "[" NO_TESTS ", {'update': {'revision': 1.2345678901234568e+38,"
               " 'revisionurl': '/log/?id=0123456789012345678901234567890123456789'}}]",
               "0123456789012345678901234567890123456789");
    check_rest(0,
               "[" NO_TESTS ", {'update': {'revision': 'abc'},"
               " 'updategroups': [{}, {}, {'directories': [{'files': [{'filename': 'a.c'}]}]}]}]",
               "");
}

static void
test_updated_files_make_commits(void)
{
    const char *expected = "abc c1:  Use <span>\nAuthor: Solvers team <>\nM\tsrc/a.c\nM\tb.c\n";
    g_autofree char *graphql =
        describe(&fl_cdash_graphql, 0,
                 "[{'stamp': 's', 'updateStep': {'revision': 'abc'}, 'updateFiles': ["
                 "{'fileName': 'src/a.c', 'revision': 'c1', 'authorName': 'Solvers team', 'log': "
                 "'Use <span>\\nBody', 'status': 'UPDATED'},"
                 "{'fileName': 'local.c', 'revision': 'c0', 'status': 'MODIFIED'},"
                 "{'fileName': 'b.c', 'revision': 'c1', 'status': 'UPDATED'}]}]");

    g_assert_cmpstr(graphql, ==, expected);
    check_rest(0,
               "[" NO_TESTS ", {'update': {'revision': 'abc'}, 'updategroups': [{'directories': ["
               "{'name': 'src', 'files': [{'filename': 'a.c', 'revision': 'c1',"
               " 'author': 'Solvers team', 'log': 'Use &amp;lt;span&amp;gt;'}]},"
               "{'name': '', 'files': [{'filename': 'b.c', 'revision': 'c1'}]}]}]}]",
               expected);
}

static void
test_build_errors_are_the_same_in_both_protocols(void)
{
    const char *expected = "[build-error io of IO: a.c:3: error: no vector<T> &lt;\n]"
                           "[build-error  of IO: \033[1mbefore\nmake: *** Error 1\nafter\n]";
    g_autofree char *graphql = describe(
        &fl_cdash_graphql, 2,
        "[{'stamp': 's'}, {'subProject': {'name': 'IO'}, 'buildErrors': ["
        "{'stdError': 'a.c:3: error: no vector<T> &lt;', 'targetName': 'io', 'exitCondition': '1'},"
        "{'stdError': 'make: *** Error 1', 'stdOutput': '[NON-XML-CHAR-0x1B][1mbefore\\nmake: *** "
        "Error 1\\nafter'}]}]");

    g_assert_cmpstr(graphql, ==, expected);
    check_rest(2,
               "[" NO_TESTS ", null, null, {'errors': ["
               "{'stderror': '<a class=x href=y>a.c:3</a>: error: no vector&lt;T&gt; &amp;lt;',"
               " 'targetname': 'io', 'subprojectname': 'IO'},"
               "{'precontext': '[NON-XML-CHAR-0x1B][1mbefore\\n', 'text': 'make: *** Error 1',"
               " 'postcontext': 'after', 'subprojectname': 'IO'}]}]",
               expected);
}

static void
test_shared_configure_counts_once(void)
{
    check_rest(0,
               "[" NO_TESTS ", null, {'configures': ["
               "{'status': 1, 'output': 'shared', 'subprojectname': 'A'},"
               "{'status': 1, 'output': 'shared', 'subprojectname': 'B'},"
               "{'status': 0, 'output': 'fine', 'subprojectname': 'C'},"
               "{'status': -1, 'output': 'own', 'subprojectname': 'D'}]}]",
               "[configure-error : shared][configure-error  of D: own]");
}

static void
read_day(FlCdashListing *listing, const char *text)
{
    g_autoptr(json_t) reply = parse(text);

    g_assert_true(fl_cdash_listing_read(listing, "", reply, NULL));
}

static void
test_a_build_is_listed_once_in_its_own_group(void)
{
    g_autoptr(FlCdashListing) listing = fl_cdash_listing_new(&(FlCdashSource){0});
    g_autoptr(GPtrArray) rows = NULL;

    read_day(listing, "{'unixtimestamp': 200, 'buildgroups': [{'name': 'Newest', 'builds': ["
                      "{'id': 1, 'site': 's', 'buildname': 'a', 'builddatefull': 150},"
                      "{'id': 2, 'site': 's', 'buildname': 'old', 'builddatefull': 50},"
                      "{'expectedandmissing': 1}]}]}");
    read_day(listing, "{'unixtimestamp': 100, 'buildgroups': ["
                      "{'name': 'Latest', 'builds': [{'id': 1, 'site': 's', 'buildname': 'a', "
                      "'builddatefull': 150}]},"
                      "{'name': 'Nightly', 'builds': [{'id': '1', 'site': 's', 'buildname': 'a',"
                      " 'builddatefull': 150, 'changelink': 'https://example.org/p/pull/80'}]}]}");
    rows = fl_cdash_listing_dup_rows(listing, listing->start);
    g_assert_cmpuint(rows->len, ==, 1);
    g_assert_cmpstr(((FlCdashRow *)rows->pdata[0])->group, ==, "Nightly");
    g_assert_cmpstr(((FlCdashRow *)rows->pdata[0])->change_id, ==, "80");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/replies/statuses", test_statuses);
    g_test_add_func("/replies/absent-is-not-passed", test_absent_is_not_passed);
    g_test_add_func("/replies/revisions", test_revisions);
    g_test_add_func("/replies/updated-files-make-commits", test_updated_files_make_commits);
    g_test_add_func("/replies/build-errors-are-the-same-in-both-protocols",
                    test_build_errors_are_the_same_in_both_protocols);
    g_test_add_func("/replies/shared-configure-counts-once", test_shared_configure_counts_once);
    g_test_add_func("/replies/a-build-is-listed-once-in-its-own-group",
                    test_a_build_is_listed_once_in_its_own_group);
    return g_test_run();
}
