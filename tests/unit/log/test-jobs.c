/* Which line of a whole job's log is shown, when there is no baseline. */
#include "classifiers/log/explain.h"

/* The evidence is the line that starts with HERE, which is taken out. AGES stands for many lines of
 * a build that goes on. */
#define HERE "@"
#define AGES "&\n"
#define AGES_LINES 400
#define THRICE(text) text text text
#define WORK THRICE(THRICE("[ 4%] Building C object grid.o\ncc -c grid.c\n"))
/* A test's entry in LastTest.log, up to its verdict. */
#define RECORD(output)                                                                             \
    "1/3 Test: grid\nCommand: grid\nOutput:\n" output "<end of output>\nTest time = 0.1 "          \
    "sec\n----\n"
#define GITHUB_END "##[error]Process completed with exit code 1.\n"
#define CHORE(output) "##[group]Run ./chore\n" output GITHUB_END
#define TASK(text) "[task 2026-01-02T03:04:05.678Z] 03:04:05     INFO - " text "\n"
#define NOT_RUN(name)                                                                              \
    "    Start 1: " name "\nCould not find executable /b/" name                                    \
    "\nLooked in the following places:\n/b/" name "\n1/2 Test #1: " name                           \
    " ....***Not Run   0.00 sec\n"

static const struct {
    const char *name;
    const char *log;
} jobs[] = {
    {"a-skip-is-no-evidence", HERE "the halo differs\nplot.sh ...... skipped: gnuplot not found\n"},
    {"a-heading-over-a-count-is-no-guess", HERE "the halo differs\n| missing cells:\n| 0\n"},
    {"a-count-is-no-guess", "missing cells:\n0\n" HERE "the solver gave an error\n"},
    {"a-guess-is-below-its-heading", "The depths differ:\n\n" HERE "cell 4 is 3.2 m deep\n"},
    {"a-report-names-its-message",
     "The check failed:\nStep: open the sluice\n\nFailure message:\n" HERE "the basin is dry\n"},
    {"a-field-may-be-the-message", "The check failed:\n" HERE "Basin: it is dry\n"},
    {"mesons-probes-may-fail",
     "Running compile:\nCompiler stderr:\n/usr/bin/ld: cannot find -lmetis\n\n" HERE
     "src/meson.build:4:0: ERROR: Dependency \"zlib\" not found\n"},
    {"mesons-probe-ends-with-its-answer",
     "Running compile:\n/usr/bin/ld: cannot find -lmetis\nLibrary metis found: NO\n" HERE
     "ERROR: the build folder is not writable\n"},
    {"a-build-goes-on-after-mesons-probes",
     "Running compile:\n/usr/bin/ld: cannot find -lmetis\nBuild targets in project: 2\n" HERE
     "a.c:1:2: error: expected ';'\n"},
    {"the-first-case-comes-before-a-later-exception",
     "[ RUN      ] A.b\n" HERE
     "a.cpp:3: Failure\nFailed\n[  FAILED  ] A.b (0 ms)\n[ RUN      ] A.c\n"
     "C++ exception with description \"a torn mesh\" thrown in the test body.\n[  FAILED  ] A.c (0 "
     "ms)\n"},
    {"a-script-only-repeats-that-tests-failed",
     "____ test_grid ____\n" HERE "E   assert 3 == 4\n=== short test summary info ===\n"
     "Traceback (most recent call last):\nRuntimeError: 1 of 9 tests failed\n"},
    {"a-chore-may-fail",
     CHORE("cp: cannot stat 'cache': No such file or directory\n") "##[group]Run make check\n" AGES
         HERE "ERROR: a torn mesh\n" GITHUB_END},
    {"a-short-step-with-a-known-error-is-no-chore",
     CHORE(HERE "a.c:1:2: error: expected ';'\n") "##[group]Run make check\n" AGES
                                                  "ERROR: a torn mesh\n" GITHUB_END},
    {"tidying-up-does-not-excuse-a-chore",
     CHORE(HERE "ERROR: the deck is gone\n") CHORE("ERROR: there is no report to send\n")},
    {"a-build-that-went-on-from-its-configuration",
     "Project ERROR: no plotting library\n" THRICE(THRICE(THRICE(THRICE(
         THRICE("reading a.pro\nreading b.pro\n"))))) THRICE(THRICE("compiling a.c\nlinking a\n"))
         HERE "a.c:1:2: error: expected ';'\nmake: *** [a.o] Error 1\n"},
    {"make-does-not-mean-an-old-error-of-configuration",
     "Project ERROR: no plotting library\n" AGES HERE
     "the table is invalid\nmake: *** [table] Error 1\n"},
    {"make-may-mean-an-old-error-of-a-compiler",
     HERE "a.c:1:2: error: expected ';'\n" AGES "make: *** [a.o] Error 1\n"},
    {"ninjas-next-scan-is-no-output",
     "FAILED: a.o.ddi\nscan a.cpp\n" HERE
     "scan: Befehl nicht gefunden\n[2/9] Scanning b.cpp for CXX dependencies\n"
     "ninja: build stopped: subcommand failed.\n"},
    {"a-pass-may-name-a-crash", "ok 1 - survives a Segmentation fault\n" HERE "the halo differs\n"},
    {"a-pass-may-name-a-cause",
     "test_full: No space left on device ... ok\n" HERE "ERROR: a torn mesh\n"},
    {"a-pass-in-capitals", " DAXPY  PASSED THE TESTS OF ERROR HANDLING\n" HERE " DDOT is wrong\n"},
    {"an-error-may-say-passed", HERE "ERROR: a null mesh was passed\n"},
    {"no-guess-from-a-passed-block",
     "TEST_0\nthe deck is invalid\nTEST_0: Result = PASSED\nTEST_1\n" HERE
     "End Result: TEST FAILED\n"},
    {"a-steps-script-is-not-its-output",
     "##[group]Run ./lint\n./lint || die FATAL: lint did not pass\nshell: /bin/bash -e "
     "{0}\n##[endgroup]\n" HERE "grid.c is not formatted\n" GITHUB_END},
    {"a-group-of-output-counts",
     "##[group]Run ./lint\n" HERE "FATAL: no such unit\n##[endgroup]\nbye now\n" GITHUB_END},
    {"an-outlived-error-gives-way-to-the-last-words",
     "##[group]Run ./all\nERROR: the cache is cold\n" AGES HERE
     "grid.c needs a licence header\n" GITHUB_END},
    {"an-error-before-a-long-clean-up-stays",
     HERE "ERROR: the mesh is torn\nmake: *** [check] Error 1\n" AGES GITHUB_END},
    {"a-retry-that-passed-fails-nothing",
     "1/2 Test #1: one ....***Failed  0.1 sec\nFATAL: no luck today\n    Start 1: one\n"
     "    Test #1: one ....   Passed  0.1 sec\n2/2 Test #2: two ....***Failed  0.1 sec\n" HERE
     "ERROR: a torn mesh\n"},
    {"a-second-run-that-passed-excuses-nothing",
     "1/1 Test #1: one ....***Failed  0.1 sec\n" HERE
     "FATAL: no luck today\n1/1 Test #1: one ....   Passed  0.1 sec\n"},
    {"automake-heading-gives-way-to-its-output",
     "FAIL: grid\nXFAIL: old\n==========\nFATAL: as expected\nXFAIL old (exit status: 1)\n\nFAIL: "
     "grid\n==========\n" HERE "depths differ\n1 2 3\nFAIL grid (exit status: 1)\n"},
    {"a-closing-word-is-no-error",
     "error: linking with `cc` failed: exit status: 1\n" HERE "note: cc: error: no such setting\n"
     "error: could not compile `grid` due to 1 previous error\n"},
    {"only-the-failed-stage-of-a-package-counts",
     "Executing(%build): /bin/sh\nFATAL: a probe gave up\nExecuting(%check): /bin/sh\n" HERE
     "the halo differs\n"
     "error: Bad exit status from /var/tmp/rpm-tmp.1 (%check)\nERROR: Command failed: rpmbuild\n"},
    {"a-package-whose-tests-were-excused",
     "Executing(%check): /bin/sh\nFATAL: no bus\nmake: *** [check] Error 2\n"
     "Processing files: tide-1.0-1.x86_64\n" HERE "error: Bad owner: /usr/bin/tide\n"
     "RPM build errors:\nEXCEPTION: Command failed. See logs for output.\n"},
    {"a-debian-build-goes-by-steps",
     "   dh_auto_configure\nFATAL: a probe gave up\n   dh_auto_test\n" HERE "the halo differs\n"
     "dpkg-buildpackage: error: debian/rules binary subprocess returned exit status 2\n"},
    {"an-arch-build-goes-by-steps",
     "==> Starting build()...\nFATAL: a probe gave up\n==> Starting check()...\n" HERE
     "the halo differs\n==> ERROR: A failure occurred in check().\n"},
    {"a-gentoo-build-goes-by-steps",
     ">>> Compiling source in /t ...\nFATAL: a probe gave up\n>>> Test phase: sci/tide\n" HERE
     "the halo differs\n * ERROR: sci/tide-1::gentoo failed (test phase):\n"},
    {"a-nix-build-goes-by-steps",
     "tide> Running phase: buildPhase\ntide> FATAL: a probe gave up\n"
     "tide> Running phase: checkPhase\n" HERE "tide> the halo differs\n"
     "error: builder for '/nix/store/a-tide.drv' failed with exit code 1\n"},
    {"a-probe-behind-the-clock-of-ts",
     "May  4 09:15:02 -- Performing Test HAVE_AVX - Failed\nMay  4 09:15:02 CMake Error at "
     "CMakeLists.txt:4 (message):\n" HERE "May  4 09:15:02   The mesh library is too old\n"},
    {"an-error-behind-mocks-prefix",
     HERE "BUILDSTDERR: configure: error: MPI is required\nBUILDSTDERR: FATAL: giving up\n"},
    {"an-error-behind-teamcitys-prefix",
     HERE "[09:15:02]W:\t [Step 1/2] configure: error: MPI is required\nFATAL: giving up\n"},
    {"an-error-behind-buildkites-clock",
     HERE "\033_bk;t=1700000000000\aconfigure: error: MPI is required\nFATAL: giving up\n"},
    {"lit-shows-the-output-of-its-failed-test",
     "FAIL: Tide :: add.ll (1 of 2)\n******************** TEST 'Tide :: add.ll' FAILED "
     "********************\n" HERE "the halo differs\n********************\nERROR: no report\n"},
    {"a-compiler-may-try-something-out",
     "probe.c:1:10: fatal error: zstd.h: No such file or directory\n" WORK AGES HERE
     "grid.c:4:1: error: expected ';'\nmake: *** [grid.o] Error 1\n"},
    {"a-compile-error-that-make-names-late", HERE
     "mesh.c:1:10: fatal error: zstd.h: No such file or directory\n" WORK AGES
     "make: *** [mesh.o] Error 1\ngrid.c:4:1: error: expected ';'\nmake: *** [grid.o] Error 1\n"},
    {"pending-examples-fail-nothing",
     "Pending: (Failures listed here are expected)\nKeyError: a known gap\n  from "
     "a.rb:4\nFailures:\n1) Grid refines\n" HERE "Failure/Error: expect(cells).to eq 4\n"},
    {"a-failed-test-beats-the-noise-of-others",
     "ERROR: a refusal that a test asked for\nmesh.GridTest > refines FAILED\n" HERE
     "    java.lang.AssertionError at GridTest.java:4\n* What went wrong:\nExecution failed for "
     "task ':test'.\nBUILD FAILED\n"},
    {"an-error-that-the-build-worked-past",
     "##[group]Run ./ci\nsh: 1: lsb_release: not found\nthe cache is missing\n" WORK HERE
     "grid.c needs a licence header\n" GITHUB_END},
    {"a-parallel-build-works-past-its-error",
     HERE "ERROR: a torn mesh\nmake[1]: *** [mesh.c] Error 1\n" WORK
          "make: *** [all] Error 2\n" GITHUB_END},
    {"an-annotation-does-not-end-a-job",
     "##[group]Run setup\n##[error]pip is old\none\ntwo\nthree\n##[group]Run make\n" HERE
     "ERROR: a torn mesh\n" GITHUB_END},
    {"an-action-fails-by-its-annotation",
     "##[group]Run setup\n" HERE "##[error]No such version\n##[group]Run report\n"
     "FATAL: there are no results\n" GITHUB_END},
    {"an-annotation-stands-if-nothing-else-fails",
     "##[group]Run lint\n" HERE "##[error]A line is long\none\ntwo\nthree\n##[group]Run report\n"
     "FATAL: there are no results\n"},
    {"cmakes-probes-fail-nothing",
     "CMake Error at CMakeLists.txt:4 (message):\n" HERE "  Threads are needed\n"
     "Run Build Command(s):make cmTC_1a/fast\nsrc.c:(.text+0x9): undefined reference to `spawn'\n"
     "make[1]: *** [CMakeFiles/cmTC_1a.dir/build.make:9: cmTC_1a] Error 1\n"
     "Run Build Command(s):ninja cmTC_2b\nFAILED: cmTC_2b\nld: cannot find -lspawn\n"},
    {"a-commands-last-words-under-make",
     "./gen\n" HERE "a terminal is needed\nmake: *** [table.c] Error 1\n"},
    {"a-command-line-is-no-last-word", "cc -c grid.c\n" HERE "make: *** [grid.o] Error 1\n"},
    {"a-line-with-no-words-is-no-last-word",
     "./gen\n" HERE "a terminal is needed\n=====\nmake: *** [table.c] Error 1\n"},
    {"a-starred-message-shows-its-start",
     "*** Step two\n***\n" HERE
     "*** Plots are switched off.\n*** Switch them on first.\n***\nmake: *** [plots] Error 1\n"},
    {"ctest-did-not-find-the-program",
     "    Start 1: grid\n" HERE
     "Could not find executable /b/grid\n1/1 Test #1: grid ....***Not Run   0.00 sec\n"},
    {"mozillas-passing-tests-print-errors",
     TASK("TEST-START | a.js") TASK("GECKO(41) | FATAL: as the test asks") TASK("TEST-OK | a.js")
         TASK("TEST-START | b.js") HERE TASK("TEST-UNEXPECTED-FAIL | b.js | too few cells")
             TASK("TEST-START | c.js") TASK("GECKO(41) | FATAL: as this one asks")
                 TASK("SUITE-END | took 4s")},
    {"mozillas-failed-test-keeps-its-error",
     TASK("TEST-START | b.js") HERE TASK("PID 41 | Assertion failure: cells > 0, at grid.cpp:4")
         TASK("TEST-PASS | b.js | it loads") TASK(
             "PROCESS-CRASH | application crashed [@ refine] | b.js") TASK("TEST-START | c.js")},
    {"mozillas-expected-failure-is-no-evidence",
     HERE TASK("the halo differs") TASK("TEST-ERROR | a.html | took 4ms")},
    {"an-error-that-a-task-outlived",
     "ERROR: the cache is cold\n" AGES HERE "the halo differs\n"
     "[taskcluster 2026-01-02 03:04:05.678Z] Unsuccessful task run with exit code: 1\n"},
    {"ninja-prints-the-output-below",
     "the cache is missing\nFAILED: table.c\n./gen\n" HERE "the table is invalid\nsee the manual\n"
     "ninja: build stopped: subcommand failed.\n"},
    {"a-commands-last-words-under-ninja",
     "FAILED: table.c\n./gen\n" HERE
     "a terminal is needed\nninja: build stopped: subcommand failed.\n"},
    {"last-test-log",
     RECORD("FATAL: as the test asks\n") "Test Passed.\n" RECORD(
         HERE
         "the halo differs\n") "Test Failed.\n" RECORD("a NaN is refused\n") "Test Pass Reason:\n"},
    {"last-test-log-with-no-program",
     RECORD("ERROR: as the test asks\n") "Test Passed.\n" HERE
                                         "Unable to find executable: grid\n" RECORD(
                                             "") "Test Passed.\n"},
    {"last-test-log-with-a-case-that-died",
     RECORD(HERE "[ RUN      ] Grid.Splits\n") "Test Failed.\n"},
    {"mesons-test-log",
     "===== 1/2 =====\nresult:       exit status 0\nFATAL: as the test asks\n"
     "===== 2/2 =====\nresult:       exit status 1\n" HERE "ERROR: a torn mesh\n"},
    {"a-long-diff-holds-no-hint",
     HERE "diff --git a/grid.c b/grid.c\n" AGES " failed = count();\n" GITHUB_END},
    {"pytest-cannot-import",
     "_____ ERROR collecting test_a.py _____\na\nb\nc\ngrid.py:4: in <module>\n    import "
     "mesh\n" HERE "E   ModuleNotFoundError: No module named 'mesh'\n"},
    {"behind-the-clock-of-a-build-service",
     HERE "[   49s] Hunk #1 FAILED at 52.\n[   50s] the build failed\n"},
    {"behind-a-containers-name",
     HERE "grid_1  | E: Unable to locate package mesh\ngrid_1  | setup failed\n"},
    {"colours-as-gh-writes-them",
     HERE "a.c:1:2: ^[[1;31merror^[[0m: expected ';'\nthe build failed\n"},
};

static FlRules *rules;

static GPtrArray *
explain(const char *text)
{
    g_autoptr(GBytes) log = g_bytes_new_static(text, strlen(text));

    return fl_explain(rules, log, NULL, FL_STATUS_FAILED);
}

static void
test_job(gconstpointer text)
{
    g_autoptr(GString) log = g_string_new(text);
    g_autoptr(GString) ages = g_string_new(NULL);
    guint wanted = 1;

    for (int i = 0; i < AGES_LINES; i++)
        g_string_append(ages, "cc -c grid.c\n");
    g_string_replace(log, AGES, ages->str, 0);
    for (const char *at = log->str; *at != *HERE; at++)
        wanted += *at == '\n';
    g_string_replace(log, HERE, "", 1);

    g_autoptr(GPtrArray) findings = explain(log->str);

    g_assert_cmpuint(((FlFinding *)findings->pdata[0])->line, ==, wanted);
}

static void
test_each_reported_case_is_a_finding(void)
{
    g_autoptr(GPtrArray) findings =
        explain("--- FAIL: TestRefine (0.01s)\n    a_test.go:4: too few\n"
                "--- FAIL: TestCoarsen (0.01s)\n    a_test.go:9: too many\n");

    g_assert_cmpuint(findings->len, ==, 2);
    g_assert_cmpstr(((FlFinding *)findings->pdata[1])->test_case, ==, "TestCoarsen");
}

static void
test_each_test_has_its_missing_program(void)
{
    g_autoptr(GPtrArray) findings = explain(NOT_RUN("grid") NOT_RUN("halo"));

    g_assert_cmpuint(findings->len, ==, 2);
    g_assert_cmpstr(((FlFinding *)findings->pdata[0])->fingerprint, ==, "missing-executable: grid");
    g_assert_cmpstr(((FlFinding *)findings->pdata[1])->fingerprint, ==, "missing-executable: halo");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();

    g_autoptr(FlRules) built_in = rules = fl_rules_new(NULL, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(jobs); i++) {
        g_autofree char *path = g_strconcat("/jobs/", jobs[i].name, NULL);

        g_test_add_data_func(path, jobs[i].log, test_job);
    }
    g_test_add_func("/jobs/each-reported-case-is-a-finding", test_each_reported_case_is_a_finding);
    g_test_add_func("/jobs/each-test-has-its-missing-program",
                    test_each_test_has_its_missing_program);
    return g_test_run();
}
