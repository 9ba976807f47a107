/* Which failures are one, and what they are called. */
#include "classifiers/log/explain.h"
#include "classifiers/log/path.h"

#define GTEST(name, place, body)                                                                   \
    "[ RUN      ] " name "\n" place ": Failure\n" body "[  FAILED  ] " name " (0 ms)\n"
#define CLOSED "Value of: closed()\n  Actual: false\nExpected: true\n"
#define EQUAL(value) "Expected equality of these values:\n  cells\n    Which is: " value "\n  4\n"
#define DASHES "-------------------------------------------------------------------------------\n"
#define DOTS "...............................................................................\n"
#define CATCH2(name, place, check)                                                                 \
    DASHES name "\n" DASHES "a.cpp:1\n" DOTS "\n" place ": FAILED:\n  " check "\n\n"
#define BOOST(name, place, check) place ": error: in \"" name "\": check " check " has failed\n"
#define TEUCHOS(name, place, check)                                                                \
    "0. " name "_UnitTest ... \n " check " : FAILED ==> " place "\n [FAILED]  (1 sec) " name       \
    "_UnitTest\n"
#define PYTHON(name, line, check)                                                                  \
    "FAIL: " name " (grid.T)\nTraceback (most recent call last):\n  File \"/s/grid.py\", "         \
    "line " line ", in check\n    " check "\nAssertionError: " line " != 4\n"
#define ASSERT(place) "t: " place ": solve: Assertion `rows > 0' failed.\n"
#define IN_SEND(transport, call)                                                                   \
    "Signal: Segmentation fault (11)\n[ 0] /lib/mca_mtl.so(ompi_mtl_" transport                    \
    "_send+0x1)[0x2b]\n"                                                                           \
    "[ 1] /lib/libmpi.so.20(MPI_" call "+0xa5)[0x2c]\n[ 2] ./tide[0x4011]\n"
#define MFEM "Verification failed: (n == 4) is false:\n"

typedef struct {
    const char *name;
    gboolean same;
    const char *one;
    const char *other;
} Pair;

static const Pair pairs[] = {
    {"gtest-moves", TRUE, GTEST("A.b", "a.cpp:3", EQUAL("3")), GTEST("A.b", "a.cpp:9", EQUAL("7"))},
    {"gtest-expression", FALSE, GTEST("A.b", "a.cpp:3", CLOSED),
     GTEST("A.b", "a.cpp:3", EQUAL("3"))},
    {"gtest-case", FALSE, GTEST("A.b", "a.cpp:3", CLOSED), GTEST("A.c", "a.cpp:3", CLOSED)},
    {"gtest-suite", FALSE, GTEST("A.b", "a.cpp:3", CLOSED), GTEST("B.b", "a.cpp:3", CLOSED)},
    {"gtest-parameter", TRUE, GTEST("Few/A.b/0", "a.cpp:3", CLOSED),
     GTEST("Many/A.b/wide", "a.cpp:3", CLOSED)},
    {"gtest-type", TRUE, GTEST("A/0.b", "a.cpp:3", CLOSED), GTEST("A/double.b", "a.cpp:3", CLOSED)},
    {"gtest-typed-suite", FALSE, GTEST("A/double.b", "a.cpp:3", CLOSED),
     GTEST("B/double.b", "a.cpp:3", CLOSED)},
    {"gtest-among-ranks", TRUE, GTEST("A.b", "a.cpp:3", EQUAL("3")),
     GTEST("A.b", "a.cpp:3",
           "rank 2: halo sent\na.cpp:3: Failure\nExpected equality of these values:\n"
           "[ RUN      ] A.b\nExpected equality of these values:\n  cells\n  cells\n"
           "    Which is: 3\nrank 2 is done\n    Which is: 5\n  4\n  4\n")},
    {"catch2-moves", TRUE, CATCH2("it refines", "a.cpp:3", "CHECK( ok )"),
     CATCH2("it refines", "a.cpp:9", "CHECK( ok )")},
    {"catch2-case", FALSE, CATCH2("it refines", "a.cpp:3", "CHECK( ok )"),
     CATCH2("it coarsens", "a.cpp:3", "CHECK( ok )")},
    {"boost-moves", TRUE, BOOST("a/b", "a.cpp(3)", "n == 4"), BOOST("a/b", "a.cpp:9", "n == 4")},
    {"boost-case", FALSE, BOOST("a/b", "a.cpp(3)", "n == 4"), BOOST("a/c", "a.cpp(3)", "n == 4")},
    {"teuchos-moves", TRUE, TEUCHOS("A_b", "a.cpp:3", "n = 1 == m = 2"),
     TEUCHOS("A_b", "a.cpp:9", "n = 5 == m = 7")},
    {"teuchos-expression", FALSE, TEUCHOS("A_b", "a.cpp:3", "n = 1 == m = 2"),
     TEUCHOS("A_b", "a.cpp:3", "n = 1 == k = 2")},
    {"python-moves", TRUE, PYTHON("test_a", "3", "self.assertEqual(n, 4)"),
     PYTHON("test_a", "9", "self.assertEqual(n, 4)")},
    {"python-case", FALSE, PYTHON("test_a", "3", "self.assertEqual(n, 4)"),
     PYTHON("test_b", "3", "self.assertEqual(n, 4)")},
    {"assertion-in-two-checkouts", TRUE, ASSERT("/home/ann/code/tide/src/grid.c:3"),
     ASSERT("/scratch/night/tide-2/src/grid.c:9")},
    {"assertion-in-two-packages", FALSE, ASSERT("/work/tide/heat/main.c:3"),
     ASSERT("/work/tide/flow/main.c:3")},
    {"assertion-among-ranks", TRUE, MFEM " --> few\n ... in function: f\n ... in file: a.cpp:3\n",
     MFEM MFEM " --> few\n" MFEM " ... in function: f\n --> few\nstep 4\n ... in function: f\n"
               " --> few\n ... in file: a.cpp:3\n"},
    {"transports", TRUE, IN_SEND("psm2", "Bcast"), IN_SEND("ofi", "Bcast")},
    {"mpi-calls", FALSE, IN_SEND("ofi", "Bcast"), IN_SEND("ofi", "Gather")},
    {"padded-addresses", TRUE, "ERROR: the block 00A3F5C8 is in use\n",
     "ERROR: the block 000000000B41E0D0 is in use\n"},
    {"nodes", TRUE, "ERROR: hpc-c09-node12.example.org has no scratch\n",
     "ERROR: hpc-g04-node02.example.org has no scratch\n"},
    {"projects-of-msbuild", TRUE, "LINK : fatal error LNK1327: mt.exe failed [C:\\a.vcxproj]\n",
     "LINK : fatal error LNK1327: mt.exe failed [C:\\b.vcxproj]\n"},
    {"quoted-values", TRUE, "ERROR: the unit 'km' is unknown\n",
     "ERROR: the unit 'mi' is unknown\n"},
    {"quoted-names", FALSE, "ERROR: undefined variable 'depth'\n",
     "ERROR: undefined variable 'width'\n"},
    {"quoted-files", FALSE, "ERROR: cannot find file \"/case/mesh/points\"\n",
     "ERROR: cannot find file \"/case/system/controls\"\n"},
    {"quoted-options", FALSE, "ERROR: cannot combine '--fast' with a restart\n",
     "ERROR: cannot combine '--dry' with a restart\n"},
    {"quoted-signs", FALSE, "ERROR: the parser expected ';' here\n",
     "ERROR: the parser expected ')' here\n"},
    {"quoted-messages", FALSE, "ERROR: \"python\"\n", "ERROR: \"netcdf\"\n"},
    {"symbols", FALSE, "nvlink error   : Size doesn't match for '_Z4flux' in 'a.o'\n",
     "nvlink error   : Size doesn't match for '_Z4heat' in 'a.o'\n"},
};

#define HANG "\nfaultline: stacks after 9 s, shortly before the timeout\n"
#define THREAD(name) "\nThread 1 (Thread 0x7f01 (LWP 7) \"" name "\"):\n"
#define IN_MPI(call, function)                                                                     \
    THREAD("tide")                                                                                 \
    "#0  0x7f11 in sched_yield () from /lib/libc.so.6\n#1  0x7f12 in PMPI_" call                   \
    " () from /lib/libmpi.so.40\n#2  0x4011 in " function " () at a.c:4\n"                         \
    "#3  0x4012 in main () at a.c:9\n\nThread 2 (Thread 0x7f02 (LWP 8) \"tide\"):\n"               \
    "#0  0x7f13 in epoll_wait () from /lib/libc.so.6\n"
#define BUSY(name, function) THREAD(name) "#0  0x4011 in " function " () at a.c:4\n"
#define RANK(number) "\nfaultline: rank " number ", process 7\n"
#define WAITS IN_MPI("Allreduce", "add_up")

typedef struct {
    const char *name;
    FlStatus status;
    const char *log;
    const char *wanted; /* those of all its findings */
} Title;

static const Title titles[] = {
    {"rank-that-is-elsewhere", FL_STATUS_TIMEOUT,
     HANG RANK("0") WAITS HANG RANK("2") IN_MPI("Recv", "save") HANG RANK("1") WAITS,
     "Hang: 2 ranks wait in MPI_Allreduce; rank 2 is in save"},
    {"rank-that-is-not-in-mpi", FL_STATUS_TIMEOUT,
     HANG RANK("1") IN_MPI("Recv", "pull") RANK("0") BUSY("tide", "spin") RANK("2") WAITS RANK("3")
         WAITS BUSY("mpiexec", "await"),
     "Hang: 2 ranks wait in MPI_Allreduce and 1 in MPI_Recv; rank 0 is in spin"},
    {"two-ranks-with-no-labels", FL_STATUS_TIMEOUT, HANG WAITS IN_MPI("Recv", "save"),
     "Hang: 1 rank waits in MPI_Allreduce; one rank is in save"},
    {"ranks-that-the-launcher-tags", FL_STATUS_TIMEOUT,
     "0: #0  0x7f12 in PMPI_Barrier () from /lib/libmpi.so.40\n3: #0  0x4011 in spin () at a.c:4\n"
     "0: #1  0x4011 in meet () at a.c:9\n",
     "Hang: 1 rank waits in MPI_Barrier; rank 3 is in spin"},
    {"ranks-all-in-one-place", FL_STATUS_TIMEOUT, HANG WAITS HANG WAITS,
     "Hang: 2 ranks wait in MPI_Allreduce in add_up"},
    {"one-rank-and-its-shell", FL_STATUS_TIMEOUT, HANG WAITS BUSY("bash", "wait_for"),
     "Hang in add_up"},
    {"crash-names-its-case", FL_STATUS_SEGFAULT, "[ RUN      ] A.b\n",
     "Crash (SIGSEGV) (during A.b)"},
    {"crash-after-a-case-does-not", FL_STATUS_SEGFAULT,
     "[ RUN      ] A.b\n[       OK ] A.b (0 ms)\n", "Crash (SIGSEGV)"},
    {"guess-under-a-heading", FL_STATUS_FAILED, "The depths differ:\ncell 4 is dry\n",
     "The depths differ: cell 4 is dry"},
    {"numbers-are-shown", FL_STATUS_FAILED, "ERROR: the deck has 12 rows\n",
     "the deck has 12 rows"},
    {"vague-message-says-where", FL_STATUS_FAILED, "FATAL: 3 errors\n", "3 errors (in T)"},
    {"each-boost-case", FL_STATUS_FAILED,
     BOOST("a", "a.cpp(3)", "n == 4") BOOST("a", "a.cpp(4)", "m == 4")
         BOOST("b", "a.cpp(3)", "n == 4"),
     "Check failed at a.cpp:3 in a: n == 4\nCheck failed at a.cpp:3 in b: n == 4"},
    {"each-unity-case", FL_STATUS_FAILED, "a.c:3:one:FAIL: Expected 1\na.c:3:two:FAIL\n",
     "Check failed at a.c:3 in one: Expected 1\nCheck failed at a.c:3 in two"},
    {"device-assertion-is-told-once", FL_STATUS_ABORTED,
     "[ RUN      ] A.b\na.cu:3: f: block: [0,0,0], thread: [1,0,0] Assertion `i < n` failed.\n"
     "[  FAILED  ] A.b (0 ms)\n[ RUN      ] A.c\nerror( cudaErrorAssert)\n",
     "Assertion failed in a.cu: i < n"},
    {"device-assertion-after-another-failure", FL_STATUS_ABORTED,
     GTEST("A.b", "a.cpp:3", CLOSED) "[ RUN      ] A.c\nerror( cudaErrorAssert)\n",
     "An assertion failed in a GPU kernel (during A.c)\nCheck failed at a.cpp:3 in A.b: closed()"},
};

static FlRules *rules;

static GPtrArray *
explain(const char *text, const char *test, FlStatus status)
{
    g_autoptr(GBytes) log = g_bytes_new_static(text, strlen(text));

    return fl_explain(rules, log, test, status);
}

static char *
dup_fingerprint(const char *text, const char *test)
{
    g_autoptr(GPtrArray) findings = explain(text, test, FL_STATUS_FAILED);
    const FlFinding *finding = findings->pdata[0];

    g_assert_cmpint(finding->kind, ==, FL_FINDING_PLAIN);
    return g_strdup(finding->fingerprint);
}

static void
test_pair(gconstpointer data)
{
    const Pair *pair = data;
    g_autofree char *one = dup_fingerprint(pair->one, "T");
    g_autofree char *other = dup_fingerprint(pair->other, "T");

    if (pair->same)
        g_assert_cmpstr(one, ==, other);
    else
        g_assert_cmpstr(one, !=, other);
}

static void
test_title(gconstpointer data)
{
    const Title *title = data;
    g_autoptr(GPtrArray) findings = explain(title->log, "T", title->status);
    g_autoptr(GString) found = g_string_new(NULL);

    for (guint i = 0; i < findings->len; i++)
        g_string_append_printf(found, "%s%s", i > 0 ? "\n" : "",
                               ((const FlFinding *)findings->pdata[i])->title);
    g_assert_cmpstr(found->str, ==, title->wanted);
}

static void
test_file_built_into_two_programs_has_one_case(void)
{
    g_autofree char *one = dup_fingerprint(GTEST("Heat.sums", "a.cpp:3", CLOSED), "Heat_unit");
    g_autofree char *other = dup_fingerprint(GTEST("Flow.sums", "a.cpp:3", CLOSED), "Flow_unit");

    g_assert_cmpstr(one, ==, other);
}

static void
test_path_within_the_project(void)
{
    static const char *const paths[][2] = {
        {"/home/ci/src/packages/heat/test/cg/cxx_main.cpp", "heat/test/cg/cxx_main.cpp"},
        {"/scratch/night/Tide/heat/cxx_main.cpp", "heat/cxx_main.cpp"},
        {"/scratch/night/Tide/heat/grid.cpp", "heat/grid.cpp"},
        {"/scratch/night/Tide/grid.cpp", "grid.cpp"},
        {"/home/ci/src/grid.cpp", "grid.cpp"},
        {"/home/ci/src/main.cpp", "main.cpp"},
        {"/home/ci/tide/tests/grid.cpp", "grid.cpp"},
        {"/home/ci/tide/heat/tests/grid.cpp", "heat/tests/grid.cpp"},
        {"/var/ci/jobs/7/tide-1.2/main.cpp", "main.cpp"},
        {"/w/tide/tests/case_1/main.cpp", "case_1/main.cpp"},
        {"/w/tide/build/../src/io/./csv.c", "io/csv.c"},
        {"../../src/io/csv.c", "io/csv.c"},
        {"D:\\a\\tide\\tide\\src\\io\\csv.c", "io/csv.c"},
        {"/home/runner/work/tide/tide/src/main.c", "main.c"},
        {"/opt/packages/mesh-4.1/src/grid.c", "grid.c"},
        {"/opt/deep/in/a/tree/libmesh.so", "libmesh.so"},
        {"/.c", ".c"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *found = fl_path_dup_in_project(paths[i][0], TRUE);

        g_assert_cmpstr(found, ==, paths[i][1]);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    rules = fl_rules_new(NULL, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *path = g_strconcat("/identity/", pairs[i].name, NULL);

        g_test_add_data_func(path, &pairs[i], test_pair);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(titles); i++) {
        g_autofree char *path = g_strconcat("/title/", titles[i].name, NULL);

        g_test_add_data_func(path, &titles[i], test_title);
    }
    g_test_add_func("/identity/file-built-into-two-programs-has-one-case",
                    test_file_built_into_two_programs_has_one_case);
    g_test_add_func("/identity/path-within-the-project", test_path_within_the_project);
    return g_test_run();
}
