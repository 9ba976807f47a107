# How the test runners of other languages say that a case failed. The line that says what went
# wrong in it is the evidence.
rules:
  - id: jvm-test
    title: '{case} failed[: {message}]'
    rank: check
    match:
      # Maven's Surefire, Gradle, Ant and ScalaTest
      - '^(?:\[ERROR\] +)?(?!\[ERROR|Tests run:)(?<case>\S.*?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$'
      - '^(?<case>[\w.$]+(?: [\w.$]+)* > .+) FAILED$'
      - '^Testcase: (?<case>\S+):\s+(?:FAILED|Caused an ERROR)$|^(?:FAILED|Caused an ERROR)$'
      - '^(?:\[info\] )?- (?<case>.+) \*\*\* FAILED \*\*\*'
      # Clojure
      - '^(?:FAIL|ERROR) in \((?<case>[^)]+)\) \(\S+:\d+\)$'
    before: ['^Testcase: (?<case>\S+) took ']
    after:
      - '\A.*(?:\n.*)?\n(?<message>(?:\w+\.)+\w*(?:Error|Exception|Failure)\b.*)'
      - '\A.*\n(?!at |.* FAILED$)(?:\[info\] +)?(?<message>.+)'
    within: 2
    require: [case]
    evidence: message
    key: [case, message]
    weak: check
    advice: Run the one case; the stack below its message shows the line of the test.
    examples:
      match:
        - log: "refines(mesh.GridTest)  Time elapsed: 0.1 sec  <<< FAILURE!\njava.lang.AssertionError: expected:<4> but was:<3>"
          fingerprint: 'jvm-test: refines(mesh.GridTest) | java.lang.AssertionError: expected:<N> but was:<N>'
        - "mesh.GridTest > refines FAILED\n    java.lang.AssertionError at GridTest.java:41"
        - "    [junit] Testcase: refines took 0.1 sec\n    [junit] \tFAILED\n    [junit] 3 cells"
      no_match: ['Tests run: 3, Failures: 1, Errors: 0, Time elapsed: 0.1 sec <<< FAILURE!', FAILED]

  - id: javascript-test
    title: '{case} failed[: {message}]'
    rank: check
    match:
      # Jest and Vitest
      - '^● (?!Console$|Deprecation|Validation Warning)(?<case>.+)'
      - '^FAIL +(?:\|\S+\| +)?\S+\.[cm]?[jt]sx? > (?<case>.+)'
      # Karma
      - '^(?:Headless)?(?:Chrom|Firefox|PhantomJS|Safari|Electron|Edge)[\w .]* \([^)]*\) (?<case>.+) FAILED$'
      # Mocha, and Karma in its style
      - '^\d+ failing$|^FAILED TESTS:$'
    after:
      - '\A\d.*\n1\) (?<suite>(?:.*[^:\n]\n){0,6}?)(?<case>.*):$'
      - '\AFAILED.*(?:\n.*){0,6}?\n[✖✗] (?<case>.+)'
      - '\A[\dF].*(?:\n.*){1,8}?\n(?<message>(?:Uncaught )?\w*Error\b.*)'
      - '\A\d.*\n1\) (?:.*[^:\n]\n){0,6}?.*:\n(?<message>.+)'
      - '\A\D.*\n(?<message>.+)'
    require: [case]
    evidence: message
    key: [suite, case, message]
    weak: check
    advice: Run the one case by giving its name to the test runner.
    examples:
      match:
        - {log: "  ● Grid › refines\n\n    expect(received).toBe(expected)", fingerprint: 'javascript-test: Grid › refines | expect(received).toBe(expected)'}
        - log: "  1 failing\n\n  1) Grid\n       refines:\n     AssertionError: expected 3 to equal 4"
          fingerprint: 'javascript-test: Grid | refines | AssertionError: expected N to equal N'
      no_match: ["  ● Console\n\n    console.log grid.js:4", '0 failing']

  - id: listed-test
    title: '{case} failed[: {message}]'
    rank: check
    match:
      # RSpec, Jasmine, PHPUnit and JUnit's own runner: a heading, and then a numbered list
      - '^(?:Failures:|There (?:was 1|were \d+) (?:failure|error)s?:)$'
      # Minitest and test-unit
      - '^(?:\d+\) )?(?:Failure|Error):$|^(?:Failure|Error): (?<case>test\S*\(\S+\))'
      # Cucumber and Behat
      - '^(?:Failing Scenarios|--- Failed scenarios):$'
      # Surefire's summary, for a job that prints no more
      - '^(?:Failed tests|Tests in error): *(?:(?<case>\w+\([\w.]+\)):? *(?<message>.*))?$|^\[ERROR\] (?:Failures|Errors):$'
      # .NET
      - '^Failed (?<case>[\w.]+(?:\(.*\))?) \[[<\d ]+m?s\]$'
    after:
      - '\A(?:Failures|There).*\n1\) (?<case>.+)\n(?:Message:\n)?(?<message>.+)'
      - '\A.*\n(?<case>[\w:]+[^\n#]*#test_.*?)(?: \[.*\])?:\n(?<message>.+)'
      - '\A.*cenarios:\n(?<message>(?:cucumber (?:-p \S+ )?)?(?<case>[^\s:]+\.feature):\d+.*)'
      - '\A(?:Failed tests:|Tests in error:|\[ERROR.*)\n(?<message>(?:\[ERROR\] +)?(?<case>\w+[.(][\w.]+\)?).*)'
      - '\A.*\nError Message:\n(?<message>.+)'
    within: 3
    require: [case]
    evidence: message
    key: [case, message]
    weak: check
    advice: Run the one case by giving its name to the test runner.
    examples:
      match:
        - log: "Failures:\n\n  1) Grid refines twice\n     Failure/Error: expect(cells).to eq 4"
          fingerprint: 'listed-test: Grid refines twice | Failure/Error: expect(cells).to eq N'
        - "There was 1 failure:\n\n1) GridTest::testRefines\nFailed asserting that 3 is 4."
        - "  1) Failure:\nGridTest#test_refines [grid_test.rb:4]:\nExpected: 4"
        - "Failing Scenarios:\ncucumber features/grid.feature:4 # Scenario: Refine"
        - "Failed tests: \n  GridTest.refines:41 expected:<4> but was:<3>"
      no_match: ["Failures:\nnone", "Error:\nthe mesh has no cells"]

  - id: go-test
    title: '{case} failed[: {message}]'
    rank: check
    match: '^--- FAIL: (?<case>\S+) \([\d.]+ ?s(?:econds)?\)$'
    # A case's messages follow this line, or under -v come before it.
    after: ['\A.*(?:\n--- .*)*\n(?:\w+\.go:\d+:\nError Trace:.*\n)?(?<message>(?:\w+\.go:\d+|Error):\s.+)']
    before: ['^(?<message>\w+_test\.go:\d+: .+)']
    within: 4
    evidence: message
    key: [case, message]
    weak: check
    advice: Run the one case with go test -run.
    examples:
      match: [{log: "--- FAIL: TestRefine (0.01s)\n    grid_test.go:41: 3 cells, want 4", fingerprint: 'go-test: TestRefine | grid_test.go:N: N cells, want N'}]
      no_match: ['--- PASS: TestRefine (0.01s)']

  - id: prove-script
    title: 'The test script {case} failed'
    rank: check
    match: '^(?:Dubious, test returned \d|Failed \d+/\d+ subtests)'
    before: ['^(?<case>\S+) \.\.+(?: \d+/[\d?]+)*$']
    within: 200
    require: [case]
    key: [case]
    weak: check
    advice: Run prove -v on the script to see each of its checks.
    examples:
      match: [{log: "t/read.t ... ok\nt/write.t .. \nDubious, test returned 1 (wstat 256, 0x100)", fingerprint: 'prove-script: t/write.t'}]
      no_match: ['t/plot.t ... skipped: gnuplot not found']

  - id: mozilla-test
    title: '[{case}: ]{message}'
    rank: check
    match:
      # A crash's test stands before or after its signature. The harness may name its own script.
      - '^(?:REFTEST )?PROCESS-CRASH \| (?<message>[^|]*\[(?:@ .*|None)\]) \| (?:\w*automation\.py|(?<case>\S+))'
      - '^(?:REFTEST )?(?:TEST-UNEXPECTED-[A-Z-]+|PROCESS-CRASH) \| (?![^|]*\[(?:@ |None\]))(?:\w*automation\.py|(?<case>[^|]+?)) \| (?<message>.+)'
      - '^(?:REFTEST )?(?<message>TEST-UNEXPECTED-[A-Z-]+) \| (?<case>[^|]+?)(?: \|)?$'
    before: ['^(?:REFTEST )?TEST-START \| (?<case>.+)']
    within: 200
    key: [case|test, message]
    weak: check
    advice: Run the one test with mach test. If its result has rightly changed, update what its manifest expects.
    examples:
      match:
        - log: '[task 2026-01-02T03:04:05.678Z] 03:04:05     INFO - TEST-UNEXPECTED-FAIL | grid/test_refine.js | got 3 cells, expected 4'
          fingerprint: 'mozilla-test: grid/test_refine.js | got N cells, expected N'
        - log: "TEST-START | test_refine.js\nTEST-UNEXPECTED-TIMEOUT | automation.py | no output for 60 seconds"
          fingerprint: 'mozilla-test: test_refine.js | no output for N seconds'
        - log: 'PROCESS-CRASH | application crashed [@ Grid::refine] | test_refine.js'
          fingerprint: 'mozilla-test: test_refine.js | application crashed [@ Grid::refine]'
        - log: 'PROCESS-CRASH | test_refine.js | application crashed [@ Grid::refine]'
          fingerprint: 'mozilla-test: test_refine.js | application crashed [@ Grid::refine]'
        - 'REFTEST TEST-UNEXPECTED-PASS | grid.html == grid-ref.html'
      no_match: ['TEST-KNOWN-FAIL | test_refine.js | got 3 cells', 'TEST-FAIL | /grid/refine.html | took 12ms']

  - id: reported-test
    title: 'Check failed: {message}'
    generic: true
    rank: check
    match:
      # Julia, R's testthat, Python's doctest, cargo-nextest and EUnit
      - '(?<message>(?:Test Failed|Error During Test) at \S+)'
      - '^(?:──|--) (?:\d+\. )?(?<message>(?:Failure|Error)(?: \(|: ).+?) [─-]*$'
      - '^(?<message>\S+: DocTestFailure)$'
      - '^FAIL \[ *[\d.]+s\] (?:\(\S+\) )?(?<message>.+)|^(?<message>.+)\.\.\.\*failed\*$'
      # pytest's summary, for a job that prints no more
      - '^(?:FAILED|ERROR) (?<message>\S+\.\w+::\S+)'
    key: [message]
    weak: check
    examples:
      match: ['Grid: Test Failed at /src/runtests.jl:41', 'FAILED tests/test_grid.py::test_refines']

  # Gradle's and Maven's word for the task that failed. A failed case comes before it, and wins.
  - id: build-task-failed
    title: '{message}'
    generic: true
    rank: check
    match:
      - '^\* What went wrong:$'
      - '^\[ERROR\] Failed to execute goal (?:\S+ (?:\(\S+\) )?)?on project \S+ (?<message>.+?)(?: -> \[Help \d\])?$'
    after: ['\A.*\n.*\n> (?<message>.+)', '\A.*\n(?<message>.+)']
    within: 2
    evidence: message
    key: [message]
    examples:
      match:
        - "* What went wrong:\nExecution failed for task ':app:lint'.\n> Lint found errors in the project"
        - '[ERROR] Failed to execute goal on project grid: Could not resolve dependencies for project mesh:grid'
