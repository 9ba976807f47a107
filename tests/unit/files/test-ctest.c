#include <string.h>

#include "schema/records/error.h"
#include "tests/unit/files/describe.h"

#define SITE(body)                                                                                 \
    "<?xml version='1.0'?><Site Name='s' BuildName='b' BuildStamp='20260102-0100-Nightly'>" body   \
    "</Site>"
#define NAMED(name, value)                                                                         \
    "<NamedMeasurement name='" name "'><Value>" value "</Value></NamedMeasurement>"
#define OUTPUT(text) "<Measurement><Value>" text "</Value></Measurement>"
#define TEST(status, name, results)                                                                \
    "<Test Status='" status "'><Name>" name "</Name><Results>" results "</Results></Test>"
#define UPDATE(body)                                                                               \
    "<Update><Site>s</Site><BuildName>b</BuildName><BuildStamp>x</BuildStamp>" body "</Update>"
#define UPDATED(path)                                                                              \
    "<Updated><FullName>" path "</FullName><Author>Solvers "                                       \
    "team</Author><Email>s@example.org</Email><Log>Fix\n\nBody</"                                  \
    "Log><Revision>abc</Revision></Updated>"

static void
test_statuses(void)
{
    static const char *const cases[][2] = {
        {TEST("passed", "t", NAMED("Exit Code", "Completed")), "t passed []\n"},
        {TEST("failed", "t", NAMED("Exit Code", "Failed") OUTPUT("no")), "t failed [no]\n"},
        {TEST("failed", "t", NAMED("Exit Code", "Timeout")), "t timeout []\n"},
        {TEST("failed", "t",
              NAMED("Exit Code", "SEGFAULT")
                  NAMED("Fail Reason", "Required regular expression not found")),
         "t segfault []\n"},
        {TEST("notrun", "t", NAMED("Completion Status", "Disabled")), "t disabled []\n"},
        {TEST("notrun", "t", NAMED("Completion Status", "SKIP_RETURN_CODE=77")), "t skipped []\n"},
        {TEST("notrun", "t", OUTPUT("Unable to find: skip_list")),
         "t not-run [Unable to find: skip_list]\n"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *xml = g_strdup_printf(
            SITE("<Testing><TestList><Test>./t</Test></TestList>%s</Testing>"), cases[i][0]);

        assert_reads_as(xml, cases[i][1]);
    }
}

static void
test_packed_and_marked_output_agree(void)
{
    assert_reads_as(SITE("<Testing>" TEST(
                        "failed", "a", OUTPUT("[NON-XML-CHAR-0x1B][1m[NON-UTF-8-BYTE-0xFF][NON-x]"))
                             TEST("failed", "b",
                                  "<Measurement><Value encoding='base64' "
                                  "compression='gzip'>eJyTjjbM/R/t5++nWxELABvYBFw=====</Value></"
                                  "Measurement>") "</Testing>"),
                    "a failed [\x1b[1m\xff[NON-x]]\nb failed [\x1b[1m\xff[NON-x]]\n");
}

static void
test_subprojects(void)
{
    assert_reads_as(SITE("<Subproject name='Pk'/><Testing>" TEST("passed", "t", "") "</Testing>"),
                    "t@Pk passed []\n");
    assert_reads_as(SITE("<Subproject name='A'><Label>a</Label></Subproject><Testing>"
                         "<Test "
                         "Status='passed'><Name>t</Name><Labels><Label>x</Label><Label>a</Label></"
                         "Labels></Test>" TEST("passed", "u", "") "</Testing>"),
                    "t@A passed []\nu passed []\n");
}

static void
test_build_errors(void)
{
    assert_reads_as(SITE("<Build><Error><Text>e1</Text><PreContext>before\n</PreContext></Error>"
                         "<Warning><Text>w</Text></Warning><Error><Text>e2</"
                         "Text><PostContext>after</PostContext></Error></Build>"),
                    " build-error [before\ne1\ne2\nafter\n]\n");
    assert_reads_as(
        SITE("<Build><Failure type='Warning'/><Failure "
             "type='Error'><Action><TargetName>lib</TargetName></Action>"
             "<Result><StdOut>out</StdOut><StdErr>err</StdErr></Result></Failure></Build>"),
        "lib build-error [out\nerr\n]\n");
    assert_reads_as(
        SITE("<Build><Warning><Text>*** WARNING non-zero return value</Text></Warning></Build>"),
        " build-error [*** WARNING non-zero return value\n]\n");
    assert_reads_as(SITE("<Build><Warning><Text>unused</Text></Warning></Build>"), "");
}

static void
test_configure_and_memcheck(void)
{
    assert_reads_as(
        SITE("<Configure><Log>bad</Log><ConfigureStatus>1</ConfigureStatus></Configure>"),
        " configure-error [bad]\n");
    assert_reads_as(
        SITE("<Configure><Log>ok</Log><ConfigureStatus>0</ConfigureStatus></Configure>"), "");
    assert_reads_as(SITE("<DynamicAnalysis><Test Status='passed'><Name>a</Name><Results><Defect "
                         "type='Memory Leak'>2</Defect></Results><Log>lost</Log></Test>" TEST(
                             "passed", "b", "") "</DynamicAnalysis>"),
                    "a (memcheck) failed [lost]\n");
}

static void
test_update(void)
{
    g_autoptr(Seen) seen = seen_new();

    seen_read(seen, UPDATE("<Revision>007</Revision><Directory>" UPDATED("a.c")
                               UPDATED("b.c") "</Directory>"));
    seen_read(seen, UPDATE("<Revision>Unknown</Revision>"));
    g_assert_cmpstr(seen_get_part(seen, 0)->revision, ==, "007");
    g_assert_cmpstr(((FlNote *)seen_get_part(seen, 0)->notes->pdata[0])->text, ==,
                    "abc:  Fix\nAuthor: Solvers team <s@example.org>\nM\ta.c\nM\tb.c\n");
    g_assert_null(seen_get_part(seen, 1)->revision);
}

static void
test_files_without_results(void)
{
    g_autoptr(Seen) seen = seen_new();

    seen_read(seen, "<?xml version='1.0'?><Done><buildId>1</buildId></Done>");
    seen_read(seen, "<Project name='P'/>");
    g_assert_cmpuint(seen->parts->len, ==, 0);
    seen_read(seen, "<?xml-stylesheet href='a <file:///a>'?><!-- <b> --><Site "
                    "BuildStamp='x'><Coverage/></Site>");
    g_assert_cmpint(seen_get_part(seen, 0)->kind, ==, FL_PART_OTHER);
}

static void
test_every_cut_is_refused(void)
{
    static const char xml[] = SITE("<Testing>" TEST("failed", "t", OUTPUT("no")) "</Testing>");

    for (gsize size = 1; size < strlen(xml); size++)
        assert_refused(xml, (gssize)size, FL_ERROR_INVALID, "line 1, column ");
}

static void
test_refusals(void)
{
    g_autoptr(GString) deep = g_string_new("<Site BuildStamp='x'>");
    g_autofree char *value = g_strnfill(40 << 20, 'x');
    g_autofree char *wide = g_strconcat("<Site BuildStamp='", value, "'/>", NULL);

    for (int i = 0; i < 100; i++)
        g_string_append(deep, "<a>");
    assert_refused(deep->str, -1, FL_ERROR_LIMIT, "nested");
    assert_refused(wide, -1, FL_ERROR_LIMIT, "48 MB");
    assert_refused("<!DOCTYPE Site [<!ENTITY a 'b'>]><Site BuildStamp='&a;'/>", -1, FL_ERROR_LIMIT,
                   "entity");
    assert_refused("<Site Name='s'/>", -1, FL_ERROR_INVALID, "BuildStamp");
    assert_refused(SITE("\n<Testing></Build>"), -1, FL_ERROR_INVALID, "line 2");
    assert_refused("<?xml version='1.0'?><svg/>", -1, FL_ERROR_UNKNOWN_FORMAT, "unknown kind");
    assert_refused("", -1, FL_ERROR_INVALID, "empty");
    assert_refused("Dear diary\n", -1, FL_ERROR_UNKNOWN_FORMAT, "unknown kind");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ctest/statuses", test_statuses);
    g_test_add_func("/ctest/packed-and-marked-output-agree", test_packed_and_marked_output_agree);
    g_test_add_func("/ctest/subprojects", test_subprojects);
    g_test_add_func("/ctest/build-errors", test_build_errors);
    g_test_add_func("/ctest/configure-and-memcheck", test_configure_and_memcheck);
    g_test_add_func("/ctest/update", test_update);
    g_test_add_func("/ctest/files-without-results", test_files_without_results);
    g_test_add_func("/ctest/every-cut-is-refused", test_every_cut_is_refused);
    g_test_add_func("/ctest/refusals", test_refusals);
    return g_test_run();
}
