#include "classifiers/builds/settings.h"
#include "tests/unit/builds/notes.h"

#define CACHE "/build/CMakeCache.txt"
#define COMMAND FL_NOTE_CONFIGURE_COMMAND

/* EXPECTED has a "kind name: before > after;" for each change. Takes the notes over. */
static void
check(GPtrArray *old_notes, GPtrArray *new_notes, const char *expected)
{
    g_autoptr(GPtrArray) before = fl_settings_find(old_notes);
    g_autoptr(GPtrArray) after = fl_settings_find(new_notes);
    g_autoptr(GArray) changes = fl_settings_compare(before, after);
    g_autoptr(GString) actual = g_string_new(NULL);

    for (guint i = 0; i < changes->len; i++) {
        const FlSettingChange *change = &g_array_index(changes, FlSettingChange, i);

        g_string_append_printf(actual, "%s %s: %s > %s;", change->kind, change->name,
                               change->before ?: "none", change->after ?: "none");
    }
    g_assert_cmpstr(actual->str, ==, expected);
    g_ptr_array_unref(old_notes);
    g_ptr_array_unref(new_notes);
}

static void
test_options(void)
{
    check(NOTES(CACHE, "// Help\nDEBUG:BOOL=OFF\nMPI:BOOL=TRUE\nSIZE:STRING=0\n"),
          NOTES(CACHE, "DEBUG:BOOL=1\r\nMPI:BOOL=on\r\nSIZE:STRING=1\r\n"),
          "option DEBUG: OFF > ON;option SIZE: 0 > 1;");
    check(NOTES(COMMAND, "\"cmake\" \"-DFLAGS:STRING=-O2 -g\" -D GONE=x \"/src\""),
          NOTES(COMMAND, "cmake '-DFLAGS=-O3 -g' -DNEW=ON /src"),
          "option FLAGS: -O2 -g > -O3 -g;option GONE: x > none;option NEW: none > ON;");
    check(NOTES(CACHE, "CC:FILEPATH=/scratch/sw/gcc-12.2/bin/gcc\nCXX:FILEPATH=/opt/gcc/12/g++\n"),
          NOTES(CACHE, "CC:FILEPATH=/scratch/sw/gcc-13.1/bin/gcc\nCXX:FILEPATH=/opt/gcc/13/g++\n"),
          "option CC: .../gcc-12.2/gcc > .../gcc-13.1/gcc;"
          "option CXX: /opt/gcc/12/g++ > /opt/gcc/13/g++;");
}

static void
test_nightly_noise(void)
{
    static const char *const cases[][2] = {
        {"SITE:STRING=node1", "SITE:STRING=node2"},
        {"BUILDNAME:STRING=a-1", "BUILDNAME:STRING=a-2"},
        {"P_BUILD_NUMBER:STRING=7", "P_BUILD_NUMBER:STRING=8"},
        {"MPIEXEC_MAX_NUMPROCS:STRING=32", "MPIEXEC_MAX_NUMPROCS:STRING=64"},
        {"UPLOAD_TOKEN:STRING=one", "UPLOAD_TOKEN:STRING=two"},
        {"DB_PASS:STRING=one", "DB_PASS:STRING=two"},
        {"LICENCE:STRING=one", "LICENCE:STRING=[redacted]"},
        {"COUNT:INTERNAL=1", "COUNT:INTERNAL=2"},
        {"P_GIT_SHA:STRING=1234567", "P_GIT_SHA:STRING=abcdefa"},
        {"LABEL:STRING=1.2-14-g1a2b3c4", "LABEL:STRING=1.2-15-g9f8e7d6"},
        {"WHEN:STRING=2026-03-01T01:00:07", "WHEN:STRING=2026-03-02T01:02:11"},
        {"DATA:PATH=/data/20260301/in", "DATA:PATH=/data/20260302/in"},
        {"DATA:PATH=/builds/Ab3xYz/0/p/data", "DATA:PATH=/builds/q9RsTu/1/p/data"},
        {"OUT:PATH=/home/ci/build-41", "OUT:PATH=/home/ci/build-42"},
        {"OUT:PATH=/tmp/tmp.Xa81bQ", "OUT:PATH=/tmp/tmp.k2LmZp"},
        {"FLAGS:STRING=-I/j/workspace/job/inc -g", "FLAGS:STRING=-I/j/workspace/job@2/inc -g"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        check(NOTES(CACHE, cases[i][0]), NOTES(CACHE, cases[i][1]), "");
}

static void
test_missing_note_changes_nothing(void)
{
    check(NOTES(COMMAND, "cmake -DA=ON", CACHE, "A:BOOL=ON\nB:BOOL=ON\n", "modules.txt", "gcc/12\n",
                FL_NOTE_CONFIGURE_LOG, "-- The C compiler identification is GNU 12.2.0\n"),
          NOTES(COMMAND, "cmake -DA=ON", FL_NOTE_CONFIGURE_LOG, "-- Configuring done\n"), "");
    check(NOTES(COMMAND, "cmake -DA=ON -DB=ON"), NOTES(CACHE, "A:BOOL=OFF\nC:BOOL=ON\n"),
          "option A: ON > OFF;");
}

static void
test_option_added_by_a_commit(void)
{
    check(NOTES(COMMAND, "cmake .", CACHE, "A:BOOL=ON\n"),
          NOTES(COMMAND, "cmake . -DC=ON", CACHE, "A:BOOL=ON\nB:BOOL=ON\nC:BOOL=ON\n"),
          "option C: none > ON;");
    check(NOTES(CACHE, "A:BOOL=ON\n"), NOTES(CACHE, "A:BOOL=ON\nB:BOOL=OFF\nLIB:PATH=/lib\n"), "");
}

static void
test_module_lists(void)
{
    static const char *const forms[][2] = {
        {"env.txt", "Currently Loaded Modules:\n  1) gcc/12 (S)   2) openmpi/4.0.2\n\n  Where:\n"
                    "   S:  Module is Sticky\nInactive Modules:\n  1) hdf5/1.14\n"},
        {"env.txt", "Currently Loaded Modulefiles:\n 1) gcc/12(default)  2) openmpi/4.0.2 <aL>\n"},
        {"env.txt", "Currently Loaded Modulefiles:\ngcc/12\nopenmpi/4.0.2\nHOME=/home\n"},
        {"env.txt", "PATH=/bin\nLOADEDMODULES=gcc/12:openmpi/4.0.2\n"},
        {"/b/module-list.txt", "gcc/12\r\nopenmpi-4.0.2\r\n"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        check(NOTES("modules", "gcc/12\nopenmpi/4.0.1\nucx/1.8\n"), NOTES(forms[i][0], forms[i][1]),
              "module openmpi: 4.0.1 > 4.0.2;module ucx: 1.8 > none;");
}

static void
test_path_that_follows_a_module(void)
{
    check(NOTES("modules", "openmpi/4.0.1\n", CACHE, "MPICC:FILEPATH=/opt/mpi/4.0.1/mpicc\n"),
          NOTES("modules", "openmpi/4.0.2\n", CACHE, "MPICC:FILEPATH=/opt/mpi/4.0.2/mpicc\n"),
          "module openmpi: 4.0.1 > 4.0.2;");
}

static void
test_system_and_variables(void)
{
    check(NOTES(FL_NOTE_SYSTEM, "OSRelease=5.14.0-362.8.1.el9_3.x86_64\nCompilerVersion=12\n",
                "env", "UCX_TLS=sm\nSLURM_JOB_ID=1\n"),
          NOTES(FL_NOTE_SYSTEM, "OSRelease=5.14.0-427.1.1.el9_4.x86_64\nCompilerVersion=13\n",
                "env", "UCX_TLS=rc\nSLURM_JOB_ID=2\n"),
          "compiler CompilerVersion: 12 > 13;os OSRelease: 5.14.0.el9_3 > 5.14.0.el9_4;"
          "variable UCX_TLS: sm > rc;");
    check(NOTES(FL_NOTE_SYSTEM, "OSRelease=6.1.0-17-amd64\n"),
          NOTES(FL_NOTE_SYSTEM, "OSRelease=6.1.0-18-amd64\n"), "");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/settings/options", test_options);
    g_test_add_func("/settings/nightly-noise", test_nightly_noise);
    g_test_add_func("/settings/missing-note", test_missing_note_changes_nothing);
    g_test_add_func("/settings/added-by-a-commit", test_option_added_by_a_commit);
    g_test_add_func("/settings/module-lists", test_module_lists);
    g_test_add_func("/settings/path-follows-module", test_path_that_follows_a_module);
    g_test_add_func("/settings/system-and-variables", test_system_and_variables);
    return g_test_run();
}
