# Launchers, schedulers and the machine.
rules:
  - id: missing-executable
    title: 'The executable[ {target}] was not there'
    kind: unbuilt
    may_follow: true
    match:
      - '^Unable to find executable: (?<target>.+)'
      - '^Could not find executable (?<target>.+)'
      - 'was unable to (?:launch the specified application as it could not|find the specified executable)'
      - '(?:execve\(\)|execvp error on file):? (?<target>\S+?):? \(?No such file'
      - 'start failed: (?<target>\S+): No such file'
      - '[Cc]ould not find (?:the )?executable:? (?<target>/\S+)'
    after: ['^Executable: +(?<target>.+)']
    within: 16
    key: [test|target]
    weak: unbuilt
    advice: The test's program was not built, or is not visible on the node. Look for a build error first.
    examples:
      match:
        - {log: 'Unable to find executable: /build/io/io_tests', status: not-run}
        - 'slurmstepd: error: execve(): /build/io/io_tests: No such file or directory'
        - '[proxy:0:0@n1] HYDU_create_process (launch.c:73): execvp error on file ./io_tests (No such file or directory)'
      no_match:
        - '-- Looking for executable io_tests'
        - "job.sh: line 4: mpicc: command not found\nslurmstepd: error: execve(): /build/io/io_tests: No such file or directory"

  - id: missing-configuration
    title: CTest was not told which configuration to test
    category: environment
    match: '^Test not available without configuration\.'
    key: []
    advice: The generator builds several configurations. Name one, as in "ctest -C Release".
    examples:
      match: [{log: 'Test not available without configuration.  (Missing "-C <config>"?)', status: not-run, fingerprint: missing-configuration}]
      no_match: ['Test not available on this platform']

  - id: missing-prerequisite
    title: 'Tests could not run without {needed}'
    match: '^(?:Failed test dependencies|Unable to find required file): (?<needed>.+)'
    key: [needed]
    advice: A fixture's set-up test failed, or a file in REQUIRED_FILES is not there. Mend that first.
    examples:
      match: [{log: 'Unable to find required file: /data/mesh.exo', status: not-run}]
      no_match: ['Checking test dependency graph...']

  - id: out-of-memory-kill
    title: Killed for using too much memory
    category: resource
    rank: error
    match:
      - 'oom[-_]kill(?:er)? event|: Out Of Memory|Exceeded (?:job|step) memory limit|exceeded memory limit'
      - 'TERM_MEMLIMIT|PBS: job killed: v?mem|Out of memory: Kill|OOMKilled|OOM killer terminated'
    key: []
    advice: Ask for more memory, run fewer ranks or tests on a node, or look for a commit that makes the test need more.
    examples:
      match:
        - 'slurmstepd: error: Detected 2 oom_kill events in StepId=71.0. Some of the step tasks have been OOM Killed.'
        - '=>> PBS: job killed: mem 9000000kb exceeded limit 8388608kb'
      no_match: ['Memory limit: 64 GB']

  - id: job-time-limit
    title: The batch job reached its time limit
    category: resource
    rank: error
    may_follow: true
    kind: launcher
    match: 'DUE TO (?<limit>TIME LIMIT)|(?<limit>TERM_RUNLIMIT)|job killed: (?<limit>walltime|cput)|resource (?<limit>allocation) expired'
    key: [limit]
    advice: Ask for more time, or give the tests a TIMEOUT so that one that hangs cannot use up the job.
    examples:
      match:
        - 'slurmstepd: error: *** JOB 88 ON n01 CANCELLED AT 2026-01-02T03:04:05 DUE TO TIME LIMIT ***'
        - 'TERM_RUNLIMIT: job killed after reaching LSF run time limit.'
      no_match: ['#PBS -l walltime=02:00:00']

  - id: ci-time-limit
    title: The CI server stopped the job for taking too long
    category: resource
    match:
      - 'No output has been received in the last|Too long with no output|The job exceeded the maximum (?:time limit|log length)'
      - 'has exceeded the maximum execution time|Job failed: execution took longer than|Build timed out \(after|^Cancelling nested steps due to timeout'
      # Azure, AppVeyor, Buildbot, and a step of GitHub's
      - 'ran longer than the maximum time of|Build execution time has reached the maximum|^command timed out: \d+ seconds|^##\[error\]The action .*has timed out'
      # Copr, mock, sbuild and OBS
      - '^!! Copr timeout|Timeout\(\d+\) expired for command|Build killed with signal \w+ after \d+ minutes|^Job seems to be stuck here'
      - '^\[taskcluster:error\] Task (?:aborted - max run time exceeded|timeout after )'
    key: [test]
    advice: The lines above show what was running. Give the tests a TIMEOUT, so that CTest names the one that hangs.
    examples:
      match: ['ERROR: Job failed: execution took longer than 1h0m0s seconds', '[taskcluster:error] Task aborted - max run time exceeded', '!! Copr timeout => sending INT', 'E: Build killed with signal TERM after 150 minutes of inactivity']
      no_match: ['Test timeout computed to be: 1500']

  - id: ci-cancelled
    title: The CI server cancelled the job
    category: environment
    kind: launcher
    rank: warning
    match: '^##\[error\]The operation was cancell?ed'
    key: []
    advice: Another job of its matrix failed, a newer run replaced it, or it reached timeout-minutes. The lines above show what was running.
    examples:
      match: ['##[error]The operation was canceled.']
      no_match: ['##[error]Process completed with exit code 1.']

  - id: killed
    title: '[{test} ]was killed from outside'
    category: resource
    rank: warning
    may_follow: true
    match: 'exited on signal 9 |KILLED BY SIGNAL: 9|EXIT STRING: Killed|tasks? [\d,-]*\d: Killed$|\d Killed  '
    key: [test]
    advice: SIGKILL usually comes from the kernel's out-of-memory killer. Look at dmesg on the node, or at the job's accounting record.
    examples:
      match: ['mpirun noticed that process rank 3 with PID 0 on node n1 exited on signal 9 (Killed).']
      no_match: ['Killed 3 stale jobs']

  - id: node-failure
    title: A node failed or was taken away
    category: environment
    kind: launcher
    match:
      - 'DUE TO (?:NODE FAILURE|PREEMPTION|JOB REQUEUE)|error: Node failure on|UNCORRECTABLE MEMORY ERROR AT|TERM_(?:PREEMPT|HOST|REQUEUE_\w+):'
      - '(?:ORTE|PRTE) has lost communication with|daemon has unexpectedly failed after launch'
    key: []
    advice: Run the test again. If the same node keeps failing, tell the system's administrators.
    examples:
      match: ['srun: error: Node failure on n0412', 'ORTE has lost communication with a remote daemon.']
      no_match: ['Simulating node failure in the mesh']

  - id: scheduler-refused
    title: 'The scheduler did not start the test: {message}'
    category: environment
    kind: launcher
    may_follow: true
    match:
      # One fault is reported by several steps in turn, each ending in the same reason.
      - '(?:srun|salloc|sbatch): error: (?:Task launch for|Application launch failed|slurm_\w+).*: (?<message>[A-Z][^:]+)$'
      - '(?:srun|salloc|sbatch): (?:error|fatal): (?<message>(?:timeout waiting for task launch|Unable to|Batch job submission failed|Job submit/allocate failed|Slurm job \d+ has expired|Application launch failed|Task launch for|Timed out waiting|Invalid|Could not establish|slurm_\w+|[Mm]emory specification|io_init_msg).*)'
      - '^(?:qsub|bsub): (?!waiting|job \S+ (?:ready|completed))(?<message>.+)'
      - '(?<message>.+)\. Job not submitted\.'
      - '(?<message>Could not read jskill result|Remote JSM server is not responding|Error initializing RM connection|Not enough \w+ to (?:fulfill|satisfy) (?:the )?(?:allocation|request)|Locate pipe file .* timed out)'
    unless: ['slurm_unpack_received_msg']
    key: [message]
    advice: The test never ran. Run it again; if this lasts, check the allocation, the partition and the scheduler's state.
    examples:
      match:
        - 'srun: error: Unable to create step for job 4411: Requested node configuration is not available'
        - 'Bad resource requirement syntax. Job not submitted.'
      no_match:
        - 'srun: error: n01: task 0: Exited with exit code 1'
        - "srun: error: n01: task 0: Out Of Memory\nsrun: error: Unable to create step for job 4411: Job/step already completing or completed"

  # The job may run on without the message.
  - id: scheduler-message-lost
    title: 'The scheduler could not read a message: {message}'
    category: environment
    kind: launcher
    rank: warning
    match: '(?:srun|salloc|sbatch): error: slurm_unpack_received_msg.*[:\]] (?<message>[A-Z][^:]+)$'
    key: [message]
    advice: The nodes' clocks or Munge keys differ, or their versions of Slurm. Tell the system's administrators.
    examples:
      match: ['srun: error: slurm_unpack_received_msg: [[n1]:55130] Protocol authentication error']
      no_match: ["srun: error: slurm_unpack_received_msg: [[n1]:55130] Protocol authentication error\nFATAL: the deck is empty"]

  - id: scheduler-busy
    title: The test waited for the scheduler to start it
    category: environment
    kind: launcher
    rank: warning
    match: 'step creation (?:temporarily|still) disabled, retrying'
    after: ['\A(?<waiting>.+)(?:\n.*(?:disabled, retrying|Job step aborted|[Cc]ancelled|CANCELLED).*)*\z']
    require: [waiting]
    key: []
    advice: Other steps hold the allocation's cores or memory. Run fewer tests at once, or give srun --exact or --overlap.
    examples:
      match: [{log: 'srun: Job 88 step creation temporarily disabled, retrying', status: timeout}]
      no_match: [{log: "srun: Job 88 step creation temporarily disabled, retrying\nsrun: Step created for job 88", status: timeout}]

  - id: mpi-not-enough-slots
    title: The MPI launcher has too few slots for the test
    category: environment
    kind: launcher
    match:
      - 'There are not enough slots available|All nodes which are allocated for this job are already filled'
      - 'A request was made to bind(?: to)? that would result in binding more'
    key: []
    advice: Give the job more cores, set the test's PROCESSORS property, or add --oversubscribe to MPIEXEC_PREFLAGS.
    examples:
      match: ['There are not enough slots available in the system to satisfy the 4']
      no_match: ['4 slots available']

  - id: mpi-launcher-option
    title: 'The MPI launcher does not know the option {option}'
    match:
      - '^\[mpiexec@\S+\] match_arg \(\S+\): unrecognized argument (?<option>\S+)'
      - '^(?:mpirun|mpiexec|orterun|prterun): Error: unknown option "-*(?<option>[^"]+)'
    key: [option]
    advice: The option belongs to another MPI. Check which mpiexec is first in PATH, and MPIEXEC_PREFLAGS.
    examples:
      match:
        - {log: '[mpiexec@n1] match_arg (utils/args/args.c:159): unrecognized argument oversubscribe', fingerprint: 'mpi-launcher-option: oversubscribe'}
        - {log: 'mpirun: Error: unknown option "-ppn"', fingerprint: 'mpi-launcher-option: ppn'}
      no_match: ['tide: unrecognized argument --depth']

  - id: mpi-launch-failed
    title: 'The MPI launcher failed: {message}'
    category: environment
    kind: launcher
    rank: error
    may_follow: true
    match:
      - '(?<message>(?:ORTE|PRTE) was unable to reliably start one or more daemons|has detected an attempt to run as root|unable to create the desired directory|A call to mkdir was unable)'
      - '(?:PMIX|PRTE) ERROR: (?!NO-PERMISSIONS)(?<message>[A-Z_-]+) in file'
      - 'ORTE_ERROR_LOG: (?<message>.+?) in file'
      - '(?<message>unable to run \S*proxy|error setting up the boot?strap proxies|Host key verification failed|ssh: connect to host|PMI2?_Init (?:failed|returned -?[1-9]))'
      - '^\[mpiexec@\S+\] HYDT_bsc[di]_\w+ \(\S+\): (?<message>.* failed.*)'
      # Its error handler only passes on that a rank has ended.
      - '(?:^|slurmstepd: |srun: )error: +mpi/pmix\w*: (?!_errhandler).*\.[ch]:\d+: (?<message>.+)'
      - '(?<message>application appears to have been direct launched using)'
    key: [message]
    advice: The ranks could not be started or connected. Check the node, its temporary folder, and that launcher and MPI library belong together.
    examples:
      match:
        - '[n1:4410] PMIX ERROR: UNREACHABLE in file server/pmix_server.c at line 2193'
        - 'ORTE was unable to reliably start one or more daemons.'
        - 'srun: error:  mpi/pmix_v4: init: (null) [0]: mpi_pmix.c:197: pmi/pmix: can not load PMIx library'
      no_match:
        - 'PMIX version 4.2'
        - 'slurmstepd: error:  mpi/pmix_v4: _errhandler: n1 [0]: pmixp_client_v2.c:211: Error handler invoked: status = -61'

  - id: disk-full
    title: The disk or the quota is full
    category: resource
    match: 'No space left on device|Disk quota exceeded|not enough space on the disk'
    key: []
    advice: Free space in the build, scratch or temporary folder. For shared memory, look at /dev/shm.
    examples:
      match: ['cp: error writing ''mesh.exo'': No space left on device']
      no_match: ['Disk quota: 12% used']

  - id: too-many-files
    title: The limit on open files or processes was reached
    category: resource
    rank: error
    match: 'Too many open files|fork: (?:retry: )?Resource temporarily unavailable|pthread_create.*Resource temporarily unavailable'
    key: []
    advice: Raise ulimit -n or ulimit -u, run fewer tests at once, or look for handles that are never closed.
    examples:
      match: ['bash: fork: retry: Resource temporarily unavailable']
      no_match: ['open files (-n) 1024']

  - id: file-system-fault
    title: The file system failed
    category: environment
    rank: error
    match: 'Stale (?:NFS )?file handle|Transport endpoint is not connected|Cannot send after transport endpoint shutdown|Read-only file system'
    key: []
    advice: Run the test again. If it lasts, tell the administrators the node and the path.
    examples:
      match: ['cat: mesh.exo: Stale file handle']
      no_match: ['File system: lustre']

  - id: download-failed
    title: A download failed
    category: environment
    rank: report
    match: 'Could not resolve host|Temporary failure (?:resolving|in name resolution)|fatal: unable to access|^E: Failed to fetch|^curl: \(\d+\) '
    key: []
    advice: Check the node's network and proxy, or keep a local copy of what the build fetches.
    examples:
      match: ["fatal: unable to access 'https://example.org/mesh.git/': Could not resolve host: example.org"]
      no_match: ['-- Downloading mesh.tar.gz - done']

  - id: library-version
    title: 'A shared library is too old for the program: {version}'
    category: environment
    match: 'version [`''](?<version>(?:GLIBC|GLIBCXX|CXXABI|GFORTRAN|GOMP|GCC)_[\d.]+)'' not found'
    key: [version]
    advice: The program runs with an older runtime than it was built with. Load the compiler's module where the tests run.
    examples:
      match: ["./a: /lib64/libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by ./a)"]
      no_match: ['GLIBC version 2.28']

  - id: missing-library
    title: 'The shared library {file} was not found'
    category: environment
    match:
      - '(?:loading shared libraries|ImportError|OSError): (?<file>\S+): cannot open shared object file'
      - 'Library not loaded: (?<file>\S+)'
    key: [file]
    advice: Load the module that the build used, or check LD_LIBRARY_PATH and the program's RPATH on the node that runs it.
    examples:
      match: ['./solver: error while loading shared libraries: libnetcdf.so.19: cannot open shared object file: No such file or directory']
      no_match: ['unable to open mca_btl_openib: libibverbs.so.1: cannot open shared object file (ignored)']
