# Kokkos, CUDA, HIP and SYCL.
rules:
  - id: kokkos-memory-space
    title: 'A Kokkos View[ ({label})] was used from the wrong memory space'
    match: 'attempt to access inaccessible memory space(?: \(label="(?<label>[^"]*)")?'
    key: [label|frame|case|test]
    advice: Host code read a device View, or the reverse. Use a mirror View and deep_copy. Unified memory hides this.
    examples:
      match: ['Kokkos::View ERROR: attempt to access inaccessible memory space (label="depth")']
      no_match: ['Default memory space: CudaSpace']

  - id: kokkos-scratch-size
    title: A Kokkos kernel asks for too much scratch memory
    match:
      - '(?<construct>Parallel\w+) ?<[^>]*>:? (?:insufficient shared memory|[Rr]equested too much (?:L\d )?scratch|insufficient level|could not find a valid execution configuration)'
      - '(?<construct>get_shmem\w*): Failed to allocate|(?<construct>\w+Launch).* FAILED: shared memory request is too large'
    key: [construct]
    advice: Ask for less with set_scratch_size(), allowing for alignment, or use scratch level 1. The limit is scratch_size_max().
    examples:
      match: ['Kokkos::Impl::ParallelReduce< HIP > insufficient shared memory']
      no_match: ['Shared memory per block: 49152']

  - id: kokkos-lifetime
    title: 'Kokkos was used outside initialize() and finalize()[: {label}]'
    match:
      - 'Kokkos allocation "(?<label>[^"]*)" is being deallocated after Kokkos::finalize'
      - '(?<message>Constructing View and initializing data with uninitialized execution space|Kokkos::\w+::\w+ ERROR: not initialized)'
      - '(?<message>Kokkos::(?:initialize|finalize)\(\) (?:has already been called|may only be called after))'
      - 'Kokkos ERROR: (?<message>.*(?:before initialize|after finalize|\*\*before\*\* Kokkos::init|\*\*after\*\* Kokkos::fin).*)'
    key: [label|message]
    advice: Put Views and execution spaces in a block that ends before Kokkos::finalize(), and keep none in static variables.
    examples:
      match: ['Kokkos allocation "depth" is being deallocated after Kokkos::finalize was called']
      no_match: ['Kokkos::OpenMP::initialize WARNING: OMP_PROC_BIND environment variable not set']

  - id: kokkos-deep-copy
    title: 'Kokkos::deep_copy between Views that do not fit: {message}'
    match: 'Kokkos::deep_copy (?<message>(?:extents of views don''t match|with no available copy mechanism).*)'
    key: [message]
    advice: Both Views need the same extents, and the same layout if they are in different memory spaces.
    examples:
      match: ["Error: Kokkos::deep_copy extents of views don't match: depth(10) depth_host(12)"]
      no_match: ['Kokkos::deep_copy took 0.1 s']

  - id: gpu-missing
    title: No GPU was found
    category: environment
    rank: error
    match: '\b(?:cuda|hip)ErrorNoDevice\b|CUDA_ERROR_NO_DEVICE|no (?:CUDA|ROCm)-capable device is detected'
    key: []
    advice: Check that the job was given a GPU, and what CUDA_VISIBLE_DEVICES or ROCR_VISIBLE_DEVICES holds.
    examples:
      match: ['cudaGetDeviceCount(&n) error( cudaErrorNoDevice)', 'CUDA error 100: no CUDA-capable device is detected']
      no_match: ['Found 4 CUDA-capable devices']

  - id: gpu-driver-too-old
    title: The GPU driver is missing, or older than the toolkit
    category: environment
    rank: error
    match: '\b(?:cuda|hip)ErrorInsufficientDriver\b|driver version is insufficient'
    key: []
    advice: Compare nvidia-smi on the node with the toolkit's version. A login node often has no driver at all.
    examples:
      match: ['cudaGetDeviceCount(&n) error( cudaErrorInsufficientDriver)', 'CUDA driver version is insufficient for CUDA runtime version']
      no_match: ['CUDA driver version: 12.4']

  - id: gpu-unavailable
    title: 'No usable GPU: {problem}'
    category: environment
    rank: error
    match:
      - '\b(?:cuda|hip)Error(?<problem>DevicesUnavailable|InvalidDevice|InitializationError|SystemDriverMismatch|SystemNotReady|ECCUncorrectable|StubLibrary)\b'
      - '(?<problem>CUDA-capable device\S* (?:is/are|are) busy|invalid device ordinal|uncorrectable ECC error)'
      - '(?:CUDA_ERROR|PI_ERROR|UR_RESULT_ERROR|ZE_RESULT_ERROR)_(?<problem>DEVICE_NOT_FOUND|DEVICE_NOT_AVAILABLE|SYSTEM_DRIVER_MISMATCH)'
      - '(?<problem>No device of requested type|Failed to initialize NVML|Unable to open /dev/kfd|NVIDIA-SMI has failed)'
    key: [problem]
    advice: Check that the job was given a GPU, that the driver suits the toolkit, and what nvidia-smi or rocm-smi says on the node.
    examples:
      match: ['cudaSetDevice(3) error( cudaErrorInvalidDevice): invalid device ordinal']
      no_match: ['Found 4 CUDA-capable devices']

  - id: gpu-wrong-architecture
    title: The GPU code was built for another architecture
    category: environment
    rank: error
    match:
      - 'no kernel image is available|Error(?:NoKernelImageForDevice|NoBinaryForGpu|UnsupportedPtxVersion|InvalidDeviceFunction)|invalid device function'
      - 'ERROR: (?:running kernels compiled for|likely mismatch of architecture)|PTX was compiled with an unsupported toolchain'
    key: []
    advice: Set Kokkos_ARCH_*, CMAKE_CUDA_ARCHITECTURES or CMAKE_HIP_ARCHITECTURES for the GPU in this node.
    examples:
      match: ['CUDA error: no kernel image is available for execution on the device']
      no_match: ['Compiled for compute capability 8.0']

  - id: gpu-out-of-memory
    title: The GPU ran out of memory
    category: resource
    rank: error
    match:
      - 'cudaErrorMemoryAllocation|hipErrorOutOfMemory|CUDA_ERROR_OUT_OF_MEMORY|ERROR_OUT_OF_DEVICE_MEMORY|HSA_STATUS_ERROR_OUT_OF_RESOURCES'
      - '(?:cuda|CUDA|Cuda|hip|HIP|GPU|cuMem).*\b[Oo]ut of memory'
    key: []
    advice: Tests may be sharing one GPU. Run fewer at once, or give CTest a resource specification file.
    examples:
      match: ['cudaMalloc(&p, n) error( cudaErrorMemoryAllocation): out of memory']
      no_match: ['GPU memory: 40 GB']

  - id: gpu-bad-access
    title: 'A GPU kernel made a bad memory access[ in {kernel}]'
    rank: error
    match:
      - '^=+ Invalid __(?:global|shared|local)__ (?:read|write)'
      - 'Error(?:IllegalAddress|MisalignedAddress|LaunchFailure)|CUDA_ERROR_(?:ILLEGAL_ADDRESS|LAUNCH_FAILED)|an illegal memory access was|(?:Synchronize|CUDA error|Memcpy\w*): misaligned address|unspecified launch failure'
      - 'Memory access fault by GPU|HSA_STATUS_ERROR_MEMORY_(?:APERTURE_VIOLATION|FAULT)|Segmentation fault from GPU|CUDA Exception: |Illegal address during kernel execution'
    after: ['^=+ +at (?:0x\w+ in )?(?:\S+:\d+:)?(?:void )?(?<kernel>[\w:]+)']
    within: 2
    # The message is the same for every such defect.
    key: [kernel|frame|test]
    # Once the device has failed, so does every later call.
    echo_of: [gpu-bad-access]
    advice: >
      The error surfaces at the next synchronisation, not in the kernel at fault. Run with
      CUDA_LAUNCH_BLOCKING=1 or AMD_SERIALIZE_KERNEL=3, under compute-sanitizer, or with bounds checks.
    examples:
      match: ['cudaDeviceSynchronize() error( cudaErrorIllegalAddress): an illegal memory access was encountered']
      no_match: ['Testing peer memory access']

  # The rule above reads a failure. This is the one of its patterns that no test prints on purpose.
  - id: gpu-invalid-access
    same_as: gpu-bad-access
    title: 'A GPU kernel made a bad memory access[ in {kernel}]'
    rank: error
    in_passed_cases: true
    match: '^=+ Invalid __(?:global|shared|local)__ (?:read|write|atomic)'
    after: ['^=+ +at (?:0x\w+ in )?(?:\S+:\d+:)?(?:void )?(?<kernel>[\w:]+)']
    within: 2
    key: [kernel|frame|test]
    echo_of: [gpu-bad-access, gpu-invalid-access]
    advice: compute-sanitizer names the kernel and the thread. Give it --error-exitcode 1 to make the test fail.
    examples:
      match: ['========= Invalid __global__ atomic of size 4 bytes']
      no_match: ['Invalid global index']

  - id: gpu-race
    title: 'Data race in a GPU kernel[: {function}]'
    in_passed_cases: true
    match: '^=+ (?:Error|ERROR|Warning|WARN): ?(?:\(.*?\) )?(?:Race reported between|Potential [RW]A[RW] hazard detected)'
    after: &kernel ['(?:access|Thread \(.*?\)|^=+ +) ?at (?:0x\w+ in )?(?:\S+:\d+:)?(?<function>[^\n+]+)']
    within: 2
    key: [function|test]
    advice: Two threads use the same shared memory with no barrier in between. Look for a missing __syncthreads() or __syncwarp().
    examples:
      match:
        - log: '========= Error: Race reported between Write access at tide::scan(int *)+0xa0 in scan.cu:26'
          fingerprint: 'gpu-race: tide::scan'
        - log: '========= ERROR: Race reported between Read access at 0x00000128 in /src/scan.cu:26:tide::scan(int*)'
          fingerprint: 'gpu-race: tide::scan'
        - log: '========= Warning: Race reported between Write access at tide::scan(int *)+0xa0 in scan.cu:26'
          fingerprint: 'gpu-race: tide::scan'
      no_match: ['========= RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)']

  - id: gpu-uninitialised
    title: 'Read of uninitialised GPU memory[ in {function|frame}]'
    in_passed_cases: true
    match: '^=+ (?:Uninitialized __\w+__ memory read|Host API uninitialized memory access|Uninitialized access at )'
    after: *kernel
    within: 1
    key: [function|frame|test]
    advice: Nothing wrote the memory after it was allocated. Look for a missing copy or memset, or a View made WithoutInitializing.
    examples:
      match:
        - log: "========= Uninitialized __global__ memory read of size 8 bytes\n=========     at tide::sum(double *)+0x60 in sum.cu:27"
          fingerprint: 'gpu-uninitialised: tide::sum'
      no_match: ['========= ERROR SUMMARY: 0 errors']

  - id: gpu-barrier
    title: 'Not all threads reach a barrier[ in {function}]'
    in_passed_cases: true
    match: '^=+ Barrier error detected'
    after: *kernel
    within: 1
    key: [function|test]
    advice: A __syncthreads() or __syncwarp() stands in a branch that only some threads take.
    examples:
      match: ["========= Barrier error detected. Divergent thread(s) in block.\n=========     at tide::scan(int *)+0xb0 in scan.cu:30"]
      no_match: ['Barrier passed']

  - id: gpu-leak
    title: 'GPU memory leak[ from {location|frame}]'
    rank: check
    in_passed_cases: true
    match: '^=+ Leaked [\d,]+ bytes at'
    # The body of a case is named after its suite, which may differ between programs. Its place does not.
    after: ['\A.*(?:\n.*(?:Saved host backtrace|\] in \S*libcuda\S*$|Frame: ?(?:cu|cuda)[A-Z]).*)++\n.*::TestBody\(\) in (?<file>[^\s:]+):(?<line>\d+)']
    key: [location|frame|test]
    advice: The stack shows where the memory was allocated. Free it before the context is destroyed.
    examples:
      match:
        - log: |
            ========= Leaked 2,400 bytes at 0x7fbed8d9aa00
            =========     Saved host backtrace up to driver entry point at allocation time
            =========         Host Frame: cudaMalloc [0x50c56] in libcudart.so.13
            =========         Host Frame: tide::Grid::grow(int) in grid.cu:73 [0x16fc0] in tide_tests
          fingerprint: 'gpu-leak: tide::Grid::grow'
      no_match: ['========= LEAK SUMMARY: 0 bytes leaked in 0 allocations']

  # Each is about one symbol, whose name the general rules would take for a value.
  - id: nvcc-symbol-error
    title: 'CUDA build error for {function}: {problem}'
    rank: error
    match:
      - '^(?:ptxas|nvlink) (?:fatal|error) +: (?<problem>Unresolved extern function|Multiple definition) (?:of )?''(?<function>[^'']+)'''
      - '^(?:ptxas|nvlink) (?:fatal|error) +: (?:Entry f|F)unction ''(?<function>[^'']+)'' (?<problem>[A-Za-z -]+)'
      - '\(\d+\): error(?: #\d+(?:-D)?)?: (?<problem>calling a [\w ]+ function) ?\("(?<function>[^"]+)"\) from a'
    key: [function, problem]
    advice: Device code can only call __device__ functions, and those of other files only with -rdc=true. A kernel's static shared memory is limited to 48 KiB.
    examples:
      match:
        - log: "ptxas fatal   : Unresolved extern function '_ZN4tide5limitEd'"
          fingerprint: 'nvcc-symbol-error: tide::limit | Unresolved extern function'
        - log: "ptxas error   : Entry function 'sweep' uses too much shared data (0x20000 bytes, 0xc000 max)"
          fingerprint: 'nvcc-symbol-error: sweep | uses too much shared data'
        - 'sweep.cu(5): error: calling a __host__ function("tide::depth(int)") from a __global__ function("sweep") is not allowed'
      no_match: ["ptxas info    : Compiling entry function 'sweep' for 'sm_90'"]

  - id: gpu-device-assert
    title: An assertion failed in a GPU kernel
    rank: error
    match: 'cudaErrorAssert|device-side assert triggered|HSA_STATUS_ERROR_EXCEPTION'
    key: [frame|test]
    echo_of: [assertion, unreachable-code, kokkos-view-bounds, kokkos-memory-space]
    advice: The assertion's own text is missing from the log. Run the test again with CUDA_LAUNCH_BLOCKING=1.
    examples:
      match: ['cudaDeviceSynchronize() error( cudaErrorAssert): device-side assert triggered']
      no_match: [':0: : block: [0,0,0], thread: [0,1,0] Assertion `n > 0` failed.']

  - id: gpu-call-failed
    title: 'GPU runtime error {code}[ from {call}]'
    rank: error
    match:
      - '\b(?<code>(?:cuda|hip)Error(?!_t|String|Name)[A-Z]\w+|(?:CUDA|CUFFT)_ERROR_\w+|HSA_STATUS_ERROR\w*|rocblas_status_(?!success)\w+)'
      - '\b(?<code>(?:CU|HIP)(?:BLAS|SPARSE|SOLVER|RAND)_STATUS_(?!SUCCESS)\w+)'
      - '\b(?<code>(?:PI_ERROR|UR_RESULT_ERROR|ZE_RESULT_ERROR)_\w+)|Native API returns: -?\d+ \((?<code>\w+)'
      - 'call to (?<call>(?:cu|hip)[A-Z]\w+) returned error \d+(?: \(\w+\))?: (?<code>[A-Z][a-z ]+[a-z])'
    unless: ['\b(?:warning|note|error): .*[''"]|^\d+ +\||^(?:Which is|Actual|Expected): |NotReady|NOT_READY|PeerAccessAlreadyEnabled']
    after: ['\A.*?\b(?<call>(?:cu|hip|roc)\w++)\((?!\s*(?:cuda|hip)Error)']
    within: 1
    key: [code, call]
    advice: Look the code up in the runtime's manual. An earlier asynchronous call may be the one at fault.
    examples:
      match:
        - 'cudaFuncGetAttributes(&a, f) error( cudaErrorInvalidValue): invalid argument'
        - 'cublasCreate(&h) error( CUBLAS_STATUS_NOT_INITIALIZED): library not initialized'
        - 'Native API failed. Native API returns: -5 (PI_ERROR_OUT_OF_RESOURCES)'
      no_match: ['status: CUBLAS_STATUS_SUCCESS']

  # Projects wrap the runtime in macros of their own, which print its text and not its code.
  - id: gpu-launch-refused
    title: 'A GPU kernel could not be launched: {problem}'
    rank: error
    match: '(?<problem>too many resources requested for launch|invalid configuration argument)'
    unless: ['^\d+ \(']
    after: ['\A.*?(?<file>[\w.+-]+\.(?:cuh?|[ch]pp|cc|[hH]))\W+(?:line )?(?<line>\d+)']
    within: 1
    key: [problem, location|frame|test]
    advice: The block is empty or larger than this kernel allows. A debug build needs more registers, which lowers the limit.
    examples:
      match: ['CUDA error at sweep.cu:41: too many resources requested for launch']
      no_match: ['Launch configuration: 256 threads']

  - id: cuda-ipc-failed
    title: 'CUDA IPC failed in {call}'
    rank: error
    match: '\b(?<call>(?:cu|cuda|hip)Ipc(?:Open|Close|Get)(?:Mem|Event)Handle)\b.*(?:[Ff]ail|[Ee]rror|invalid)'
    unless: ['no error|[Ss]uccess|SUCCESS']
    key: [call]
    advice: Ranks on one node must see each other's GPUs, and free a buffer only after its messages complete. Turn CUDA IPC off to confirm.
    examples:
      match: ['The call to cuIpcOpenMemHandle failed. This is an unrecoverable error']
      no_match: ['hipIpcOpenMemHandle: no error']

  - id: nccl-error
    title: 'NCCL: {message}'
    rank: report
    match: 'NCCL WARN (?<message>.+)|NCCL (?:error|failure)\b.*?(?<message>(?:unhandled|internal|invalid|remote) .+)'
    unless: ['Failed to open libibverbs']
    key: [message]
    advice: Run with NCCL_DEBUG=INFO to see which transport fails.
    examples:
      match: ['n1:70:71 [0] transport/net_ib.cc:839 NCCL WARN NET/IB : Got completion with error 12']
      no_match: ['n1:70:71 [0] NCCL INFO Using network IB']
