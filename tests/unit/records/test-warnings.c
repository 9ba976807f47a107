#include "classifiers/warnings/identity.h"
#include "schema/records/warnings.h"

static GHashTable *
dup_findings(const char *log)
{
    g_autoptr(FlWarnings) warnings = fl_warnings_new(FALSE);

    fl_warnings_read(warnings, log);
    fl_warnings_finish(warnings);
    return fl_warnings_dup_findings(warnings->text->str);
}

static void
test_forms(void)
{
    static const char *const forms[][2] = {
        {"mesh.c:4:1: \033[01;35mwarning: \033[munused 'n' [-Wunused]",
         "mesh.c: unused 'n' [-Wunused]"},
        {"1>mesh.c(4,9): warning C4101: 'n' is unused [C:\\b\\m.vcxproj]",
         "mesh.c: 'n' is unused [C4101]"},
        {"axpy.cu(12): warning #177-D: unused", "axpy.cu: unused [#177-D]"},
        {"\"mesh.c\", line 4: warning: unused", "mesh.c: unused"},
        {"heat.f90:3:7:\n\n    3 | real x\n      |  1\nWarning: Unused x at (1) [-Wunused]",
         "heat.f90: Unused x [-Wunused]"},
        {"/usr/bin/ld: warning: executable stack", "executable stack"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GHashTable) findings = dup_findings(forms[i][0]);
        g_autoptr(GList) all = g_hash_table_get_values(findings);

        g_assert_cmpuint(g_list_length(all), ==, 1);
        g_assert_cmpstr(((FlFinding *)all->data)->title, ==, forms[i][1]);
    }
}

static void
test_identity(void)
{
    static const struct {
        guint causes;
        const char *log;
    } logs[] = {
        {0,
         "3 warnings generated.\nmake: warning: Clock skew detected.\n\033[\n\033]\n\xff warning"},
        {0, "[CTest: warning suppressed] a.c:1:1: warning: unused"},
        {1, "a.c:1:1: warning: bad ‘%d’ [-Wformat=]\na.c:9:2: warning: bad '%d' [-Wformat]"},
        {1, "a.h:1:1: warning: 'f<int>' is old\na.h:1:1: warning: 'f<std::pair<a, b>>' is old"},
        {1, "a.c:1:1: warning: a frame of 1040 bytes\na.c:1:1: warning: a frame of 1056 bytes"},
        {1, "a.c:1:1: warning: 'u' is used uninitialized in this function\n"
            "a.c:1:1: warning: variable 'u' is uninitialized when used here"},
        {2, "a.c:1:1: warning: unused 'x1'\na.c:1:1: warning: unused 'x2'"},
        {2, "a.c:1:1: warning: unused\nb.c:1:1: warning: unused"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autoptr(GHashTable) findings = dup_findings(logs[i].log);

        g_assert_cmpuint(g_hash_table_size(findings), ==, logs[i].causes);
    }
}

static void
assert_file(const char *log, const char *file)
{
    g_autoptr(GHashTable) findings = dup_findings(log);
    g_autofree char *fingerprint = g_strdup_printf(FL_WARNING_PREFIX "%s |  | unused", file);
    g_autoptr(GList) all = g_hash_table_get_keys(findings);

    g_assert_cmpuint(g_list_length(all), ==, 1);
    g_assert_cmpstr(all->data, ==, fingerprint);
}

static void
test_the_layout_tells_the_file(void)
{
    static const char *const paths[][2] = {
        {"/ci/fluid/solve.c", "fluid/solve.c"},
        {"/src/fluid/solve.c", "fluid/solve.c"},
        {"/src/fluid/src/solve.c", "fluid/src/solve.c"},
        {"/work/night-25/mesh2d/solve.c", "mesh2d/solve.c"},
        {"/home/bot/tide/src/a/b/main.c", "a/b/main.c"},
        {"/home/bot/src/main.c", "main.c"},
        {"/home/bot/tide/main.c", "main.c"},
        {"/ci/tide-gcc/main.c", "main.c"},
        {"/ws/job42/main.c", "main.c"},
        {"/src/20260325/src/main.c", "main.c"},
        {"/data/agent/work/5d3fa0c/main.c", "main.c"},
        {"/tmp/tmp.XqZrT/main.c", "main.c"},
        {"/var/lib/ci/workspace/tide_PR/main.c", "main.c"},
        {"/ci/tide/examples/step-12/main.c", "examples/step-12/main.c"},
        {"/ci/tide/packages/belos/test/main.c", "belos/test/main.c"},
        {"/home/runner/work/tide/tide/a/b/main.c", "a/b/main.c"},
        {"/.../tide/a/b/../c/main.c", "a/c/main.c"},
        {"D:\\a\\1\\s\\a\\b\\main.c", "a/b/main.c"},
        {"../src/main.c", "main.c"},
        {"build-gcc/gen/main.c", "gen/main.c"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *log = g_strconcat(paths[i][0], ":1:1: warning: unused", NULL);

        assert_file(log, paths[i][1]);
    }
}

static void
test_what_is_compiled_tells_the_checkout(void)
{
    assert_file("[1/2] Building C object CMakeFiles/m.dir/main.c.o\n"
                "/any/where/main.c:1:1: warning: unused",
                "main.c");
    assert_file("[ 50%] Building C object a/CMakeFiles/m.dir/__/b/x.c.o\n"
                "In file included from /any/where/b/x.c:1:\n"
                "/any/where/b/../c/d/e.h:1:1: warning: unused",
                "c/d/e.h");
    assert_file("[1/2] Building C object a\\CMakeFiles\\m.dir\\b\\x.c.obj\n"
                "C:\\Jobs (old)\\tide\\a\\b\\x.c(4): warning: unused",
                "a/b/x.c");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/warnings/forms", test_forms);
    g_test_add_func("/warnings/identity", test_identity);
    g_test_add_func("/warnings/layout", test_the_layout_tells_the_file);
    g_test_add_func("/warnings/checkout", test_what_is_compiled_tells_the_checkout);
    return g_test_run();
}
