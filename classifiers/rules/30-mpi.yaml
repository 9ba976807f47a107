# MPI libraries and the networks under them. When one rank dies the others report lost
# connections, so most of these are errors, of which the first counts, and not causes.
rules:
  - id: infiniband-error
    title: 'InfiniBand error: {problem}'
    category: environment
    rank: error
    may_follow: true
    match:
      - '(?<problem>(?:Transport|RNR) retry count exceeded|Remote (?:access|operation|invalid request) error|Local (?:protection|length|QP operation)(?: error)?) (?:on |\()'
      - '(?<problem>RETRY EXCEEDED ERROR|InfiniBand retry count between two MPI processes)'
    key: [problem]
    advice: The peer died or the link is down. If no rank failed first, tell the administrators which nodes the job had.
    examples:
      match: ['[n1:70:0:70] ib_mlx5_log.c:177  Transport retry count exceeded on mlx5_0:1/IB (synd 0x15 vend 0x81 hw_synd 0/0)']
      no_match: ['UCX_RC_RETRY_COUNT=7']

  - id: infiniband-completion
    title: The InfiniBand adapter reported a failed operation
    may_follow: true
    match: 'mlx\d: \S+ got completion with error'
    key: [test]
    advice: A buffer was freed or unregistered while a transfer used it, or the peer went away.
    examples:
      match: ['mlx5: n1: got completion with error:']
      no_match: ['mlx5_0: port 1 active']

  - id: memory-registration
    title: Memory could not be registered with the network adapter
    category: resource
    rank: error
    match: 'ibv_(?:exp_)?(?:reg_mr|create_cq|create_qp)\(.*failed|failed to register (?:address|user buffer)|cxil_map: write error'
    key: []
    advice: Check that ulimit -l is unlimited on the compute nodes, and for GPU buffers that GPUDirect is loaded.
    examples:
      match: ['ib_md.c:325 UCX  ERROR ibv_reg_mr(address=0x7f10, length=4096, access=0xf) failed: Cannot allocate memory']
      no_match: ['checking for ibv_reg_mr... yes']

  - id: mpi-lifetime
    title: '{call} was called {when}'
    rank: error
    match:
      - 'The (?<call>MPI_\w+)\(\) function was called (?<when>(?:before|after) MPI_\w+)'
      - 'Attempting to use (?<call>an MPI routine(?: \(\w+\))?) (?<when>(?:before initializing|after finalizing)[\w ]*)'
    key: [call, when]
    advice: An object that owns an MPI handle outlives MPI_Finalize or is made before MPI_Init. Look at static objects and at locals of main().
    examples:
      match: ['*** The MPI_Win_free() function was called after MPI_FINALIZE was invoked.']
      no_match: ['Calling MPI_Finalize']

  - id: libfabric-error
    title: 'libfabric: {operation} failed[: {problem}]'
    category: environment
    rank: error
    may_follow: true
    match:
      - 'OFI (?<operation>[\w ]+?)(?:\(\))? failed \(\S+:\d+:\w+:(?<problem>[^)]+)\)'
      - 'Libfabric function: +(?<operation>\w+)|\b(?<operation>fi_(?:getinfo|domain|endpoint|enable|av_insert|mr_reg))(?:\(\))?:? (?:failed|returned -\d)'
    key: [operation, problem]
    advice: At start-up this means no usable provider; check fi_info and FI_PROVIDER. Later it means a dead peer or a network fault.
    examples:
      match: ['MPIDI_OFI_mpi_init_hook(1207): OFI fi_open domain failed (ofi_init.c:1207:MPIDI_OFI_mpi_init_hook:Invalid argument)']
      no_match: ['MPI startup(): libfabric provider: verbs']

  - id: mpich-error
    title: '{call} failed: {message}'
    rank: error
    may_follow: true
    match: 'Fatal error in (?:PMPI_|MPI_|internal_)(?<call>\w+):(?: (?<class>.+?)(?:, error stack:.*)?)?$'
    # The last line of the error stack that says anything is the deepest.
    after: ['\A.*(?:\n.*, error stack:)?(?:\n\w+\(\d+\)\.*:.*)*\n(?:\w+\(\d+\)\.*|\(unknown\)\(\)): +(?<message>\S.*)', '\A.*?Fatal error in \w+:\s(?<message>[^,\n]+)']
    within: 24
    evidence: message
    key: [call, message]
    advice: The last line of the error stack is the deepest cause.
    examples:
      match:
        - log: |
            Abort(14) on node 1 (rank 1 in comm 0): Fatal error in PMPI_Recv: Message truncated, error stack:
            PMPI_Recv(177).........: MPI_Recv(buf=0x7ffe10, count=1, MPI_INT, src=0, tag=0) failed
            MPIDIG_recv_finish(120): Message from rank 0 and tag 0 truncated; 8 bytes received
          fingerprint: 'mpich-error: Recv | Message from rank N and tag N truncated; N bytes received'
        - log: "Fatal error in PMPI_Send:\nInvalid rank, error stack:\nPMPI_Send(90): Invalid rank has value 4"
          fingerprint: 'mpich-error: Send | Invalid rank has value N'
      no_match: ['Abort(1) on node 0 (rank 0 in comm 0): application called MPI_Abort(MPI_COMM_WORLD, 1) - process 0']

  - id: cray-gtl-missing
    title: Cray MPICH was asked for GPU support, but its GTL library is not linked
    category: environment
    match: 'GPU_SUPPORT_ENABLED is requested, but GTL library is not linked'
    key: []
    advice: Load the craype-accel module for the GPU when building, or link libmpi_gtl. Without GPU buffers, unset MPICH_GPU_SUPPORT_ENABLED.
    examples:
      match: ['MPIDI_CRAY_init: GPU_SUPPORT_ENABLED is requested, but GTL library is not linked']
      no_match: ['MPICH_GPU_SUPPORT_ENABLED=1']

  # The job, the time and the node stand before the message.
  - id: cray-mpich-error
    title: 'Cray MPICH: {message}'
    rank: error
    may_follow: true
    match: 'MPICH ERROR \[Rank \d+\] (?:\[[^\]]*\] )+- (?:Abort\(-?\d+\)(?: \(rank \d+ in comm \S+\))?: )?+(?<message>.+)'
    unless: ['application called MPI_Abort|Fatal error in ']
    key: [message]
    advice: Set MPICH_ENV_DISPLAY=1 to see the settings in force; intro_mpi(3) explains each.
    examples:
      match:
        - log: 'MPICH ERROR [Rank 3] [job id 71.0] [Mon Jan  5 01:02:03 2026] [nid0007] - Abort(-1) (rank 3 in comm 0): MPIDI_CRAY_init: no NIC was found'
          fingerprint: 'cray-mpich-error: MPIDI_CRAY_init: no NIC was found'
      no_match: ['MPICH ERROR [Rank 3] [job id 71.0] [Mon Jan  5 01:02:03 2026] [nid0007] - Abort(1) (rank 3 in comm 0): application called MPI_Abort(MPI_COMM_WORLD, 1) - process 3']

  - id: open-mpi-start-failed
    title: 'Open MPI could not start: {step}'
    category: environment
    rank: error
    may_follow: true
    match: '^It looks like (?<step>MPI_INIT|MPI runtime init|\w+_init) failed for some reason|^(?<step>PSM2?) was unable to open an endpoint'
    after: ['^(?<reason>.+)\n--> Returned ']
    key: [reason|step]
    advice: Check that the program, its libraries and the launcher come from one installation of Open MPI.
    examples:
      match:
        - log: "It looks like orte_init failed for some reason; your parallel process is\n\n  orte_ess_init failed\n  --> Returned value -13"
          fingerprint: 'open-mpi-start-failed: orte_ess_init failed'
      no_match: ['Calling MPI_INIT']

  - id: mpi-shared-memory
    title: MPI's shared memory transport failed
    category: environment
    rank: report
    match:
      - '^A system call (?<stage>failed during shared memory) initialization'
      # With error 1 Open MPI goes on another way, and 3 only says that the other rank has died.
      - '^(?<stage>Read) -1, expected \d+, errno = (?![13]$)'
      - '\bPSM\d? could not (?<stage>set up shared memory)'
    after: ['^System call: (?<call>\w+)']
    key: [stage, call]
    advice: Look at the space in /dev/shm and the temporary folder. Error 14 means a bad buffer, or a GPU's given to an MPI that cannot read it.
    examples:
      match: ['[n1:70] Read -1, expected 8000, errno = 14', 'A system call failed during shared memory initialization that should']
      no_match: ['[n1:70] Read -1, expected 8000, errno = 1', '[n1:70] Read -1, expected 4, errno = 3']

  - id: open-mpi-error
    title: '{call} failed[: {class}]'
    rank: error
    may_follow: true
    match: '\*\*\* An error occurred in (?<call>MPI_\w+)'
    after: ['\*\*\* (?<class>MPI_ERR_\w+)']
    within: 6
    evidence: class
    key: [call, class]
    advice: MPI_ERR_TRUNCATE means that a message was longer than its buffer; most other classes name the argument that is wrong.
    examples:
      match: ["[n1:70] *** An error occurred in MPI_Recv\n[n1:70] *** MPI_ERR_TRUNCATE: message truncated"]
      no_match: ['MPI_ERRORS_RETURN is set']

  - id: mpi-unreachable
    title: MPI ranks could not reach each other
    category: environment
    rank: report
    match:
      - 'At least one pair of MPI processes are unable to reach|No components were able to be opened in the pml|TCP connection to a peer MPI process'
      - 'UCX +ERROR .*(?:Destination is unreachable|Endpoint timeout|Connection reset by remote peer)'
    key: []
    advice: If no rank died first, check UCX_TLS, UCX_NET_DEVICES and the pml and btl settings against this machine's network.
    examples:
      match: ['select.c:630  UCX  ERROR   no active messages transport to n2:70: Destination is unreachable']
      no_match: ['All ranks are reachable']

  - id: mpi-no-finalize
    title: A rank exited without calling MPI_Finalize
    rank: warning
    match: 'exiting improperly|exiting without calling "finalize"'
    key: [test]
    advice: Some path returns or calls exit() early. That rank's last lines may say why.
    examples:
      match: ['node n1 exiting improperly. There are three reasons this could occur:']
      no_match: ['Exiting normally']

  - id: ucx-error
    title: 'UCX: {message}'
    rank: report
    match: '\d +UCX +ERROR +(?<message>.+)'
    key: [message]
    advice: Run with UCX_LOG_LEVEL=info to see which transports are used, and leave the failing one out with UCX_TLS.
    examples:
      match: ['mm_posix.c:206  UCX  ERROR open(file_name=/proc/70/fd/21 flags=0x0) failed: Permission denied']
      no_match: ['mpool.c:38   UCX  WARN  object 0x11bf980 was not returned to mpool ucp_requests']
