# What any program may print: exceptions, assertions and error lines.
rules:
  # The standard library's conditions are the same for every caller.
  - id: library-assertion
    title: 'A check in the C++ library failed: {assertion}'
    rank: error
    match: '/include/c\+\+/\S*?(?<file>[\w.]+):\d+:.*[Aa]ssertion ''?(?<assertion>.+?)''? failed'
    key: [assertion, frame|case|test]
    advice: A container was indexed past its end, or used while empty. Run the test in gdb to see the caller.
    examples:
      match:
        - log: "/usr/include/c++/12/array:208: T& std::array<T, N>::operator[](size_type): Assertion '__n < this->size()' failed."
          fingerprint: 'library-assertion: __n < this->size() | example'
      no_match: ["/src/grid.c:41: refine: Assertion `cells > 0' failed."]

  - id: unreachable-code
    title: 'Code that should be unreachable was reached[ at {location}]'
    rank: error
    match:
      - '(?<file>[^\s:]+):(?<line>\d+):? .*Assertion [`''](?:0|false|FALSE)[`''] failed'
      - 'Assertion failed in file (?<file>\S+) at line (?<line>\d+): (?:0|false|FALSE)$'
      - 'UNREACHABLE executed at (?<file>[^\s:]+):(?<line>\d+)'
    key: [location]
    advice: A switch or a chain of conditions met a case that it does not handle.
    examples:
      match: [{log: "mesh: /src/grid.c:41: refine: Assertion `0' failed.", fingerprint: 'unreachable-code: grid.c:41'}]
      no_match: ["mesh: /src/grid.c:41: refine: Assertion `0 < cells' failed."]

  - id: assertion
    title: 'Assertion failed[ in {file}]: {assertion}'
    rank: error
    match:
      - '(?:(?!\d+:)(?<file>[^\s:]+):(?<line>\d+):? (?>[^(]*?\b(?<routine>\w++)(?=\(|: A))?.*)?[Aa]ssertion [`''"](?<assertion>.+?)[`''"] failed'
      - 'Assertion failed: \(?(?<assertion>.+?)\)?, (?:function (?<routine>.*), )?file (?<file>[^\s,]+)'
      - 'Assertion failed in file (?<file>\S+) at line (?<line>\d+): (?<assertion>.+)'
      - '(?:Asserted condition|Assertion|Expected precondition|Ensured postcondition) [`''](?<assertion>.+?)[`''] evaluated (?:to )?false'
      - '(?<file>[^\s:]+):(?<line>\d+)\] Check failed: (?<assertion>.+?)(?: \(\S+ vs\. .*)?$'
      - 'ERROR:(?<file>[^\s:]+):(?<line>\d+):\w+: assertion failed:? \((?<assertion>.+?)\)(?::|$)'
      - '^Verification failed: \((?<assertion>.+)\) is false'
      - '^(?:Exception: )?Assertion failed: (?<assertion>.+?) in \w+, line +\d+ of (?<file>\S+)'
      - '^assertion (?<assertion>.+) failed at (?<file>\S+) \+?(?<line>\d+)'
      - 'Assertion failed in (?<file>\S+) on line (?<line>\d+): (?<assertion>.+)'
      - 'Assertion failure: (?<assertion>.+), at (?<file>\S+):(?<line>\d+)$'
    # The Check framework words a failed check so.
    unless: ['\d:F:[^:]+:\w+:\d+: ']
    after: ['^(?:Error at "|\.\.\. in file: )(?<file>[^":]+)"?:(?<line>\d+)|'' failed, file "(?<file>[^"]+)']
    key: [file, assertion]
    advice: The code's own condition does not hold. Builds with NDEBUG skip the check and go on with the same bad state.
    examples:
      match:
        - log: "mesh: /src/grid.c:41: refine: Assertion `cells > 0' failed."
          fingerprint: 'assertion: grid.c | cells > 0'
        - log: 'Assertion failed: (cells > 0), function refine, file grid.c, line 41.'
          fingerprint: 'assertion: grid.c | cells > 0'
        - {log: 'Assertion failure: cells > 0, at /src/grid.c:41', fingerprint: 'assertion: grid.c | cells > 0'}
        # A clock is no place.
        - {log: "May 4 09:15:02 mesh: grid.c:41: refine: Assertion `cells > 0' failed.", fingerprint: 'assertion: grid.c | cells > 0'}
      no_match: ['All tests passed (41 assertions in 3 test cases)']

  - id: standard-exception
    title: 'Uncaught exception: {message}[ in {frame}]'
    rank: error
    match: '(?:what\(\): +|with description "|std::\w+: |^)(?<message>(?:vector|basic_string|array|deque|bitset|(?:unordered_)?map|_Map_base)::\w+|cannot create std::vector larger|std::bad_(?:cast|array_new_length|function_call|weak_ptr)|bad (?:optional access|any_?cast|lexical cast)|sto(?:i|l|ul|ll|f|d)\b)'
    key: [message, frame|case|test]
    advice: The standard library threw, and its message does not say for whom. Run the test in gdb with "catch throw".
    examples:
      match: ['  what():  vector::_M_range_check: __n (which is 4) >= this->size() (which is 4)']
      no_match: ['  what():  the mesh has no cells']

  - id: uncaught-exception
    title: 'Uncaught exception[ {type}]: {message}'
    rank: error
    match:
      - 'what\(\): +(?!Traceback \()(?<message>.+)|what\(\):$'
      - 'C\+\+ exception with description "(?<message>.*)'
      - 'Caught (?:standard|an?) std::exception of type ''(?<type>[^'']+)'' ?:(?<message>.*)'
      - 'terminating (?:with|due to) uncaught exception of type (?<type>\S+?)(?:: (?<message>.+))?$'
      - 'Un(?:handled|caught) exception of type ''(?<type>[^'']+)'' with message ''(?<message>.+)'''
      - 'due to unexpected exception with messages?:|THREW exception: (?<message>.+)'
      - 'fatal error: in "[^"]*": (?<type>[\w:]+(?:error|exception|argument|range)): (?<message>.+)'
    before: ['throwing an instance of ''(?<type>[^'']+)''']
    # The message may start on a later line, after a decoration or a source location.
    after:
      - '\A.*\nFAIL:\n.*\n\S+:\d+\n(?<message>.+)'
      - '\A.*(?:\n(?:[^A-Za-z\n]*|\S+:\d+:?|terminate called.*)$)*+\n(?!\[ +FAILED|\[FAILED|\*\*\* Process|Aborted|Traceback )(?<message>.+)'
    within: 6
    require: [message]
    evidence: message
    key: [message]
    advice: Search the source for the message. To see where it is thrown, run the test in gdb with "catch throw".
    examples:
      match:
        - log: |
            terminate called after throwing an instance of 'DeckError'
              what():  unknown unit 'KM' on line 12 of /data/harbour.deck
          fingerprint: "uncaught-exception: unknown unit '*' on line N of harbour.deck"
        - log: 'C++ exception with description "the mesh has no cells" thrown in the test body.'
          fingerprint: 'uncaught-exception: the mesh has no cells'
      no_match: ['Checking that an exception is thrown ... passed']

  - id: terminate
    title: 'The program called std::terminate[ on {type}]'
    rank: report
    match: 'terminate called (?:after throwing an instance of ''(?<type>[^'']+)''|without an active exception)|pure virtual method called'
    key: [type, frame|test]
    advice: An exception with no message was not caught, or a thread was destroyed while it ran. Run the test in gdb with "catch throw".
    examples:
      match: ["terminate called after throwing an instance of 'int'"]
      no_match: ['Calling terminate on the pool']

  - id: python-exception
    title: 'Python {type}[: {message}]'
    rank: error
    match:
      - '^(?:E +)?(?<type>(?:\w+\.)*(?!Assertion)[A-Z]\w*(?:Error|Exception|Expired))(?:: (?<message>.+))?$'
      # pytest marks a warning so only where it was raised as an error.
      - '^E +(?<type>(?:\w+\.)*\w+Warning): (?<message>.+)'
      - '^(?:E +)?(?<type>(?:\w+\.)+(?:Invalid|Unknown|Missing|Unsupported)[A-Z]\w*): (?<message>.+)'
    before: ['^(?<traceback>File "|Traceback \(|>  |E |_{4}|\S+\.py:\d+: in )']
    require: [traceback]
    within: 4
    unless: ['^(?:E +)?subprocess\.CalledProcessError']
    after: ['\A.*(?:No module named|cannot import name|has no attribute|NameError: name) ''(?<name>[\w.]+)']
    key: [message, name]
    advice: The last frames of the traceback show where it was raised.
    examples:
      match:
        - |
          Traceback (most recent call last):
            File "plot.py", line 3, in <module>
              import h5py
          ModuleNotFoundError: No module named 'h5py'
        - "Traceback (most recent call last):\n  File \"deck.py\", line 3, in read\ntide.deck.InvalidUnit: furlong"
        - "test_deck.py:3: in <module>\n    read()\nE   FutureWarning: furlongs will go"
      no_match: ['RelativeError: 0.001', "test_deck.py:3: in <module>\nFutureWarning: furlongs will go"]

  # The caller only passes on that its callee failed, and the callee may have said why.
  - id: failed-call
    title: '{message}'
    generic: true
    rank: error
    may_follow: true
    match:
      - '(?:FATAL(?: ERROR)?|Fatal [Ee]rror)(?: from PE +\d+)?: *(?<message>[Cc]all to [\w ]+ failed)\W*$'
    key: [message]
    examples:
      match: ['FATAL from PE 7: Call to the physics step failed']
      no_match: ["An error occurred in soil_run: the column is dry\nFATAL from PE 7: Call to the physics step failed"]

  # The heading names a temporary script, and the message stands below an excerpt of it.
  - id: powershell-error
    title: '{message}'
    generic: true
    rank: error
    match: '^[\w-]+: \S+\.ps1:\d+$'
    after: ['\A.*\nLine \|\n(?:.*\n)+?\| +~+\n\| (?<message>.+)']
    within: 6
    require: [message]
    evidence: message
    key: [message]
    examples:
      match:
        - log: "Exception: D:\\1a.ps1:3\nLine |\n   3 |  throw $why\n     |  ~~~~~~~~~~\n     | The installer is not there"
          fingerprint: 'powershell-error: The installer is not there'
      no_match: ['Running: build.ps1:3']

  - id: fatal-error
    title: '{message}'
    generic: true
    rank: error
    match:
      - '(?:FATAL(?: (?:IO )?ERROR)?|Fatal [Ee]rror|UNRECOVERABLE library error|KERNEL CHECK FAILED|PANIC)(?: from PE +\d+| in \S+(?: constructor| \S+\])?| \(proc \d+\))?(?: ?[:!\]]+|$) *(?:Aborting\.+ FATAL ERROR: )?(?<message>.*)'
      - '(?:Abort::\d+::|Kokkos::abort: |^ERROR on proc \d+: |^ERROR STOP |^ENDRUN: ?|ABORT: |^Fatal: | Fatal: )(?<message>.*[A-Za-z].*)|Abort::\d+::$'
      - '\[ABORT\]'
      - '(?:::Error::\d+::|Fatal Error\. Aborting at |^MFEM abort: |(?:^|\.\.\. )Exception: (?!.*terminating\.\.\.$)|\bABORT(?:ING)? +(?:with|from) )(?<message>.*[A-Za-z].*)'
      - '^(?<message>Abort was called at \d+ line in file|(?:ASSERT(?:ION)? FAILED|Assertion [Ff]ailed[:!] |ASSERT: ).+)'
      - '^#+ \w+ (?:FATAL )?ERROR$|Exiting: Called CmiAbort'
      - 'Hit MOZ_CRASH\((?<message>.+)\) at \S+:\d+$'
    unless:
      - '^\[?(?:FATAL|Fatal)\S* +0$|-D\w*FATAL|ARE_FATAL|message ?\(|MPI error, error stack|(?:level|severity): FATAL( ERROR)?$'
      # Source code, under a compiler's warning.
      - '^\d+ +\| |^[^":]*\("[^"]*(?:FATAL|Fatal|PANIC|ABORT)[^"]*".*[;,]$'
    after:
      - '\A.*(?:\n[^A-Za-z\n]*){0,3}\n[^A-Za-z\n!]*(?:(?:Message|Reason): *)?(?<message>.*[^\s*])'
      - '(?<file>[\w.+-]+\.(?:[Ff](?:90)?|[ch]pp|cc?)):(?<line>\d+)'
    within: 6
    evidence: message
    key: [message]
    examples:
      match: ['FATAL from PE 12: the halo is wider than the tile', 'Reading the deck... Exception: no such unit', "--> FOAM FATAL ERROR:\ncannot find patch inlet", 'Hit MOZ_CRASH(the halo is torn) at /src/halo.cpp:41']
      no_match: ['-- Performing Test HAVE_FATAL_WARNINGS']

  - id: error-banner
    title: '{message}'
    generic: true
    rank: report
    match: '^\W*(?:ERROR|Error)\W*$|^Error in routine \S+ \( *-?\d+\):$|^FATAL CALLED FROM FILE'
    # A logger's empty line.
    unless: ['^\[ERROR\]$']
    after: ['\A.*(?:\n(?:[^A-Za-z\n]*|The following error occurred.*)$)*+\n(?<message>.+)']
    within: 4
    require: [message]
    evidence: message
    key: [message]
    examples:
      match: ["*** ERROR ***\nThe time step is below its minimum"]
      no_match: ['*** ERROR ***']

  - id: error-line
    title: '{message}'
    generic: true
    rank: report
    match:
      - '(?:\bERROR\b(?!-[A-Z])|\bERR\||\bCRITICAL\b|\bSEVERE\b|^FAILURE:)[\]:!| *-]*(?<message>.*[A-Za-z].*)'
      - '(?:^|[\]:*|>.] ?)(?:[Ee]rror|[Ff]atal)(?:[:!]| -)\W*(?<message>.*[A-Za-z].*)'
      - '(?:^|[\]:*|>.] ?)[Ee]rror #?[1-9]\d*:\W*(?<message>.*[A-Za-z].*)'
      - '(?:^|[\]:*|>.] ?)(?<message>[Ee]rror (?:in|at|on|from|while|when|during|(?:open|read|writ|load|creat|pars)ing) .*[A-Za-z].*)'
      - '^(?<message>(?:Error|Failed to|Unable to|Could not|Cannot|Can ?not|Couldn''t|Can''t locate) .+|No tests were found)'
      - '\b[A-Za-z]\w+(?: Error:| error:| failure:| Error!| [Ee]rror \([^)]*\):) +(?<message>[A-Za-z]\S*(?: \S+)*? [A-Za-z].*)'
      - '^(?<message>.*\w\)? failed: ?[A-Z][a-z]+ [a-z].*)'
      - '^(?<message>An error (?:has )?occurr?ed (?:in|while|when|during) .+)'
      - '(?<message>\S+ returned (?:with |an )?error(?: code)?:? -?[1-9].*)'
      - '(?<message>Error response from daemon: .+)|^\[exception\]: (?<message>.+)'
      - '^(?<message>(?:\S+: )?(?:[Uu]nknown|[Uu]nrecogni[sz]ed|[Ii]nvalid|[Ii]llegal) option\b.+)'
      - '^(?<message>[\w.+-]+: (?:\S+: )?(?:[Uu]nable to|[Cc]annot|[Cc]ould not|[Cc]an''t|[Ff]ailed to) open\b.*)'
      - '^(?:cp|mv|mkdir|install|chmod|touch): (?<message>cannot .+)'
      # MSBuild rewrites the error lines of the commands that it runs.
      - '^(?:CUSTOMBUILD|EXEC) : (?:fatal )?error : (?<message>.+)'
      # ROCm's runtime logs its errors at level 0.
      - '^:0:\S+ *: *\d+ *: \d+ us: (?:\d+ *: )?(?:\[[^\]]*\] )?(?<message>.+)'
      - '^STOP (?!.*(?i:normal|success|done|complete|finish|\bend|\bok))(?<message>.*[A-Za-z]{3}.*)'
      - '(?<message>\bFAIL at line\W*\d+.*|\baborting with status\b.*)'
      - '^(?<message>E: (?:Unable to|Package|Sub-process|There (?:are|were)|The repository|Could not|Version|Couldn''t).+)'
      - '^(?<message>\S+: (?:-c: )?(?:line )?\d+: (?:[Ss]yntax error|\S+: (?:unbound variable|not found$)).*)'
      - '(?<message>\S+: (?:command not found|Permission denied|No such file or directory))'
      - '^(?:wget|curl|gzip|unzip|gpg|tar): (?<message>.*(?:server returned error|unable to resolve|not in gzip format|receive failed|Cannot open).*)'
      - '(?<message>(?:[Ff]ailed to|did not|not) converge.*|is stopping.*)'
    unless:
      - '(?i)\b(?:0|no|zero|without) errors?\b|error(?: \w+)? *[=:] *[-+]?[\d.]+(?:e[-+]?\d+)?\W*$|\berror (?:summary|norm|estimate|tolerance)|\bwarn(?:ing)?\b|\(ignored\)|: passed$'
      # A newer slurmstepd puts the time in place of its name.
      - '^error: +(?:\*\*\* (?:STEP|JOB) |mpi/pmix)'
      - '^(?:srun|slurmstepd|collect2|\S*make(?:\[\d+\])?): |^[-+]+\s|^#|^\d+ +\||ERROR SUMMARY|MPI_ERRORS_ARE|MPI_Abort|-W(?:no-)?error|-D\w|^PETSC ERROR|^ERROR: (?:Job failed|(?:All )?\d+ tests? (?:was|were) run|script returned exit)|^Error (?:termination|copying)|^Errors while running|^checking '
      - 'process killed \(SIG|Sanitizer|DriveAdvancedTest|linker command failed|\.(?:o|a)''?: No such file|addr2line|^Cannot access memory|\.[cS]: No such file|Exit code|exit code \d'
      # Source code, in a diff or a traceback.
      - '^(?:raise|assert|throw|return|if|echo|\$) |^> *\d+ \||["\w]\);$|^PMIX ERROR|^ERROR: Uploading artifacts|^Error: Process completed|^QWARN|shell_session_update'
      # Package builders pass on that one of their steps failed.
      - '^(?:EXCEPTION|ERROR|mockbuild\.exception\.Error): (?:Command failed(?:\. See logs.*|:)$|Exception\(\S+\.rpm\))|^Copr build error: Build failed|^error: (?:Bad exit status from|builder for) |^dpkg-buildpackage: error: .*debian/rules |^==> ERROR: A failure occurred|^\* ERROR: \S+ failed \('
      # Debian's tools print these in every container.
      - '^(?:dpkg-preconfigure|debconf|invoke-rc\.d): '
      # What was to be removed is gone.
      - '^rm: .*No such file'
      # A build that asks git for its version goes on without one.
      - '^fatal: (?:No names found|No (?:annotated )?tags can describe|no tag exactly)|Error: The command exited with status'
    evidence: message
    key: [message]
    examples:
      match: ['ERROR: the restart file has 3 fields, not 4', 'Solver error: the matrix is singular', 'STOP negative depth', 'run.sh: line 9: ncdump: command not found', 'EXEC : error : the table has no rows', 'ncdiff: tide.nc: unable to open file']
      no_match: ['L2 error: 1.5e-07', 'Completed with 0 errors', 'WARNING: Error in the optional table, ignored', "rm: cannot remove 'a.dat': No such file or directory"]

  # It has no pattern: with nothing better, it takes the first line that the baseline lacks.
  - id: departure
    title: '{message}'
    generic: true
    rank: hint
    defaults: {message: The log departs from the last pass}
    key: [message, test]
    weak: message
