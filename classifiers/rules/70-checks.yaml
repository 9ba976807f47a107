# Failed checks. They say where a test noticed, not what is wrong, so they are weak. A check is its
# file, its case and its expression; the line counts only where the log gives nothing else.
rules:
  - id: gtest-check
    title: 'Check failed at {location}[ in {case}][: {expression|message}][ == {other}]'
    rank: check
    match:
      - '(?<file>[^\s:]+):(?<line>\d+): Failure$'
      - '(?<file>[^\s:(]+)\((?<line>\d+)\): error: (?:Value of: |Expected|The difference between |Failed$|Death test: |Actual function call |Mock function )'
    # Other ranks may write in between. An operand is a line that does not start like a sentence.
    after:
      - |-
        (?x) \A(?:.*\n(?!.*:\ Failure$))*? (?:.*?:\ error:\ )? (?:
          Value\ of:\ (?<expression>.+)
        | Expected\ equality\ of\ these\ values:
            ((?:\n(?:\[[\w=\ -]{10}\]\ |\[?\w+\]?:?\ +[\w\[]).*)*+) \n(?<expression>.+) (?-2) \n(?<other>.+)
        | Expected:\ (?<expression>.+) (?:\nWhich\ is:.*)* \nTo\ be\ equal\ to:\ (?<other>.+)
        | Expected:\ (?<expression>.+?) (?:,\ actual:.*|\.)?$
        | The\ (?<expression>difference\ between\ .+?)\ is\ \S+,\ (?:which|where)
        | Death\ test:\ (?<expression>.+)
        | Actual\ function\ call\ count\ doesn't\ match\ (?<expression>.+?)\.{3}
        | Function\ call:\ (?<expression>[^(\n]+)
        | (?<expression>.+)\ evaluates\ to\ false)
      - '\A.*(?:\nFailed$)?+\n(?!\[ +(?:FAILED|OK|RUN)|.*: Failure$|Google Test trace)(?<message>.+)'
    within: 16
    key: &check [file, case|test, expression|message|line, other]
    weak: check
    advice: Run the one case with --gtest_filter.
    examples:
      match:
        - {log: '/src/test/grid_test.cpp:41: Failure', fingerprint: 'gtest-check: grid_test.cpp | example | 41'}
        - log: "[ RUN      ] Grid.Splits\ngrid_test.cpp:41: Failure\nExpected equality of these values:\n  cells\n    Which is: 3\n  4"
          fingerprint: 'gtest-check: grid_test.cpp | Grid.Splits | cells | 4'
        - log: 'C:\ci\grid_test.cpp(41): error: Expected: (cells) < (4), actual: 9 vs 4'
          fingerprint: 'gtest-check: grid_test.cpp | example | (cells) < (4)'
        - log: "grid_test.cpp:41: Failure\nThe difference between area() and 1 is 0.5, which exceeds 1e-9, where"
          fingerprint: 'gtest-check: grid_test.cpp | example | difference between area() and 1'
        - log: "grid_test.cpp:41: Failure\nActual function call count doesn't match EXPECT_CALL(disk, flush())..."
          fingerprint: 'gtest-check: grid_test.cpp | example | EXPECT_CALL(disk, flush())'
        - log: "grid_test.cpp:41: Failure\nFailed\nthe tide is out by 3"
          fingerprint: 'gtest-check: grid_test.cpp | example | the tide is out by N'
      no_match: ['Failure rate: 0.1']

  - id: gtest-unknown-exception
    title: '[{case|test} ]threw something that is no std::exception'
    rank: check
    match: 'Unknown C\+\+ exception thrown in '
    key: [case|test]
    advice: Run the one case in gdb with "catch throw" and --gtest_catch_exceptions=0.
    examples:
      match: ["unknown file: Failure\nUnknown C++ exception thrown in the test body."]
      no_match: ['C++ exception with description "no cells" thrown in the test body.']

  - id: gmock-call
    title: '{sort} call of the mock function {function}[ in {case}]'
    rank: check
    match: '(?<sort>Unexpected|Uninteresting) mock function call'
    # Under "GMOCK WARNING:" the same words fail nothing.
    before: ['^(?<failure>unknown file): (?:Failure|error:)$']
    after: ['\A(?<failure>unknown file): ', '^Function call: (?<function>[^(\n]+)']
    within: 2
    require: [failure]
    key: [function, case|test]
    weak: check
    advice: No EXPECT_CALL matches this call. The lines below list those that were tried, and why each did not.
    examples:
      match:
        - log: "unknown file: Failure\n\nUnexpected mock function call - returning directly.\n    Function call: seek(0x7ffe10, 12)"
          fingerprint: 'gmock-call: seek | example'
      no_match: ["GMOCK WARNING:\nUninteresting mock function call - returning directly.\n    Function call: seek(12)"]

  - id: gmock-leak
    title: 'A mock object of {location} was never deleted[ in {owner}]'
    rank: check
    match: '(?<file>[^\s:(]+)[:(](?<line>\d+)\)?: ERROR: this mock object(?: \(used in test (?<owner>[^)]+)\))? should be deleted'
    key: [file, owner|line]
    advice: Its expectations were never verified. Delete the object, or call Mock::AllowLeak().
    examples:
      match: ['disk_test.cpp:24: ERROR: this mock object (used in test Disk.Seeks) should be deleted but never is. Its address is @0x55827a.']
      no_match: ['this mock object is deleted']

  - id: catch2-check
    title: &catch2-title 'Check failed at {location}[ in {case}][: {expression|message}]'
    rank: check
    match:
      - '(?<file>[^\s:(]+)[:(](?<line>\d+)\)?: (?:FAILED:|failed: (?<expression>.+?)(?: for: .*| with \d+ messages?: .*)?$|(?:FATAL )?ERROR: (?<expression>(?:CHECK|REQUIRE)\w*(?:\( .* \))?))'
    after:
      - '\A(?:.*\n(?!.*FAILED:$|with expansion:|-{20}))*?(?<expression>(?:CHECK|REQUIRE)\w*\( .+)'
      - '\A.*\n(?:\{Unknown expression.*\n)?+(?:(?:explicitly with|due to) .*:\n)?+(?<message>.*[A-Za-z].*)'
    key: &catch2-key [file, case|test, expression|message|line]
    weak: check
    advice: &catch2-advice Run the one case by giving its name to the test program.
    examples:
      match:
        - log: "/src/test/grid_test.cpp:41: FAILED:\n  CHECK( a == b )\nwith expansion:\n  1 == 2"
          fingerprint: 'catch2-check: grid_test.cpp | example | CHECK( a == b )'
        - log: 'grid_test.cpp:41: ERROR: CHECK( a == b ) is NOT correct!'
          fingerprint: 'catch2-check: grid_test.cpp | example | CHECK( a == b )'
        - log: 'grid_test.cpp:41: failed: a == b for: 1 == 2'
          fingerprint: 'catch2-check: grid_test.cpp | example | a == b'
      no_match: ['/src/test/grid_test.cpp:41: PASSED:']

  # In its JUnit report the heading stands alone, and the place comes last.
  - id: catch2-report
    same_as: catch2-check
    title: *catch2-title
    rank: check
    match: '^FAILED:$'
    after:
      - '\A.*\n(?<shown>(?<expression>(?:CHECK|REQUIRE)\w*\( .+))'
      - '\A.*\n(?:\{Unknown expression.*\n)?+(?!at \S+:\d+$)(?<shown>(?<message>.+))'
      - '^at (?<file>\S+?)[:(](?<line>\d+)\)?$'
    within: 60
    require: [file]
    evidence: shown
    key: *catch2-key
    weak: check
    advice: *catch2-advice
    examples:
      match:
        - log: "FAILED:\n  CHECK( a == b )\nwith expansion:\n  1 == 2\nat /src/test/grid_test.cpp:41"
          fingerprint: 'catch2-check: grid_test.cpp | example | CHECK( a == b )'
      no_match: ["FAILED:\n  3 of 4 decks"]

  # The second form is that of its JUnit report.
  - id: boost-check
    title: 'Check failed[ at {location}][ in {case}][: {expression|message}][ against {other}]'
    rank: check
    match:
      - '(?:unknown location\(0\)|(?<file>[^\s:(]+)[:(](?<line>\d+)\)?): (?<shown>(?:fatal )?error):? in "[^"]*": '
      - '^ASSERTION FAILURE:$|^UNCAUGHT EXCEPTION:$'
    after:
      - '(?:\A.*?": |^- message: )(?<shown>(?:critical )?check (?<expression>.+?) (?:has )?failed|difference\{[^}]*\} between (?<expression>[^{]+)\{.*?\} and (?<other>[^{]+)|(?<message>[^"].*))'
      - '\AUNCAUGHT.*(?:\n- .*)+\nEXCEPTION STACK TRACE.*\n(?<shown>(?<message>.+))'
      - '\AASSERTION.*\n- file +: (?<file>\S+)\n- line +: (?<line>\d+)'
    within: 5
    require: [shown]
    evidence: shown
    key: *check
    weak: check
    advice: Run the one case with --run_test.
    examples:
      match:
        - log: 'grid.cpp(41): error: in "grid/refines": check cells == 4 has failed [3 != 4]'
          fingerprint: 'boost-check: grid.cpp | grid/refines | cells == 4'
        - log: "ASSERTION FAILURE:\n- file   : grid.cpp\n- line   : 41\n- message: critical check cells == 4 has failed [3 != 4]"
          fingerprint: 'boost-check: grid.cpp | example | cells == 4'
        - log: "UNCAUGHT EXCEPTION:\n- file: unknown location\n- line: 0\n\nEXCEPTION STACK TRACE: ------\nstd::range_error: no cell 7"
          fingerprint: 'boost-check: example | std::range_error: no cell N'
      no_match: ['grid.cpp(41): info: check cells == 4 has passed']

  # This comparison takes three lines, and the one that says FAILED does not say what.
  - id: teuchos-tolerance
    title: '{compared} is over its tolerance[ in {case}]'
    rank: check
    match: '^<= .* : FAILED'
    before: ['^Check: (?<compared>.+)']
    after: ['^Location: (?<file>[^\s:]+):(?<line>\d+)']
    within: 200
    require: [compared]
    key: [file, case|test, compared]
    weak: comparison
    advice: The line above gives both values. A small excess often comes from a new order of summation or another compiler.
    examples:
      match: ["Check: rel_err(total, 1.0)\n  = rel_err(0.9, 1) = 0.1\n    <= tol = 1e-10 : FAILED"]
      no_match: ["Check: rel_err(total, 1.0)\n  = rel_err(1, 1) = 0\n    <= tol = 1e-10 : passed"]

  - id: teuchos-check
    title: 'Check failed[ at {location}][ in {case}][: {expression|message}][ against {other}]'
    rank: check
    match: '(?: : FAILED| : failed!?|: failed!)(?: ==> (?<file>[^\s:]+):(?<line>\d+)|$)|FAILED ==> (?<file>[^\s:]+):(?<line>\d+)'
    after:
      - '\A(?<expression>[^<\n].*?) = .*? (?:[=!<>]=|[<>]) (?:(?<other>.+?) = )?'
      - '\A(?<message>.+?) ?: (?:FAILED|failed)'
      - '^Location: (?<file>[^\s:]+):(?<line>\d+)'
    within: 200
    key: *check
    weak: check
    advice: Run the one case with --group-name and --test-name, and add --details=ALL.
    examples:
      match:
        - log: 'cells = 50 == rows * 2 = 51 : FAILED ==> /src/test/Grid_UnitTests.cpp:13'
          fingerprint: 'teuchos-check: Grid_UnitTests.cpp | example | cells | rows * 2'
        - '<= tol = 1e-10 : FAILED'
      no_match: ['cells = 51 == 51 : passed']

  - id: python-check
    title: 'Python assertion failed[ at {location}][ in {case}][: {message}]'
    rank: check
    match: '^(?:E +)?AssertionError: (?<message>.+)|^E +(?<message>assert .+)'
    before: &python-before
      - '^File "(?!.*(?:-packages|/unittest)/)(?<file>[^"]+)", line (?<line>\d+)'
      - '^> +(?<expression>.+)|^(?<expression>(?:[\w.]+\.)?assert.+)'
    after: ['^(?<file>\S+\.py):(?<line>\d+): AssertionError']
    key: [file, case|test, expression|line]
    weak: check
    advice: The traceback shows which comparison failed.
    examples:
      match:
        - 'AssertionError: 3 != 4'
        - log: ">       assert cells == 4\nE       assert 3 == 4\n\ntest_grid.py:41: AssertionError"
          fingerprint: 'python-check: test_grid.py | example | assert cells == 4'
      no_match: ['except AssertionError:']

  # With no message, whatever the script printed before says more.
  - id: python-assert
    title: 'Python assertion failed[ at {location}][ in {case}][: {expression}]'
    rank: warning
    match: '^AssertionError:?$'
    before: *python-before
    key: [file|test, case, expression|line]
    weak: check
    advice: The traceback shows which comparison failed.
    examples:
      match:
        - log: "  File \"check.py\", line 4, in <module>\n    assert drift < 1e-9\nAssertionError"
          fingerprint: 'python-assert: check.py | assert drift < 1e-9'
      no_match: ['raise AssertionError']

  # Where the expression only asks for a word of success, anything else in the log says more.
  - id: tribits-criterion
    title: 'The output does not match {pattern}'
    rank: warning
    match: '^TEST_\d+: Pass criteria = Match (?:any )?REGEX \{(?<pattern>.+)\} \[FAILED\]'
    unless: ['(?i)\{.*(?:passed|success).*\}']
    key: [pattern, test]
    weak: comparison
    advice: The lines above are that step's output. If its wording was changed on purpose, change the test's expression too.
    examples:
      match: ['TEST_2: Pass criteria = Match REGEX {wrote 4 files} [FAILED]']
      no_match: ['TEST_2: Pass criteria = Match REGEX {End Result: TEST PASSED} [FAILED]']

  - id: file-comparison
    title: 'The output differs from its baseline[ in {field}]'
    rank: check
    match:
      - '^(?<field>\S+) +(?:rel|abs|com) diff: +\S+ ~ +\S+ ?='
      - '^@ Absolute error = \S'
      - '^DIFFER : (?:VARIABLE : )?(?<field>\w+)'
      - '\bFailed Image Test'
      - '^[1-9]\d* differences found$'
      - '^\*\*\* +File "[^"]+" has more lines than file'
    key: [test]
    weak: comparison
    advice: Look at the size of the difference. If the change was meant, make a new baseline.
    examples:
      match: ['depth  rel diff:  1.00e+00 ~  1.10e+00 = 9.09e-02 (node 4)', '@ Absolute error = 1.0e-3, Relative error = 2.0e-2', '6 differences found']
      no_match: ['--------- Time step 2, 1.0e+00 ~ 1.0e+00, rel diff:  0.0e+00 ---------', '0 differences found']

  - id: unexpected-diff
    title: '{file} is not as expected'
    rank: report
    match: '^diff --git a/(?<file>\S+) b/|^--- (?<file>\S+)\t(?:\d{4}-|\(original|\(before)'
    key: [file, test]
    weak: comparison
    advice: A formatter or a generator would change the file, or an output differs from its baseline. The lines below show how.
    examples:
      match: ["diff --git a/src/io.c b/src/io.c\n-int  rows;\n+int rows;", "--- io.c\t(original)\n+++ io.c\t(reformatted)"]
      no_match: ['--- step 4 ---']

  # The checks of other frameworks, and of projects' own macros.
  - id: filecheck
    title: 'FileCheck failed at {location}: {message}'
    rank: check
    match: '(?<file>[^\s:]+):(?<line>\d+):\d+: error: (?<message>[\w-]+: (?:expected string not found|excluded string found|is not on the line after).*)'
    after: ['\A.*\n(?:# \| +)?(?<expression>.+)']
    within: 1
    key: [file, case, expression]
    weak: check
    advice: Run the test with lit -v to see the input that the line was looked for in.
    examples:
      match:
        - log: "add.ll:7:10: error: CHECK: expected string not found in input\n; CHECK: ret void"
          fingerprint: 'filecheck: add.ll | ; CHECK: ret void'
      no_match: ["add.c:7:10: error: expected string literal"]

  - id: placed-check
    title: 'Check failed at {location}[ in {case}][: {expression|message}]'
    generic: true
    rank: check
    match:
      - '(?<file>[^\s:(]+)[:(](?<line>\d+)\)?:(?:\w+:)? ?(?:error: Failure in (?<case>.+)|[Cc]heck failed:? ?(?<expression>.*?)(?: \(\S+ vs\.? .*)?$|FAIL(?:ED)?\b:? ?(?<message>.*))'
      - 'Unexpected result, (?<file>[^\s,]+), line: (?<line>\d+)'
      - '^(?=(?<file>[^\s:]+):(?<line>\d+))\S+[0-9]:[FE]:[^:]+:(?<case>\w+):\d+: (?:Assertion ''(?<expression>.+)'' failed|(?<message>.+))'
      - '^(?<message>\S.*?) +FAILED \((?<file>[\w.-]+\.at):(?<line>\d+)\)$'
      # CxxTest, CUnit, greatest, and Boost's lightweight_test
      - '(?<file>[^\s:]+):(?<line>\d+): Error: (?:Expected \((?<expression>.+)\), found |Assertion failed: (?<expression>.+)|(?<message>(?:Expected \(|Test failed: ).+))'
      - '^\d+\. (?<file>[^\s:]+):(?<line>\d+)  - (?<expression>CU_.+)'
      - '^FAIL (?<case>\w+): (?<message>.+?) \((?<file>[^\s:]+):(?<line>\d+)\)'
      - '(?<file>[^\s:(]+)\((?<line>\d+)\): test ''(?<expression>.+?)''.* failed in function '
      # Criterion
      - '^\[----\] (?<file>[^\s:]+):(?<line>\d+): (?<message>Assertion [Ff]ailed.*)'
      # cmocka and QtTest give the place on a later line.
      - '^\[  ERROR   \] --- \[   LINE   \] --- (?<file>[^\s:]+):(?<line>\d+)'
      - '^\[  ERROR   \] --- (?!\[   LINE)(?<message>.+)|^FAIL!  : (?<case>[\w:]+)\(.*?\) (?<message>.+)'
    after: ['^(?:\[   LINE   \] --- |Loc: \[)(?<file>[^\s(]+?)[:(](?<line>\d+)']
    within: 4
    require: [file]
    key: [file, case, expression|message|line]
    weak: check
    examples:
      match:
        - {log: 'grid.c:41:refines_twice:FAIL: Expected 4 Was 3', fingerprint: 'placed-check: grid.c | refines_twice | Expected N Was N'}
        - "[ RUN      ] refines\n[  ERROR   ] --- 0x3 != 0x4\n[   LINE   ] --- grid.c:41: error: Failure!"
        - {log: '[  ERROR   ] --- [   LINE   ] --- grid.c:41: error: Failure!', fingerprint: 'placed-check: grid.c | 41'}
        - "FAIL!  : Grid::refine() Compared values are not the same\n   Loc: [grid.cpp(41)]"
        - ' 12: refines twice     FAILED (grid.at:41)'
        - {log: 'GridTest.h:41: Error: Expected (cells == 4), found (3 != 4)', fingerprint: 'placed-check: GridTest.h | cells == 4'}
        - "  Test: refines ...FAILED\n    1. grid.c:41  - CU_ASSERT_EQUAL(cells,4)"
        - "[----] grid.c:41: Assertion failed: The expression cells is false.\n[FAIL] grid::refines: (0.00s)"
        - {log: "grid.c:41:F:Core:refines:0: Assertion 'cells == 4' failed: cells == 3", fingerprint: 'placed-check: grid.c | refines | cells == 4'}
        - 'FAIL refines: cells != 4 (grid.c:41) (3 ticks, 0.000 sec)'
        - {log: "grid.cpp(41): test 'cells == 4' ('3' == '4') failed in function 'int main()'", fingerprint: 'placed-check: grid.cpp | cells == 4'}
      no_match: ['grid.c:41:refines_twice:PASS']

  - id: failed-check
    title: 'Check failed: {message}'
    generic: true
    rank: check
    match:
      - '^(?<message>[^.]++(?:\.[^.]++)*+)\.{3,}+ ?\W{0,3}FAIL(?:ED)?\W{0,3}$'
      - '^(?:FAIL: |not ok \d+ (?:- )?|\[FAIL\] |\[ FAIL \] |--- FAIL: |\[err\]: |TESTFAIL: )(?!\s*\d+$)(?<message>.+)'
      - '^(?:FAIL!  : |\[XX\] |\[  ERROR   \] --- |#\s+Failed test |\d+\) test: )(?<message>.+)'
      - '^FAIL (?<message>.+ \[\S+\.phpt\])|^(?<message>\S+) \.+ (?:Dubious, test returned|Failed \d+/\d+ subtests)'
      - '^(?<message>//\S+) +(?:FAILED|TIMEOUT) in |^(?<message>\S.*?) +\[ fail \]|^(?<message>\d+: \w+) FAILED:?$'
      - '^\d+/\d+ (?<message>\S.*?) +(?:FAIL|TIMEOUT) +[\d.]+ ?s\b'
      - '^(?<message>\S.*?) +\.\.\. FAILED +\d+ ms$|^(?<message>\w+::\w+) : assertion$'
      - '^(?<message>(?:Binary f|F)iles \S+ and \S+ differ|exodiff: Files are different)'
    # CUnit goes on to say what failed in the test.
    unless: ['# TODO', '^Test: \S+ \.\.\.FAILED$']
    key: [test, message]
    weak: message
    examples:
      match: ['t/grid.t ... Dubious, test returned 1', 'FAIL!  : Grid::refine() Compared values are not the same', 'not ok 3 - refines twice']
      no_match: ['# FAIL:  0', 'not ok 3 - refines twice # TODO']
