# Two weeks of a made-up simulation code. Nothing here was run: the logs imitate the libraries'
# messages. A time is in days since the first night, and the last night is today's.
nights: 14

packages:
  Core: [array_view, team_reduce, team_scan, memory_pool, timers, units, parameters, random]
  Mesh: [partition_MPI_4, halo_exchange_MPI_2, halo_exchange_MPI_4, refine_MPI_4, periodic_MPI_2,
         renumber, quality, read_exodus, box_generator, coloring]
  Linalg: [spmv, spmv_MPI_4, spgemm_MPI_4, block_crs, import_export_MPI_2, import_export_MPI_4,
           dense_lu, norms_MPI_2, graph_MPI_4, transpose_MPI_2]
  Solvers: [cg_MPI_4, gmres_MPI_4, amg_poisson_MPI_4, amg_elasticity_MPI_4, chebyshev, ilu,
            newton_line_search, block_jacobi, schwarz_MPI_4, eigen_lobpcg]
  Physics: [heat_MPI_4, advection_MPI_2, advection_MPI_4, cavity_flow_MPI_4, shock_tube, eos_table,
            particles_MPI_4, time_stepper, boundary_flux, manufactured_MPI_2]
  Output: [checkpoint_MPI_4, restart_MPI_4, vtk_writer, probes, hdf5_fields_MPI_2, summary_report]

owners:
  Core team: {packages: Core, paths: core/}
  Mesh team: {packages: Mesh, paths: mesh/}
  Linalg team: {packages: Linalg, paths: linalg/}
  Solvers team: {packages: Solvers, paths: solvers/}
  Physics team: {packages: Physics, paths: physics/}
  Output team: {packages: Output, paths: output/}
  Platforms team: {configurations: [gpu-cluster/*, fabric-cluster/*]}

# `at` is the time of day at which a configuration updates its checkout.
configurations:
  - {name: gcc-opt-mpi, site: cpu-cluster, at: 0.00, build_type: Release, cuda: "OFF",
     compiler: gcc/12.3.0}
  - {name: gcc-debug-mpi, site: cpu-cluster, at: 0.04, build_type: Debug, cuda: "OFF",
     compiler: gcc/12.3.0, not_on: [12, 13]}
  - {name: intel-opt-mpi, site: fabric-cluster, at: 0.08, build_type: Release, cuda: "OFF",
     compiler: intel/2024.1}
  - {name: cuda-opt-mpi, site: gpu-cluster, at: 0.17, build_type: Release, cuda: "ON",
     compiler: cuda/12.4}
  - {name: cuda-debug-mpi, site: gpu-cluster, at: 0.25, build_type: Debug, cuda: "ON",
     compiler: cuda/12.4}
  - {name: clang-debug-mpi, site: workstation, at: 0.33, build_type: Debug, cuda: "OFF",
     compiler: llvm/17.0.6}
  - {name: PR-391-cuda-opt-mpi, site: gpu-cluster, at: 0.31, build_type: Release, cuda: "ON",
     compiler: cuda/12.4, request: "391", only_on: [7, 9]}
  - {name: PR-394-gcc-opt-mpi, site: cpu-cluster, at: 0.32, build_type: Release, cuda: "OFF",
     compiler: gcc/12.3.0, request: "394", only_on: [8]}
  - {name: PR-396-cuda-opt-mpi, site: gpu-cluster, at: 0.29, build_type: Release, cuda: "ON",
     compiler: cuda/12.4, request: "396", only_on: [9]}
  - {name: PR-397-cuda-opt-mpi, site: gpu-cluster, at: 0.31, build_type: Release, cuda: "ON",
     compiler: cuda/12.4, request: "397", only_on: [10]}
  - {name: PR-412-gcc-opt-mpi, site: cpu-cluster, at: 0.30, build_type: Release, cuda: "OFF",
     compiler: gcc/12.3.0, request: "412", only_on: [13]}
  - {name: release-gcc-opt-mpi, site: cpu-cluster, at: 0.10, build_type: Release, cuda: "OFF",
     compiler: gcc/12.3.0, branch: release-2.4, only_on: [7, 8, 9, 10, 11, 12, 13]}

notes:
  CMakeCache.clean.txt: |
    BUILD_SHARED_LIBS:BOOL=ON
    CMAKE_BUILD_TYPE:STRING={build_type}
    Kokkos_ENABLE_CUDA:BOOL={cuda}
    Sample_ENABLE_HDF5:BOOL=ON
    Sample_ENABLE_MPI:BOOL=ON
    Sample_ENABLE_TEAM_CHECKS:BOOL=OFF
  modules.txt: |
    Currently Loaded Modules:
      1) cmake/3.27.9
      2) {compiler}
      3) ucx/1.15.0
      4) openmpi/4.1.6
      5) kokkos/4.3.01
      6) hdf5/1.14.3

# Edits of the notes.
changes:
  - {in: intel-*, from: 9, before: openmpi/4.1.6, after: openmpi/5.0.3}
  - {in: cuda-debug-*, from: 11, before: TEAM_CHECKS:BOOL=OFF, after: TEAM_CHECKS:BOOL=ON}

# A commit appends its `code`, or else a comment, to one file. One with `merges` brings in a branch;
# one with `request` stays on a pull request's branch, and one with `branch` on that branch.
commits:
  - {at: -0.5, path: core/array_view.hpp, subject: Start the sample project}
  - {at: 0.45, path: mesh/partition.cpp, subject: Balance partitions by cell weight}
  - {at: 0.70, path: output/vtk_writer.cpp, subject: Write cell data in binary}
  - {at: 1.12, path: linalg/spmv.cpp, subject: Unroll the inner loop for short rows}
  - {at: 1.55, path: physics/shock_tube.cpp, subject: Add the Sod reference solution}
  - {at: 1.65, path: output/vtk_writer.cpp, subject: Swap bytes before writing cell data}
  - {at: 1.80, path: core/parameters.cpp, subject: Name the nearest key when one is misspelt}
  - {at: 2.20, path: solvers/gmres.cpp, subject: Reuse the Krylov basis between restarts}
  - {at: 2.50, path: mesh/quality.cpp, subject: Report the worst aspect ratio}
  - {at: 2.60, path: physics/eos_table.cpp, subject: Look up EOS table rows by bisection,
     code: "auto row = std::upper_bound(density.begin(), density.end(), rho) - density.begin();"}
  - {at: 2.85, path: output/probes.cpp, subject: Flush probes once a step}
  - {at: 3.15, path: linalg/dense_lu.cpp, subject: Pivot on the scaled column}
  - {at: 3.45, path: linalg/spmv.cpp, subject: Handle the remainder of an unrolled row}
  - {at: 3.65, path: core/units.hpp, subject: Add bar and atmosphere}
  - {at: 4.10, path: mesh/refine.cpp, subject: Keep boundary tags when refining}
  - {at: 4.55, path: solvers/ilu.cpp, subject: Drop fill below a relative threshold}
  - {at: 4.70, path: solvers/CMakeLists.txt, subject: Disable the LOBPCG test for now}
  - {at: 4.90, path: physics/particles.cpp, subject: Sort particles by cell}
  - {at: 5.45, path: output/checkpoint.cpp, subject: Write checkpoints under a temporary name}
  - {at: 5.60, path: physics/eos_table.cpp, subject: Clamp the EOS table row at the top density,
     code: "row = std::min(row, density.size() - 2);"}
  - {at: 5.80, path: linalg/norms.cpp, subject: Scale before squaring in the two-norm}
  - {at: 6.05, path: core/version.hpp, subject: Set the version to 2.4.0, branch: release-2.4}
  - {at: 6.20, path: core/random.cpp, subject: Seed each rank from its number}
  - {at: 6.50, path: solvers/chebyshev.cpp, subject: Estimate eigenvalues with ten iterations}
  - {at: 6.60, path: solvers/ilu.cpp, subject: Never drop the diagonal}
  - {at: 6.70, path: linalg/import_export.cpp, subject: Send import buffers straight from CUDA memory,
     code: "MPI_Isend(cuda_buffer.data(), count, MPI_DOUBLE, peer, tag, comm, &request);"}
  - {at: 6.90, path: mesh/coloring.cpp, subject: Colour faces greedily}
  - {at: 7.10, path: physics/heat.cpp, subject: Allow a conductivity per block}
  - {at: 7.20, path: physics/advection.cpp, subject: Add a flux limiter, request: "391"}
  - {at: 7.60, path: output/summary_report.cpp, subject: Print the peak memory}
  - {at: 7.70, path: mesh/coloring.cpp, subject: Count boundary faces when colouring}
  - {at: 8.15, path: solvers/schwarz.cpp, subject: Make the overlap a parameter}
  - {at: 8.20, path: mesh/quality.cpp, subject: Add the Jacobian ratio, request: "394"}
  - {at: 8.40, path: core/parameters.cpp, subject: Look for the nearest key only in a list that has some}
  - {at: 8.50, path: mesh/read_exodus.cpp, subject: Read side sets by name}
  - {at: 8.75, path: core/units.hpp, subject: Add the electronvolt}
  - {at: 9.20, path: physics/time_stepper.cpp, subject: Limit the step's growth to 20%}
  - {at: 9.25, path: output/probes.cpp, subject: Name probes in the header, request: "396"}
  - {at: 9.40, path: core/version.hpp, subject: Set the version to 2.4.1, branch: release-2.4}
  - {at: 9.55, path: linalg/transpose.cpp, subject: Count entries before allocating}
  - {at: 9.85, path: output/hdf5_fields.cpp, subject: Chunk fields by partition}
  - {at: 10.12, path: solvers/cg.cpp, subject: Fuse the two dot products}
  - {at: 10.20, path: solvers/gmres.cpp, subject: Orthogonalise twice, request: "397"}
  - {at: 10.28, path: physics/boundary_flux.cpp, subject: Add an outflow condition}
  - {at: 10.45, path: output/CMakeLists.txt, subject: Disable the test of HDF5 fields}
  - {at: 10.50, path: core/parameters.cpp, subject: Accept lists of integers}
  - at: 10.80
    subject: "Merge pull request #398: Smaller halos"
    merges:
      - {at: 10.55, path: mesh/renumber.cpp, subject: Number interior cells first}
      - {at: 10.62, path: mesh/halo_exchange.cpp, subject: Size the ghost list by owned cells only,
         code: 'ghost_ids = Kokkos::View<int *>("halo_ghost_ids", owned_cells);'}
      - {at: 10.70, path: mesh/partition.cpp, subject: Log the largest part}
  - {at: 10.92, path: output/vtk_writer.cpp, subject: Escape field names}
  - {at: 11.12, path: linalg/block_crs.cpp, subject: Store blocks by column}
  - {at: 11.45, path: physics/cavity_flow.cpp, subject: Tighten the steady-state check}
  - {at: 11.60, path: solvers/amg_aggregation.cpp, subject: Raise the AMG drop tolerance to 0.1,
     code: "const double aggregation_drop_tolerance = 0.1;"}
  - {at: 11.85, path: mesh/box_generator.cpp, subject: Grade the box towards a wall}
  - {at: 12.12, path: linalg/graph.cpp, subject: Merge duplicate edges}
  - {at: 12.40, path: physics/shock_tube.cpp, subject: Pass wave speeds as a braced list,
     code: "const std::array<float, 2> speeds{left.speed(), right.speed()};"}
  - {at: 12.55, path: solvers/newton.cpp, subject: Back off when the residual grows,
     code: "if (norm > last_norm) step *= 0.5;"}
  - {at: 12.70, path: core/timer_registry.cpp, subject: Keep the timer registry in a static,
     code: "TimerRegistry &timers() { static TimerRegistry registry; return registry; }"}
  - {at: 12.90, path: mesh/quality.cpp, subject: Flag inverted cells}
  - {at: 13.12, path: output/probes.cpp, subject: Interpolate probes within a cell}
  - {at: 13.20, path: core/memory_pool.cpp, subject: Return freed blocks to the pool at once,
     request: "412", code: "free_blocks.push_back(block);"}

# What goes wrong. `in` and `tests` are patterns. A test takes the first trouble that applies to it.
# `exit` is CTest's exit code, `percent` how often it strikes, and `target` makes it a build error
# that keeps the tests from running. With `disabled` they are turned off.
# A trouble is on the default branch, unless it names a `branch`.
troubles:
  - in: cuda-opt-*
    tests: "*"
    from: 8
    until: 9
    log: |
      srun: error: Unable to create step for job {pid}: Communication connection failure

  - in: clang-*
    tests: [Physics_shock_tube, Physics_eos_table, Physics_boundary_flux, Physics_time_stepper]
    from: 12.40
    target: sample_physics
    source: physics/shock_tube.cpp
    log: |
      {source}/physics/shock_tube.cpp:88:37: error: non-constant-expression cannot be narrowed from type 'double' to 'float' in initializer list [-Wc++11-narrowing]
         88 |   const std::array<float, 2> speeds{left.speed(), right.speed()};
            |                                     ^~~~~~~~~~~~
      1 error generated.

  - in: cuda-debug-*
    tests: &halo [Mesh_halo_*, Mesh_refine_*, Mesh_periodic_*, Physics_advection_*, Physics_heat_*,
                  Physics_cavity_*, Solvers_schwarz_*]
    from: 10.80
    exit: Subprocess aborted
    log: |
      {test}: 32768 cells, Kokkos::Cuda
      Building the halo of depth 2
      :0: : block: [3,0,0], thread: [0,{index},0] Assertion `View bounds error of view halo_ghost_ids` failed.
      terminate called after throwing an instance of 'std::runtime_error'
        what():  cudaDeviceSynchronize() error( cudaErrorAssert): device-side assert triggered
      [{host}:{pid}] *** Process received signal ***
      [{host}:{pid}] Signal: Aborted (6)
      [{host}:{pid}] *** End of error message ***
  - in: "*-debug-*"
    tests: *halo
    from: 10.80
    exit: Subprocess aborted
    log: |
      {test}: 32768 cells, Kokkos::OpenMP
      Building the halo of depth 2
      Kokkos::View ERROR: out of bounds access label=("halo_ghost_ids") with indices [81{index}] but extents [8100]
      [{host}:{pid}] *** Process received signal ***
      [{host}:{pid}] Signal: Aborted (6)
      [{host}:{pid}] [ 0] /lib64/libc.so.6(abort+0x127)[{address}]
      [{host}:{pid}] [ 1] /opt/kokkos/lib64/libkokkoscore.so.4.3(_ZN6Kokkos4Impl10host_abortEPKc+0x39)[{address}]
      [{host}:{pid}] [ 2] {build}/mesh/libsample_mesh.so(_ZN6sample4mesh12HaloExchange4packEv+0x1d4)[{address}]
      [{host}:{pid}] [ 3] {build}/{test}(main+0x2b1)[{address}]
      [{host}:{pid}] *** End of error message ***

  - in: "*cuda-*"
    tests: [Linalg_import_export_*, Linalg_spmv_MPI_4, Linalg_spgemm_*, Linalg_transpose_*]
    from: 6.70
    percent: 45
    exit: SEGFAULT
    log: |
      {test}: 1000000 rows, Kokkos::Cuda
      Exchanging 4096 remote entries
      --------------------------------------------------------------------------
      The call to cuIpcGetMemHandle failed. This means the GPU RDMA protocol
      cannot be used.
        cuIpcGetMemHandle return value:   1
        address: {address}
      --------------------------------------------------------------------------
      [{host}:{pid}] *** Process received signal ***
      [{host}:{pid}] Signal: Segmentation fault (11)
      [{host}:{pid}] *** End of error message ***

  - in: intel-*
    tests: [Physics_particles_*, Physics_manufactured_*, Mesh_partition_*, Linalg_graph_*,
            Solvers_gmres_*, Solvers_cg_*]
    from: 9
    exit: Subprocess aborted
    log: |
      {test}: finished 200 steps
      Calling MPI_Finalize
      [{host}:{pid}:0:{pid}]      rcache.c:383  Assertion `region->refcount == 0' failed
      ==== backtrace (tid: {pid}) ====
       0 {address} ucs_mem_region_destroy_internal()  rcache.c:383
       1 {address} ucs_rcache_destroy()  rcache.c:1402
       2 {address} ucp_cleanup()  ucp_context.c:2210
       3 {address} mca_pml_ucx_close()  pml_ucx.c:304
       4 {address} ompi_mpi_finalize()  ompi_mpi_finalize.c:294
      =================================

  - in: cuda-debug-*
    tests: [Core_team_*, Linalg_block_crs, Solvers_block_jacobi]
    from: 11
    log: |
      [ RUN      ] cuda.{test}
      unknown file: Failure
      C++ exception with description "Kokkos::Impl::ParallelReduce< Cuda > requested too large team size." thrown in the test body.
      [  FAILED  ] cuda.{test} ({index} ms)

  - in: "*"
    tests: [Core_timers, Output_summary_report, Output_checkpoint_*, Output_restart_*]
    from: 12.70
    exit: SEGFAULT
    log: |
      {test}: 12 checks
      End Result: TEST PASSED
      Program received signal SIGSEGV, Segmentation fault.
      #0  {address} in sample::TimerRegistry::~TimerRegistry() at {source}/core/timer_registry.cpp:41
      #1  {address} in __run_exit_handlers () from /lib64/libc.so.6
      #2  {address} in exit () from /lib64/libc.so.6
      #3  {address} in __libc_start_main () from /lib64/libc.so.6
      #4  {address} in _start ()

  - in: "*"
    tests: Solvers_amg_*
    from: 11.60
    exit: Subprocess aborted
    log: |
      {test}: 3 levels, aggregation drop tolerance 0.1
      iteration 100: residual 4.{index}e-03
      iteration 200: residual 3.{index}e-03
      terminate called after throwing an instance of 'sample::ConvergenceError'
        what():  AMG stalled: the coarsest level has no aggregates

  - in: "*"
    tests: [Physics_eos_table, Physics_shock_tube]
    from: 2.60
    until: 5.60
    exit: Subprocess aborted
    log: |
      {test}: loading a table of 256 densities
      {test}: {source}/physics/eos_table.cpp:57: double sample::EosTable::pressure(double) const: Assertion `row + 1 < density.size()' failed.

  - in: "*"
    tests: Output_vtk_writer
    from: 0.70
    until: 1.65
    exit: Subprocess aborted
    log: |
      {test}: {source}/output/vtk_writer.cpp:140: void sample::check_cells(): Assertion `read_back == cell_data' failed.

  - in: "*"
    tests: Linalg_spmv*
    from: 1.12
    until: 3.45
    exit: Subprocess aborted
    log: |
      {test}: {source}/linalg/spmv.cpp:73: void sample::spmv(): Assertion `entry == row_end' failed.

  - in: "*"
    tests: Core_parameters
    from: 1.80
    until: 8.40
    exit: Subprocess aborted
    log: &no-keys |
      {test}: {source}/core/parameters.cpp:203: std::string sample::nearest_key(): Assertion `!keys.empty()' failed.
  - {in: "*", branch: release-2.4, tests: Core_parameters, exit: Subprocess aborted, log: *no-keys}

  - in: "*"
    tests: Solvers_ilu
    from: 4.55
    until: 6.60
    exit: Subprocess aborted
    log: |
      {test}: {source}/solvers/ilu.cpp:88: void sample::Ilu::factor(): Assertion `pivot != 0' failed.

  - in: "*"
    tests: Mesh_coloring
    from: 6.90
    until: 7.70
    exit: Subprocess aborted
    log: |
      {test}: {source}/mesh/coloring.cpp:51: void sample::colour_faces(): Assertion `colour < max_colours' failed.

  - {in: "*", tests: Solvers_eigen_lobpcg, from: 4.70, disabled: true}
  - in: "*"
    tests: Solvers_eigen_lobpcg
    from: 2.20
    exit: Subprocess aborted
    log: |
      terminate called after throwing an instance of 'sample::ConvergenceError'
        what():  the Krylov basis is no longer orthogonal

  - {in: "*", tests: Output_hdf5_*, from: 10.45, disabled: true}
  - in: "*"
    tests: Output_hdf5_*
    from: 9.85
    exit: Subprocess aborted
    log: |
      terminate called after throwing an instance of 'sample::OutputError'
        what():  the chunk is larger than its field

  - in: "*"
    tests: Core_random
    from: 6.20
    percent: 25
    exit: Subprocess aborted
    log: |
      {test}: {source}/core/random.cpp:64: void sample::check_streams(): Assertion `correlation < 0.05' failed.

  - in: PR-412-*
    tests: [Core_memory_pool, Core_array_view]
    from: 13.20
    exit: Subprocess aborted
    log: |
      {test}: allocating 4096 blocks
      {test}: {source}/core/memory_pool.cpp:112: void sample::MemoryPool::release(Block *): Assertion `block->users == 0' failed.

# What the compiler says of a build that succeeds. Those without `from` were always there.
warnings:
  - {in: "*", text: "/scratch/ci/sample/core/units.hpp:31:18: warning: unused parameter 'scale' [-Wunused-parameter]"}
  - {in: "*", text: "/scratch/ci/sample/output/probes.cpp:74:9: warning: declaration of 'step' shadows a parameter [-Wshadow]"}
  - in: "*"
    from: 12.55
    text: "/scratch/ci/sample/solvers/newton.cpp:58:7: warning: 'last_norm' may be used uninitialized [-Wmaybe-uninitialized]"
    code: |2
         58 |   if (norm > last_norm) step *= 0.5;
            |       ^~~~

# Tests that go on passing, and take `factor` times as long.
slowdowns:
  - {in: "*", tests: [Mesh_read_exodus, Mesh_quality, Mesh_renumber, Mesh_box_generator], from: 8.50,
     factor: 2.1}

# The cause whose culprit trials prove, and what they print from that commit on.
proof:
  cause: AMG stalled
  from: 11.60
  log: |
    Solvers_amg_poisson_MPI_4: 3 levels, aggregation drop tolerance 0.1
    terminate called after throwing an instance of 'sample::ConvergenceError'
      what():  AMG stalled: the coarsest level has no aggregates
