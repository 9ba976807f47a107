# Files are read in the order of their names. Where two rules of one rank match the same line, the
# earlier wins, so specific rules come before general ones.
rules:
  - id: kokkos-view-bounds
    title: 'Out-of-bounds access to a Kokkos View[: {label}]'
    match:
      - 'View bounds error of view (?!.*View bounds error)(?:labeled )?(?:\*\*UN\w+\*\*|UNMANAGED|UNAVAILABLE|(?<label>.*?))(?:\s*\( *-?\d.*|[`''] failed.*|\s*\($|$)'
      - 'View ERROR: out of bounds access(?: (?:label=\(|\(label=)"?(?:\*\*UN\w+\*\*|UNMANAGED|UNAVAILABLE|(?<label>.*?))"?\)(?: with|$))?'
      - '(?<label>subview) bounds error'
      - 'View(?: array)? bounds error'
    # Views with no label of their own have nothing in common.
    key: [label|frame|test]
    advice: >
      An index lies outside the View's extents. Only builds with Kokkos_ENABLE_DEBUG_BOUNDS_CHECK
      see it; the others read or write the same memory unnoticed. Search the source for the label
      and look at how the index is computed: -1 is often an invalid local id that nobody checked.
      Under MPI the other ranks may wait for ever, so the same defect can show as a timeout.
    examples:
      match:
        - log: '  what():  View bounds error of view Grid::owner ( -1 < 12 , 0 < 3 )'
          fingerprint: 'kokkos-view-bounds: Grid::owner'
        - log: ':0: : block: [1,0,0], thread: [0,7,0] Assertion `View bounds error of view Grid::owner` failed.'
          fingerprint: 'kokkos-view-bounds: Grid::owner'
        - log: 'Kokkos::View ERROR: out of bounds access label=("Grid::owner") with indices [12] but extents [12]'
          fingerprint: 'kokkos-view-bounds: Grid::owner'
        - log: 'Kokkos::View ERROR: out of bounds access (label="Grid::owner") with indices [12] but extents [12]'
          fingerprint: 'kokkos-view-bounds: Grid::owner'
        - log: 'DynRankView bounds error of view Grid::owner ( 12 < 12 )'
          fingerprint: 'kokkos-view-bounds: Grid::owner'
        - log: 'OffsetView bounds error of view labeled Grid::owner ( -3 <= -4 <= 3 )'
          fingerprint: 'kokkos-view-bounds: Grid::owner'
        - 'Kokkos::subview bounds error ( 4 < 4 , Kokkos::ALL )'
        - log: 'Kokkos::View ERROR: out of bounds access label=("**UNMANAGED**") with indices [4] but extents [4]'
          fingerprint: 'kokkos-view-bounds: example'
        - 'Kokkos::DynamicView array bounds error'
      no_match:
        - 'Kokkos::View ERROR: attempt to access inaccessible memory space'

  - id: kokkos-team-size
    title: 'Kokkos team size too large[ in {construct}]'
    match:
      - '(?:Kokkos::(?:Impl::)?(?<construct>\w+) ?<[^>]*>:? )?[Rr]equested too large team[ _]size'
      - '(?:Kokkos::(?:Impl::)?(?<construct>\w+) ?<[^>]*>:? )?[Tt]he team[ _]size is too large'
      - 'Requested [Tt]eam [Ss]ize (?:\S+ )?(?:is too large|rounded up to multiple of \d+ exceeds)'
      - 'Kokkos::(?:Impl::)?(?<construct>\w+) ?<[^>]*>:? could not find a valid team size'
      - 'Kokkos::.*[Tt]eam[ _]size.* exceeds (?:the )?(?:maximum|limit)'
    key: [construct]
    advice: >
      The team is larger than this kernel can be launched with. The limit depends on the back end
      and on the registers the kernel needs, so a debug build or a new option can lower it with no
      change to the code. Use Kokkos::AUTO, or ask policy.team_size_max(functor, tag).
    examples:
      match:
        - log: 'Kokkos::Impl::ParallelFor< HIP > requested too large team size.'
          fingerprint: 'kokkos-team-size: ParallelFor'
        - 'Kokkos::TeamPolicy<SYCL>: Requested too large team size. Requested: 2048, Maximum: 1024'
        - 'Kokkos::TeamPolicy< Cuda > the team size is too large. Team size x vector length must be smaller than 1024.'
        - 'Kokkos::abort: Requested Team Size is too large!'
      no_match:
        - 'Kokkos::Impl::ParallelFor< Cuda > insufficient shared memory'
        # The size is not a power of two.
        - 'Kokkos::Impl::ParallelReduce< Cuda > bad team size'

  - id: cuda-ipc-get-mem-handle
    title: MPI could not share a GPU buffer (cuIpcGetMemHandle)
    match:
      - '\bcu(?:da)?IpcGetMemHandle\b.*?(?:[Ff]ail|[Ee]rror|ERROR|invalid|returned [1-9]|return value: +[1-9]|not supported|out of memory)'
      - '(?:[Ff]ail|[Ee]rror|ERROR).*\bcu(?:da)?IpcGetMemHandle\b'
    unless: ['no error|CUDA_SUCCESS|cudaSuccess|undefined (?:reference|symbol)|: (?:error|warning|note): ']
    key: []
    advice: >
      CUDA-aware MPI was given a buffer that CUDA IPC cannot export: memory from cudaMallocAsync,
      managed memory, or a pointer that was already freed. Look for a change of allocator, also in
      Kokkos and other repositories (Kokkos_ENABLE_IMPL_CUDA_MALLOC_ASYNC=OFF turns one off). To
      confirm, run with --mca btl_smcuda_use_cuda_ipc 0, UCX_TLS=^cuda_ipc or
      MPICH_GPU_IPC_ENABLED=0. It need not fail on every run.
    examples:
      match:
        - 'The call to cuIpcGetMemHandle failed. This means the GPU RDMA protocol'
        - '(GTL DEBUG: 3) cuIpcGetMemHandle: invalid argument, CUDA_ERROR_INVALID_VALUE, line no 360'
        - 'solver: CUDA failure: cuIpcGetMemHandle() (at ptl_am/am_reqrep_shmem.c:1977)returned 1'
      no_match:
        - 'The call to cuIpcOpenMemHandle failed. This is an unrecoverable error'
        - 'cudaIpcGetMemHandle: no error'

  - id: ucx-rcache-assertion
    title: 'UCX registration cache assertion: {assertion}'
    match:
      - 'rcache\.(?:c|inl):\d+ +(?:Fatal: )?Assertion [`''](?<assertion>.+?)'' failed'
      - 'UCX +WARN +.*destroying inuse region'
    # A UCX built without assertions only warns of the same state.
    defaults: {assertion: 'region->refcount == 0'}
    key: [assertion]
    advice: >
      Memory was still registered when UCX shut down, usually in MPI_Finalize. Look for a send or a
      receive that is never matched or waited for, and for a window or a persistent request that is
      never freed. A newer MPI or UCX often exposes this, but the fault is usually the program's.
    examples:
      match:
        - log: '[n1:70:0:70]      rcache.c:383  Assertion `region->refcount == 0'' failed: region 0x55b686955b20'
          fingerprint: 'ucx-rcache-assertion: region->refcount == 0'
        - log: '[1657721269.05] [n1:70:0] rcache.c:643  UCX  WARN  mlx5_0: destroying inuse region 0x55b686955b20'
          fingerprint: 'ucx-rcache-assertion: region->refcount == 0'
      no_match:
        - '[n1:70:0:70] ucp_ep.c:200  Assertion `ep->refcount == 0'' failed'

  # It has no pattern: it is chosen for a crash by the stack, or by a success line before it.
  - id: exit-handler-segfault
    title: 'Segmentation fault at exit[ in {frame}]'
    rank: error
    key: [frame|test]
    advice: >
      The program crashed after main() returned, in an atexit handler or a static object's
      destructor. It probably uses something that is already gone: another static object, or
      Kokkos, MPI or the GPU runtime after their shutdown. Release it before the end of main(), or
      in a Kokkos finalize hook. The order of destruction follows the link order, so a change to
      the build can bring this on.
    examples:
      match:
        - log: |
            #0  0x0000000000401a2b in Pool::~Pool() ()
            #1  0x00007f11c0a94cd9 in __run_exit_handlers () from /lib64/libc.so.6
          status: segfault
          fingerprint: 'exit-handler-segfault: Pool::~Pool'
        - {log: 'End Result: TEST PASSED', status: segfault}
      no_match:
        - log: |
            #0  0x0000000000401a2b in Pool::grow() ()
            #1  0x0000000000401c00 in main ()
          status: segfault
        - {log: 'End Result: TEST PASSED', status: aborted}
