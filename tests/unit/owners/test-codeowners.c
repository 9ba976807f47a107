#include "classifiers/owners/codeowners.h"
#include "classifiers/owners/files.h"

/* CASES alternates paths and their owners, with spaces between and "" for none. */
static void
check(const char *place, const char *web, const char *text, const char *const *cases)
{
    g_autoptr(json_t) files = json_pack("[{s:s, s:s}]", "place", place, "text", text);
    g_autoptr(FlCodeowners) codeowners = fl_codeowners_new(files, web, NULL);

    for (; *cases != NULL; cases += 2) {
        g_autofree char *where = NULL;
        g_autofree char *owners = fl_codeowners_dup_owners(codeowners, cases[0], &where);
        g_autofree char *found = g_strdup_printf("%s: %s", cases[0], owners ?: "");
        g_autofree char *wanted = g_strdup_printf("%s: %s", cases[0], cases[1]);

        g_assert_cmpstr(g_strdelimit(found, "\n", ' '), ==, wanted);
    }
}

#define CASES(...) ((const char *const[]){__VA_ARGS__, NULL})

static void
test_github_takes_the_last_line_that_matches(void)
{
    check(".github/CODEOWNERS", NULL,
          "# teams\n* @all\n*.f90 @fortran #and not @this\n/mesh/ @org/mesh mesh@example.org\n"
          "/mesh/generated\ncmake/* @build\nbench/ @speed\n**/data @data\nio/hdf5 @io\n"
          "with\\ space/ @space\n[ab].c @brackets\n!solvers/ @not\n/solvers/ solvers\n",
          CASES("a.c", "@all", "x/y.f90", "@fortran", "mesh/a/b.f90", "@org/mesh mesh@example.org",
                "x/mesh/a.c", "@all", "Mesh/a.c", "@all", "mesh/generated/a.c", "", "cmake/a.cmake",
                "@build", "cmake/x/a.cmake", "@all", "x/bench/y/a.c", "@speed", "bench", "@all",
                "x/data/y/a", "@data", "io/hdf5/a.c", "@io", "x/io/hdf5/a.c", "@all",
                "with space/a.c", "@space", "[ab].c", "@brackets", "solvers/a.c", "@all"));
}

static void
test_gitlab_adds_up_its_sections(void)
{
    check("CODEOWNERS", NULL,
          "*.c @c\n!gen/*.c\n/gen/kept.c @kept\n[Mesh][2] @mesh @@maintainer\nmesh/\n"
          "mesh/io.c @io # and @also\n^[Build files]\nio/CMakeLists.txt @build\nio @file\n"
          "/x/**/[ab].h @headers\n[MESH] @late\nmesh/late.h\n",
          CASES("a.c", "@c", "gen/kept.c", "", "y/mesh/a/b.c", "@c @mesh @@maintainer", "mesh/io.c",
                "@c @io @also", "y/io/CMakeLists.txt", "@build", "io/a.h", "", "x/a.h", "@headers",
                "x/y/z/b.h", "@headers", "mesh/late.h", "@late"));
}

static void
test_gitea_takes_every_expression_that_matches(void)
{
    const char *text = ".*\\\\.c @c # not @this\nmesh/.* @org/mesh\n!(mesh|io)/.* @rest\n"
                       "io/with\\ \\#.* @odd\n(broken @nobody\nio/.*\n";
    const char *const *cases = CASES("mesh/a.c", "@c @org/mesh", "x/mesh/a.h", "@rest", "io/a.h",
                                     "", "io/with #1", "@odd", "io/a.cc", "");

    check(".gitea/CODEOWNERS", NULL, text, cases);
    check("docs/CODEOWNERS", NULL, text, cases);
}

static void
test_the_host_decides_what_the_text_does_not(void)
{
    check("CODEOWNERS", "https://github.com/o/r", ".* @a\n", CASES(".x", "@a", "x", ""));
    check("CODEOWNERS", "https://codeberg.org/o/r", ".* @a\n", CASES("x/y", "@a"));
    check("CODEOWNERS", "https://gitlab.example.org/o/r", "a/b.c @a\n", CASES("x/a/b.c", "@a"));
    check("CODEOWNERS", "https://example.org/gitlab/r", "a/b.c @a\r",
          CASES("x/a/b.c", "", "a/b.c", "@a"));
    check("CODEOWNERS", NULL, ".* @a\n/mesh/ @b\n", CASES("x", "", "mesh/a", "@b"));
}

static void
test_the_tracker_names_the_forge_of_its_host(void)
{
    g_autoptr(json_t) files = json_pack("[{s:s, s:s}]", "place", "CODEOWNERS", "text", "a.c @a");
    g_autoptr(json_t) tracker =
        json_pack("{s:s, s:s}", "type", "gitea", "url", "https://example.org/o/r");
    g_autoptr(FlCodeowners) same = fl_codeowners_new(files, "https://example.org/o/s", tracker);
    g_autoptr(FlCodeowners) other = fl_codeowners_new(files, "https://example.net/o/s", tracker);
    g_autofree char *where = NULL;
    g_autofree char *owners = fl_codeowners_dup_owners(other, "x/a.c", &where);

    g_assert_cmpstr(owners, ==, "@a");
    g_assert_null(fl_codeowners_dup_owners(same, "x/a.c", &where));
}

static void
test_each_forge_has_its_places(void)
{
    g_autoptr(json_t) files = json_pack("[{s:s}, {s:s}, {s:s}]", "place", ".gitlab/CODEOWNERS",
                                        "place", "docs/CODEOWNERS", "place", ".github/CODEOWNERS");
    g_autoptr(FlCodeowners) github = fl_codeowners_new(files, "https://github.com/o/r", NULL);
    g_autoptr(FlCodeowners) gitlab = fl_codeowners_new(files, "https://gitlab.com/o/r", NULL);

    g_assert_cmpstr(fl_codeowners_get_place(github), ==, ".github/CODEOWNERS");
    g_assert_cmpstr(fl_codeowners_get_place(gitlab), ==, "docs/CODEOWNERS");
    g_assert_false(fl_codeowners_is_readable(github));
}

static void
test_a_logged_path_is_the_file_that_fits_best(void)
{
    static const char *const cases[][2] = {
        {"/ci/x/src/a.c", "x/src/a.c"}, {"/ci/y/src/a.c", "src/a.c"}, {"src/a.c", "src/a.c"},
        {"test/a.c", "z/test/a.c"},     {"/ci/mysrc/a.c", NULL},      {"a.c", NULL},
    };
    g_autoptr(json_t) files =
        json_pack("[{ss ss}, {ss ss}, {ss ss}]", "repo", "r", "path", "src/a.c", "repo", "r",
                  "path", "x/src/a.c", "repo", "r", "path", "z/test/a.c");

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(fl_json_get_string(fl_files_find(files, cases[i][0]), "path"), ==,
                        cases[i][1]);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/codeowners/github", test_github_takes_the_last_line_that_matches);
    g_test_add_func("/codeowners/gitlab", test_gitlab_adds_up_its_sections);
    g_test_add_func("/codeowners/gitea", test_gitea_takes_every_expression_that_matches);
    g_test_add_func("/codeowners/host", test_the_host_decides_what_the_text_does_not);
    g_test_add_func("/codeowners/tracker", test_the_tracker_names_the_forge_of_its_host);
    g_test_add_func("/codeowners/places", test_each_forge_has_its_places);
    g_test_add_func("/codeowners/logged-path", test_a_logged_path_is_the_file_that_fits_best);
    return g_test_run();
}
