# Failed checks. They say where a test noticed, not what is wrong, so they are weak.
rules:
  - id: gtest-check
    title: 'Check failed at {location}[ in {case}]'
    rank: check
    match:
      - '(?<file>[^\s:]+):(?<line>\d+): Failure$'
      - '(?<file>[^\s:(]+)\((?<line>\d+)\): error: (?:Value of: |Expected)'
    key: [location]
    weak: comparison
    advice: Run the one case with --gtest_filter.
    examples:
      match: ['/src/test/grid_test.cpp:41: Failure']
      no_match: ['Failure rate: 0.1']

  - id: catch2-check
    title: 'Check failed at {location}[ in {case}]'
    rank: check
    match:
      - '(?<file>[^\s:(]+)[:(](?<line>\d+)\)?: (?:FAILED:|failed: |(?:FATAL )?ERROR: (?:CHECK|REQUIRE))'
    key: [location]
    weak: comparison
    advice: Run the one case by giving its name to the test program.
    examples:
      match: ['/src/test/grid_test.cpp:41: FAILED:', 'grid_test.cpp:41: ERROR: CHECK( a == b ) is NOT correct!']
      no_match: ['/src/test/grid_test.cpp:41: PASSED:']

  # This comparison takes three lines, and the one that says FAILED does not say what.
  - id: teuchos-tolerance
    title: '{compared} is over its tolerance[ in {case}]'
    rank: check
    match: '^<= .* : FAILED'
    before: ['^Check: (?<compared>.+)']
    after: ['^Location: (?<file>[^\s:]+):(?<line>\d+)']
    within: 200
    require: [compared]
    key: [location|case|test]
    weak: comparison
    advice: The line above gives both values. A small excess often comes from a new order of summation or another compiler.
    examples:
      match: ["Check: rel_err(total, 1.0)\n  = rel_err(0.9, 1) = 0.1\n    <= tol = 1e-10 : FAILED"]
      no_match: ["Check: rel_err(total, 1.0)\n  = rel_err(1, 1) = 0\n    <= tol = 1e-10 : passed"]

  - id: teuchos-check
    title: 'Check failed[ at {location}][ in {case}]'
    rank: check
    match: '(?: : FAILED| : failed!?|: failed!)(?: ==> (?<file>[^\s:]+):(?<line>\d+)|$)|FAILED ==> (?<file>[^\s:]+):(?<line>\d+)'
    after: ['^Location: (?<file>[^\s:]+):(?<line>\d+)']
    within: 200
    key: [location|case|test]
    weak: comparison
    advice: Run the one case with --group-name and --test-name, and add --details=ALL.
    examples:
      match: ['cells = 50 == 51 : FAILED ==> /src/test/Grid_UnitTests.cpp:13', '<= tol = 1e-10 : FAILED']
      no_match: ['cells = 51 == 51 : passed']

  - id: python-check
    title: 'Python assertion failed[ at {location}][: {message}]'
    rank: check
    match: '^(?:E +)?AssertionError: (?<message>.+)|^E +(?<message>assert .+)'
    before: ['^File "(?!.*(?:-packages|/unittest)/)(?<file>[^"]+)", line (?<line>\d+)']
    after: ['^(?<file>\S+\.py):(?<line>\d+): AssertionError']
    key: [location|case|test]
    weak: comparison
    advice: The traceback shows which comparison failed.
    examples:
      match: ['AssertionError: 3 != 4', 'E       assert 3 == 4']
      no_match: ['except AssertionError:']

  # With no message, whatever the script printed before says more.
  - id: python-assert
    title: 'Python assertion failed at {location}'
    rank: warning
    match: '^AssertionError:?$'
    before: ['^File "(?!.*(?:-packages|/unittest)/)(?<file>[^"]+)", line (?<line>\d+)']
    key: [location|test]
    weak: comparison
    advice: The traceback shows which comparison failed.
    examples:
      match: ["  File \"check.py\", line 4, in <module>\n    assert drift < 1e-9\nAssertionError"]
      no_match: ['raise AssertionError']

  - id: file-comparison
    title: 'The output differs from its baseline[ in {field}]'
    rank: check
    match:
      - '^(?<field>\S+) +(?:rel|abs|com) diff: +\S+ ~ +\S+ ?='
      - '^@ Absolute error = \S'
      - '^DIFFER : (?:VARIABLE : )?(?<field>\w+)'
      - '\bFailed Image Test'
      - '^\*\*\* +File "[^"]+" has more lines than file'
    key: [test]
    weak: comparison
    advice: Look at the size of the difference. If the change was meant, make a new baseline.
    examples:
      match: ['depth  rel diff:  1.00e+00 ~  1.10e+00 = 9.09e-02 (node 4)', '@ Absolute error = 1.0e-3, Relative error = 2.0e-2']
      no_match: ['--------- Time step 2, 1.0e+00 ~ 1.0e+00, rel diff:  0.0e+00 ---------']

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

  - id: failed-check
    title: 'Check failed[ at {location}]: {message}'
    generic: true
    rank: check
    match:
      - '(?<file>[^\s:(]+)[:(](?<line>\d+)\)?:(?:\w+:)? ?(?:(?:fatal )?error:? in "[^"]*": |error: (?=Failure in )|FAIL(?:ED)?\b:? ?|[Cc]heck failed:? ?)(?<message>.*)'
      - '(?<message>Unexpected result), (?<file>[^\s,]+), line: (?<line>\d+)'
      - '^(?<message>[^.]++(?:\.[^.]++)*+)\.{3,}+ ?\W{0,3}FAIL(?:ED)?\W{0,3}$'
      - '^(?:FAIL: |not ok \d+ |\[FAIL\] |\[ FAIL \] |--- FAIL: |\[err\]: |TESTFAIL: )(?!\s*\d+$)(?<message>.+)'
      - '^(?:FAIL!  : |\[XX\] |\[  ERROR   \] --- |#\s+Failed test |\d+\) test: )(?<message>.+)'
      - '^FAIL (?<message>.+ \[\S+\.phpt\])|^(?<message>\S+) \.+ (?:Dubious, test returned|Failed \d+/\d+ subtests)'
      - '^(?<message>//\S+) +(?:FAILED|TIMEOUT) in |^(?<message>\S.*?) +\[ fail \]|^(?<message>\d+: \w+) FAILED:?$'
      - '^(?=(?<file>[^\s:]+):(?<line>\d+))\S+[0-9]:[FE]:[^:]+:\w+:\d+: (?<message>.+)'
      - '^(?<message>\S.*?) +FAILED \((?<file>[\w.-]+\.at):(?<line>\d+)\)$'
      - '^\d+/\d+ (?<message>\S.*?) +(?:FAIL|TIMEOUT) +[\d.]+ ?s\b'
      - '^(?<message>\S.*?) +\.\.\. FAILED +\d+ ms$|^(?<message>\w+::\w+) : assertion$'
      - '^(?<message>(?:Binary f|F)iles \S+ and \S+ differ|exodiff: Files are different)'
    unless: ['# TODO']
    key: [location|test|message]
    weak: comparison
    examples:
      match: ['t/grid.t ... Dubious, test returned 1', 'FAIL!  : Grid::refine() Compared values are not the same', 'grid.cpp(41): error: in "refine": check cells == 4 has failed [3 != 4]', 'not ok 3 - refines twice', ' 12: refines twice     FAILED (grid.at:41)']
      no_match: ['# FAIL:  0', 'not ok 3 - refines twice # TODO']
