#include "classifiers/log/markers.h"

#define GTEST_CASE "(?<name>[^\\s,.]+\\.[^\\s,]+|[A-Za-z_]\\w*$)"
#define TEUCHOS_CASE "^\\d+\\. (?<name>\\S+_UnitTest) \\.\\.\\."
#define CTEST_RESULT "^(?:\\d+/\\d+ )?(?:Test|MemCheck) +#(?<number>\\d+): (?<name>.+?) \\.* *"

static FlMarker markers[] = {
    /* GoogleTest and cmocka */
    {{"\\[ RUN      \\] " GTEST_CASE}, FL_LEVEL_CASE, FL_MARK_BEGIN, "[ RUN "},
    {{"\\[       OK \\] " GTEST_CASE}, FL_LEVEL_CASE, FL_MARK_PASS, " OK ]"},
    {{"\\[  SKIPPED \\] " GTEST_CASE}, FL_LEVEL_CASE, FL_MARK_SKIP, "[  SKIPPED"},
    {{"\\[  FAILED  \\] " GTEST_CASE}, FL_LEVEL_CASE, FL_MARK_FAIL, "[  FAILED"},
    {{"^\\[==========\\] \\d+ tests? from .* ran\\."}, FL_LEVEL_CASE, FL_MARK_SUMMARY, "[====="},
    /* Teuchos */
    {{TEUCHOS_CASE}, FL_LEVEL_CASE, FL_MARK_BEGIN, "_UnitTest ..."},
    {{"(?:" TEUCHOS_CASE " )?\\[Passed\\] \\("}, FL_LEVEL_CASE, FL_MARK_PASS, "[Passed]"},
    {{"\\[FAILED\\] +\\(.*\\) (?<name>\\S+_UnitTest)"}, FL_LEVEL_CASE, FL_MARK_FAIL, "[FAILED]"},
    {{"^Summary: total = \\d+, run = "}, FL_LEVEL_CASE, FL_MARK_SUMMARY, "Summary: total"},
    /* Catch2 and doctest */
    {{"^\\.\\.\\.\\.\\.\\.\\.\\.\\.{71}$"}, FL_LEVEL_CASE, FL_MARK_BEGIN_LISTED},
    {{"^TEST CASE:  (?<name>.+)"}, FL_LEVEL_CASE, FL_MARK_BEGIN_LISTED},
    {{"^(?:\\[doctest\\] )?test cases: +\\d+ \\|"}, FL_LEVEL_CASE, FL_MARK_END},
    /* Boost.Test and Unity */
    {{"\\d\\)?: (?:fatal )?error:? in \"(?<name>[^\"]+)\": |\\d:(?<name>\\w+):FAIL\\b"},
     FL_LEVEL_CASE,
     FL_MARK_CHECK},
    /* pytest and unittest */
    {{"^_*____ (?:ERROR (?:at \\w+ of|collecting) )?(?<name>[\\w./]*[Tt]est\\S*) _+$"},
     FL_LEVEL_CASE,
     FL_MARK_BEGIN_FAILED},
    {{"^(?:FAIL|ERROR): (?<name>test\\w*) \\([\\w.]+\\)"}, FL_LEVEL_CASE, FL_MARK_BEGIN_FAILED},
    {{"^=+ (?:short test summary info|warnings summary) =|^Ran \\d+ tests? in "},
     FL_LEVEL_CASE,
     FL_MARK_END},
    /* Rust's cargo test */
    {{"^---- (?<name>\\S.*) stdout ----$"}, FL_LEVEL_CASE, FL_MARK_BEGIN_FAILED},
    {{"^test result: FAILED\\. "}, FL_LEVEL_CASE, FL_MARK_END},
    /* Automake's test-suite.log */
    {{"^=======*$"}, FL_LEVEL_CASE, FL_MARK_UNDERLINE},
    {{"^(?:FAIL|ERROR|XFAIL|XPASS|SKIP) \\S+ \\(exit status: \\d+\\)$"},
     FL_LEVEL_CASE,
     FL_MARK_END},
    /* LLVM's lit */
    {{"^\\*{20} TEST '(?<name>.+)' FAILED \\*"}, FL_LEVEL_CASE, FL_MARK_BEGIN_FAILED},
    {{"^\\*\\*\\*\\*\\*\\*\\*\\*\\*{12}$"}, FL_LEVEL_CASE, FL_MARK_END_FAILED},
    /* RSpec */
    {{"^Pending: \\(Failures listed here"}, FL_LEVEL_BLOCK, FL_MARK_ASIDE},
    {{"^Failures:$|^Finished in \\d"}, FL_LEVEL_BLOCK, FL_MARK_ASIDE_END},
    /* Meson's testlog.txt */
    {{"^result:       exit status (?:0|77)$"}, FL_LEVEL_BLOCK, FL_MARK_ASIDE},
    {{"^=*==== \\d+/\\d+ =+$|^Summary of Failures:$"}, FL_LEVEL_BLOCK, FL_MARK_ASIDE_END},
    /* Meson's own log, in which the compiler only answers its probes */
    {{"^Running compile:$"}, FL_LEVEL_BLOCK, FL_MARK_ASIDE},
    {{"^\\S*meson\\.build:\\d+:\\d+: ERROR: |^Build targets in project: "
      "|^(?:Checking for |Has header |Compiler for |Library |Run-time dependency ).*: "
      "(?:YES|NO)\\b"},
     FL_LEVEL_BLOCK,
     FL_MARK_ASIDE_END},
    /* Any test program */
    {{"End Result: TEST PASSED|^\\[  PASSED  \\] \\d+ test|^All tests passed|^ALL PASSED"
      "|^\\*\\*\\* No errors detected|Status: SUCCESS!|^(?:Test|TEST) (?:PASSED|[Pp]assed)[.!]?$"
      "|^(?:PASSED|SUCCESS)[.!]?$"},
     FL_LEVEL_CASE,
     FL_MARK_SUCCESS},
    /* Automake, TAP, QtTest and others that give each test a line */
    {{"^(?:X?PASS\\b|XFAIL: |\\[ok\\]|\\[OK\\] |ok [0-9])|\\.\\.\\. ok$"},
     FL_LEVEL_CASE,
     FL_MARK_ITEM_PASS},
    {{"^(?!.*# TODO)(?:FAIL[:! ] *\\S|\\[(?:err|XX|FAIL)\\]:? |not ok [0-9])|\\.\\.\\. "
      "(?:FAILED$|Dubious)"},
     FL_LEVEL_CASE,
     FL_MARK_ITEM_FAIL},
    /* Mozilla's harnesses. Any check may say TEST-PASS, so a test is over when the next starts. */
    {{"^(?:REFTEST )?(?:TEST-START \\| |SUITE-END \\| )"}, FL_LEVEL_CASE, FL_MARK_ITEM_PASS},
    {{"^(?:REFTEST )?(?:TEST-UNEXPECTED-[A-Z-]+|PROCESS-CRASH) \\| "},
     FL_LEVEL_CASE,
     FL_MARK_ITEM_FAIL},
    /* Teuchos and ITK */
    {{"^Exception message for expected exception|^Caught expected exception"},
     FL_LEVEL_CASE,
     FL_MARK_EXPECTED},
    /* TriBITS */
    {{"^TEST_\\d+$"}, FL_LEVEL_BLOCK, FL_MARK_BEGIN},
    {{"^TEST_\\d+: Result = PASSED"}, FL_LEVEL_BLOCK, FL_MARK_PASS},
    {{"^TEST_\\d+: Result = FAILED"}, FL_LEVEL_BLOCK, FL_MARK_END},
    /* CTest */
    {{"^Test command: "}, FL_LEVEL_TEST, FL_MARK_BEGIN},
    {{CTEST_RESULT "(?:Passed  |\\*\\*\\*Skipped|\\*\\*\\*Not Run \\(Disabled)"},
     FL_LEVEL_TEST,
     FL_MARK_PASS},
    {{CTEST_RESULT
      "(?<status>(?:[A-Z][\\w ]+)?\\*\\*\\*(?:Failed|Timeout|Exception: *\\w*|Not Run(?! \\()))"},
     FL_LEVEL_TEST,
     FL_MARK_FAIL},
    {{"^Start +\\d+: \\S|^\\d+% tests passed"}, FL_LEVEL_TEST, FL_MARK_END},
    {{"^\\d+/\\d+ Test: (?<name>.+)"}, FL_LEVEL_TEST, FL_MARK_RECORD},
    {{"^<end of output>$"}, FL_LEVEL_TEST, FL_MARK_RECORD_END},
    {{"test output was removed since it exceeds the threshold"},
     FL_LEVEL_CASE,
     FL_MARK_CUT,
     "output was removed"},
    {{"\\[faultline cut \\d+ bytes here, "}, FL_LEVEL_CASE, FL_MARK_CUT, "[faultline cut"},
    /* ninja and make */
    {{"^FAILED: (?:\\[code=\\d+\\] )?(?<name>[\\w./\\\\@+-]+)(?: "
      "[\\w./\\\\@+-]*[/.][\\w./\\\\@+-]+)*$"},
     FL_LEVEL_COMMAND,
     FL_MARK_BEGIN_FAILED},
    {{"^\\[\\d+/\\d*[0-9]\\] (?:Building|Linking|Generating|Compiling) |^ninja: build stopped"},
     FL_LEVEL_COMMAND,
     FL_MARK_END},
    {{"^\\[\\d+/\\d*[0-9]\\] (?:Scanning|Automatic) "}, FL_LEVEL_COMMAND, FL_MARK_END},
    {{"make(?:\\.exe)?(?:\\[\\d+\\])?: \\*\\*\\* \\[(?:\\S+:\\d+: )?(?<name>[^\\]]+)\\] "
      "(?!.*\\(ignored\\))"},
     FL_LEVEL_COMMAND,
     FL_MARK_FAIL},
    /* CMake, Autoconf and Meson */
    {{"^Run Build Command.*" FL_MARKER_PROBE}, FL_LEVEL_COMMAND, FL_MARK_PROBE},
    {{"^-- Build files have been written to|^config\\.status: creating |^Build targets in "
      "project: "},
     FL_LEVEL_STEP,
     FL_MARK_CONFIGURED},
    /* make, package managers and test runners */
    {{"\\] Error \\d+ \\(ignored\\)$|^Successfully installed |^Processing triggers for "
      "|^OK \\(\\d+ tests?\\b|^100% tests passed|BUILD SUCCESS|^Build succeeded\\.|^Result: PASS$"
      "|^test result: ok\\.|^Successfully built |\\d examples?, 0 failures|^Complete!$"
      "|travis_fold:end:(?:before_)?install"},
     FL_LEVEL_STEP,
     FL_MARK_WENT_ON},
    /* rpmbuild and Docker */
    {{"^Executing\\(%\\w+\\): |^Step \\d+/\\d+ : (?:RUN|COPY) "}, FL_LEVEL_STEP, FL_MARK_BEGIN},
    {{"^Processing files: \\S+-\\d"}, FL_LEVEL_STEP, FL_MARK_BEGIN},
    {{"^error: Bad exit status from |^RPM build errors:$|' returned a non-zero code: "},
     FL_LEVEL_STEP,
     FL_MARK_FAIL},
    /* The package builders of Debian, Arch, Gentoo, FreeBSD, Nix and Spack */
    {{"^dh_auto_(?:configure|build|test|install)(?: -|$)|^dh_(?:install|missing|makeshlibs)(?: -|$)"
      "|^==> Starting (?:prepare|build|check|package\\S*)\\(\\)"
      "|^>>> (?:Configuring source|Compiling source|Test phase:|Install \\S+ into) "
      "|^=*====<phase: |^Running phase: \\w+Phase$|^==> .*Executing phase: '"},
     FL_LEVEL_STEP,
     FL_MARK_BEGIN},
    {{"^dpkg-buildpackage: error: .*debian/rules |^==> ERROR: A failure occurred in "
      "|^\\* ERROR: \\S+ failed \\(\\w+ phase\\)"
      "|^error: builder for '\\S+' failed|^==> Error: ProcessError: "},
     FL_LEVEL_STEP,
     FL_MARK_FAIL},
    /* Buildbot, and Travis before it marked its steps */
    {{"^program finished with exit code 0$|\" exited with 0\\.$"},
     FL_LEVEL_STEP,
     FL_MARK_CONFIGURED},
    /* GitLab and Jenkins. Their last lines are no clean-up: they may say that time ran out. */
    {{"section_start:\\d+:(?:step|build)_script"}, FL_LEVEL_STEP, FL_MARK_BEGIN},
    {{"section_start:\\d+:(?:after_script|upload_artifacts_on_failure|cleanup_file_variables)"
      "|^Build step '.*' marked build as failure|^\\[Pipeline\\] \\{ \\(Declarative: Post Actions"},
     FL_LEVEL_STEP,
     FL_MARK_CLEAN_UP},
    {{"section_start:\\d+:cleanup_file_variables|^\\[Pipeline\\] End of Pipeline"
      "|section_end:\\d+:(?:after_script|upload_artifacts_on_failure)(?!.*section_start)"},
     FL_LEVEL_STEP,
     FL_MARK_END},
    /* GitHub Actions, Azure Pipelines and Travis */
    {{"^##\\[group\\]Run |^##\\[section\\]Starting: |travis_time:start:"},
     FL_LEVEL_STEP,
     FL_MARK_BEGIN},
    {{"^shell: \\S.*\\{0\\}|^with:$"}, FL_LEVEL_STEP, FL_MARK_SCRIPT},
    {{"^##\\[endgroup\\]"}, FL_LEVEL_STEP, FL_MARK_SCRIPT_END},
    {{"\" exited with 0\\.$"}, FL_LEVEL_STEP, FL_MARK_PASS},
    {{"^##\\[error\\]"}, FL_LEVEL_STEP, FL_MARK_ANNOTATION},
    {{"^##\\[error\\](?:Process completed|\\S+ exited with|The process |The operation was cancel)"
      "|\" (?:failed and )?exited with [1-9]"},
     FL_LEVEL_STEP,
     FL_MARK_FAIL},
    /* GitHub's and GitLab's pages, Jenkins, CircleCI, AppVeyor, Buildkite and Taskcluster */
    {{"^Error: Process completed with exit code|^ERROR: (?:Job failed|script returned exit)"
      "|^Exited with code (?:exit status )?[1-9]|^Command exited with code [1-9]"
      "|Error: The command exited with status|^program finished with exit code -?[1-9]"
      "|^Unsuccessful task run with exit code|^\\[taskcluster:error\\] exit status "},
     FL_LEVEL_STEP,
     FL_MARK_FAIL},
};

guint
fl_markers_get_count(void)
{
    return G_N_ELEMENTS(markers);
}

FlMarker *
fl_markers_get(guint index)
{
    return &markers[index];
}
