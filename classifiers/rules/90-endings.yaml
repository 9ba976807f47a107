# How a program ended, for logs with nothing better. A rule with no pattern is chosen by the
# test's status and the stack.
rules:
  - id: crash
    title: 'Crash[ ({signal})][ in {frame}]'
    rank: crash
    match:
      - 'ERROR: \w+Sanitizer: (?<signal>SEGV|FPE|BUS|ILL|ABRT|TRAP)\b'
      - '(?:Program (?:received|terminated with)|received|faultline: stacks at|terminated by) signal:? (?<signal>SIG(?:SEGV|ABRT|FPE|BUS|ILL|TRAP)|(?:4|6|7|8|11)\b)'
      - '\bSignal: (?<signal>Segmentation|Abort|Floating|Bus|Illegal|Trace)'
      - '(?:Caught signal(?: number)?|exited on signal|died from signal|action of signal|KILLED BY SIGNAL:|\(signal) (?<signal>4|6|7|8|11)\b'
      - 'forrtl: (?:severe|error) \(\d+\): (?:Program Exception - )?(?<signal>SIGSEGV|SIGBUS|Abort|floating|illegal)'
      - '(?<signal>Segmentation fault|Bus error|Floating point exception|Illegal instruction)(?:: \d+| +\(core dumped\)|$|  )'
      - '(?:^|\d |: |[!.])(?<signal>Aborted)(?: +\(core dumped\)|$)|^(?<signal>Abort trap|Segfault$|SIG(?:SEGV|ABRT)\b|Erroneous arithmetic)'
      - '^\*\*\* (?:Signal \d+ \()?(?<signal>SIG(?:SEGV|ABRT|FPE|BUS|ILL))\b.* received |\*\*\* Break \*\*\* (?<signal>segm|abort|floating|bus|illegal)'
      - 'Foam::(?<signal>sigFpe|sigSegv)::sigHandler|(?:Caught a fatal signal[^:]*:|Fatal Python error:|exit signal|received signal SIG\w+\() ?(?<signal>SIGSEGV|SIGABRT|SIGFPE|SIGBUS|Segmentation|Abort|Floating|Bus|\d+)'
      - '(?<hung>faultline: stacks after )'
      - '^#\d?[0-9]  ?0x[0-9a-f]+ +in |^#0  (?!Foam::error)[A-Za-z_]|frame #0: 0x'
    key: [signal, frame|test]
    advice: >
      Run the test under "faultline run" or a debugger to get a stack, or build it with
      -fsanitize=address to find the first bad access.
    examples:
      match:
        - log: |
            Program received signal SIGSEGV, Segmentation fault.
            #0  0x0000000000401a2b in Grid::refine (this=0x0) at grid.cpp:41
          fingerprint: 'crash: SIGSEGV | Grid::refine'
        - {log: 'mpiexec noticed that process rank 1 with PID 0 on node n1 exited on signal 11 (Segmentation fault).', fingerprint: 'crash: SIGSEGV | example'}
        - {log: '', status: segfault, fingerprint: 'crash: SIGSEGV | example'}
      no_match: ['Installing a handler for SIGSEGV']

  - id: hang
    title: 'Hang[: {waiting}][; {late}][ in {frame}]'
    rank: crash
    key: [frame|test]
    advice: >
      Compare where the ranks wait. A send with no receive, or a collective that one rank skips
      after an error, are the usual reasons; messages too large to be buffered expose the first.
    examples:
      match:
        - log: |
            faultline: stacks after 55 s, shortly before the timeout
            Thread 1 (Thread 0x7f01 (LWP 70) "halo"):
            #0  0x00007f11c0a94cd9 in opal_progress () from /lib/libopen-pal.so.40
            #1  0x00007f11c0b94cd9 in PMPI_Recv () from /lib/libmpi.so.40
            #2  0x0000000000401a2b in Halo::pull (this=0x7ffe10) at halo.cpp:41
          fingerprint: 'hang: Halo::pull'
      no_match: [{log: 'step 4', status: timeout}]

  - id: timeout
    title: '[{test} ]timed out with no error in its log'
    rank: symptom
    kind: silent
    key: [test]
    weak: timeout
    advice: Run the test under "faultline run", which prints where it waits. If its run time has been rising, it may just be slow.
    examples:
      match: [{log: 'step 4', status: timeout}]
      no_match: ['step 4']

  - id: not-run
    title: '[{test} ]could not be run'
    rank: symptom
    kind: unbuilt
    key: [test]
    weak: unbuilt
    advice: The log gives no reason. Usually the test's program was not built, so look for a build error first.
    examples:
      match: [{log: '', status: not-run}]
      no_match: [{log: 'Failed test dependencies: make_mesh', status: not-run}]

  - id: failed-case
    title: 'Case {case} failed'
    generic: true
    rank: symptom
    key: [case]
    weak: comparison

  - id: abort-message
    title: '{message}'
    generic: true
    rank: error
    # Kokkos::abort() prints any text, and then this.
    match: '^Backtrace:$'
    before: ['^(?!.*(?:terminate called|[Ss]ignal|\[ RUN))(?<message>.*[A-Za-z].*)']
    after: ['\A.*\n(?<frames>\[0x|.*\[0x\w+\]$)']
    within: 1
    require: [message, frames]
    evidence: message
    key: [message]
    examples:
      match:
        - "the tile is empty\nBacktrace:\n[0x401a2b] Tile::check()"
        - {log: 'a negative depth is illegal', status: aborted}
      no_match: [{log: 'step 4', status: aborted}]

  - id: failed-script
    title: '{message}'
    generic: true
    rank: symptom
    kind: silent
    match: '^CMake Error at (?!\S*DriveAdvancedTest)\S+\.cmake:\d+ \(message\)'
    after: ['\A.*\n(?<message>.+)']
    evidence: message
    key: [test|message]
    weak: silent
    examples:
      match: ["CMake Error at /src/run.cmake:4 (message):\n  The solver returned 1"]
      no_match: ["ERROR: the mesh has no cells\nCMake Error at /src/run.cmake:4 (message):\n  The solver returned 1"]

  - id: failed-step
    title: A CI step failed with no error in its log
    generic: true
    rank: symptom
    kind: silent
    match:
      - '^##\[error\](?:Process completed|Bash exited)|" (?:failed and )?exited with [1-9]|^ERROR: Job failed|^ERROR: script returned exit'
      - '^Error: Process completed with exit code|^Exited with code (?:exit status )?[1-9]|^Command exited with code [1-9]|Error: The command exited with status'
      - '^Build step ''.*'' marked build as failure|^\[Pipeline\] \{ \(Declarative: Post Actions'
      - 'section_start:\d+:(?:after_script|upload_artifacts_on_failure|cleanup_file_variables)'
      - '^error: (?:Bad exit status from|builder for) |^dpkg-buildpackage: error: .*debian/rules |^==> ERROR: A failure occurred|^\* ERROR: \S+ failed \('
    before: ['^(?!travis_|\[Pipeline\]|section_|##\[|Cleaning up |Uploading artifacts)(?<message>.*[A-Za-z].*)']
    within: 4
    evidence: message
    key: [test]
    examples:
      match: [{log: "grid.c needs formatting\n##[error]Process completed with exit code 1."}]
      no_match: ['The command "make" exited with 0.']

  - id: unexplained
    title: '[{test} ]{how}'
    defaults: {how: failed with no error in its log}
    generic: true
    rank: symptom
    kind: silent
    match:
      - '(?<abort>MPI_ABORT was invoked|application called MPI_Abort)'
      - 'End Result: TEST FAILED|^(?:Test|TEST) (?:FAILED|[Ff]ailed)|Required regular expression not found|Pass criteria = .*\[FAILED\]'
      - 'Primary job +terminated normally|exited with non-zero status|BAD TERMINATION OF|exited on signal|^Exited with signal termination|^srun: error: |^slurmstepd: error: |^error: +(?:\*\*\* (?:STEP|JOB) |mpi/pmix)'
      - '^##\[error\]|Errors while running CTest|Configuring incomplete'
    key: [test]
    weak: silent
    advice: Make the test print why it fails, or write a rule for the line that it does print.
    examples:
      match: ['', 'End Result: TEST FAILED']
      no_match: ['ERROR: the mesh has no cells']

  # A JUnit file's message, or the line that FAIL_REGULAR_EXPRESSION forbids.
  - id: stated-reason
    title: '{message}'
    generic: true
    rank: symptom
    defaults: {message: The harness gives no reason}
    key: [message, test]
    weak: message

  # Hints are tried only on the last lines of a log that shows nothing else.
  - id: suspicious-line
    title: '{message}'
    generic: true
    rank: hint
    match:
      - '(?i)^(?=.*(?:\b(?=[a-z])(?:fail(?:ed|s|ure|ing)?\b|differ(?:s|ent|ences)?\b|not (?:equal|found|match|support|converge|loaded|allowed|implemented)|nan\b|but (?:got|expected|was|found)\b|(?:was|were) expected to\b|should have been\b|deadlock|exceed|illegal\b|invalid\b|incorrect|wrong\b|unexpected|cannot\b|unable\b|could not\b|must\b|missing\b|out of\b|diverge|too (?:large|small|many|few|big)|exception\b|abort|assert|violat|corrupt|overflow|denied\b|timed out\b|time(?:out| limit) (?:has )?(?:expired|reached)|no such\b|unknown\b|unsupported\b|killed\b|(?-i:NOK)\b)|mismatch|discrepan|!=|> *(?:\w+ )?tol|^diff --git ))(?<message>.+)'
    unless: &harmless
      - '(?i)\b(?:0|no) (?:tests? )?(?:fail|error|mismatch|differ)|(?:fail\w*|errors?) *[=:] *0\b(?!\.)|\bpassed\b|\bok\W*$|\b(?:q?warn(?:ing)?|note|info)\b|\(ignored\)|^(?:travis_|--|\+|checking|\$|at) |^>? *\d+ \|'
      - '^rm: .*No such file'
      # Launchers and build tools, on their way out.
      - '^(?:srun|slurmstepd|\S*make(?:\[\d+\])?): |sent help message|to see all help|aborting job|recipe for target|^Must remake target |^Makefile:|^(?:stopping|Aborting|Exiting)(?: \w+)?\W*$|^npm ERR!|^Abort(?:ed| called) (?:by|on|from) |^Execution terminated'
      - 'MPI_ABORT|non-zero exit|has been aborted|^The following tests|^\[ +(?:FAILED|RUN)|FAILED TEST|Process received|^Signal|^\d+ - |_UnitTest \.\.\.|^TEST_\d|OVERALL FINAL| -[DIW]\w|Test +#\d+: |test output was removed|End Result: |^Running: |^\*+ TEST .* FAILED \*|\(core dumped\)'
    key: [message, test]
    weak: message
    examples:
      match: ['depth 3.2 != 3.1 in cell 4', 'halo width: NOK', 'the depth should have been 3']
      no_match: ['12 checks, 0 failed', "Must remake target 'grid.o'.", "Makefile:41: recipe for target 'check' failed"]

  - id: last-error-word
    title: '{message}'
    generic: true
    rank: hint
    match: '^(?=.*(?:Error|ERROR|\berror\b(?! *(?:[=:]|norm|is|of|for)? *[-+]?\d)))(?!.*= *[-+]?\d)(?<message>.+)'
    unless: *harmless
    key: [message, test]
    weak: message
    examples:
      match: ['the solver gave an error']
      no_match: ['L2 error = 1.2e-9']

  - id: complaint
    title: '{message}'
    generic: true
    rank: hint
    match: '(?i)^(?=.*(?:\b(?:greater|larger) than\b|\bis not\b|\brequires\b|\bonly (?:works|support)|\bnot (?:an? )?(?:valid|positive|defined|initiali)|\bnegative\b|\bsingular\b|\bbad(?:ly)?\b|\bnot (?:available|installed|recogni|permitted)|n''t exist)|^(?:✗|✘|❌)|\S+:\d+: +\S)(?<message>.+)'
    unless: *harmless
    key: [message, test]
    weak: message
    examples:
      match: ['the matrix is not symmetric', 'grid.cpp:41: line ends in a blank']
      no_match: ['Note: the matrix is not symmetric']
