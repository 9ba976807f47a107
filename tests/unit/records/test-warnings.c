#include "classifiers/warnings/identity.h"
#include "schema/records/warnings.h"

static GHashTable *
dup_findings(const char *log)
{
    g_autoptr(FlWarnings) warnings = fl_warnings_new(FALSE);

    fl_warnings_read(warnings, log);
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
        {2, "a.c:1:1: warning: unused 'x1'\na.c:1:1: warning: unused 'x2'"},
        {2, "a.c:1:1: warning: unused\nb.c:1:1: warning: unused"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autoptr(GHashTable) findings = dup_findings(logs[i].log);

        g_assert_cmpuint(g_hash_table_size(findings), ==, logs[i].causes);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/warnings/forms", test_forms);
    g_test_add_func("/warnings/identity", test_identity);
    return g_test_run();
}
