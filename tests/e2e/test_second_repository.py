"""A default that changes in a library's repository breaks three packages of the project."""
from support import Build, Repo, fail
from support.history import commits, line_of, repo_versions

STEADY = ["Multigrid_Driver_MPI_4", "Multigrid_Rotations_MPI_4", "Partition_Colorer_MPI_4",
          "Maxwell_Laplacian", "Maxwell_BlockPrec_MPI_4"]
FLAKY = "Multigrid_Combined_MPI_4"
FLAKY_RUNS = "PPPFPFFPPFPF"


def ipc_failure(number):
    return fail("Setting up level 0\n"
                "The call to cuIpcGetMemHandle failed. This means the GPU RDMA protocol\n"
                "cannot be used.\n  cuIpcGetMemHandle return value:   1\n"
                f"  address: 0x3204{number:03x}00\n", "SEGFAULT" if number % 2 else "Failed")


def test_one_cause_has_its_range_in_the_library(tmp_path, repo, ingest, serve):
    base = repo.commit("Start")
    library = Repo(tmp_path / "portability")
    good = library.commit("Start the library")
    pulled = line_of(library, 5)
    culprit = library.commit("Allocate with cudaMallocAsync by default",
                             {"core/Cuda/CudaSpace.cpp": "cudaMallocAsync(&memory, size);\n"})
    pulled += [culprit, library.commit("Skip benchmarks in CI", {".ci.yml": "benchmarks: no\n"})]
    later = [library.commit(f"Polish {night}") for night in FLAKY_RUNS]
    revisions = [good, good, pulled[-1], *later]
    builds = []
    for night, run in enumerate(FLAKY_RUNS):
        tests = {name: ipc_failure(night + i) if night >= 2 else None
                 for i, name in enumerate(STEADY)}
        tests[FLAKY] = ipc_failure(night) if run == "F" else None
        tests |= {f"Core_Unit{i}": None for i in range(10)}
        builds.append(Build("cuda-11-opt", night, tests, base,
                            repo_versions(base, portability=revisions[night])))
    ingest(builds, "--repo", repo.path, "--repo", f"portability={library.path}")

    [cause] = serve().causes("P")
    [incident] = cause["incidents"]
    assert cause["rule"] == "cuda-ipc-get-mem-handle"
    assert sorted(cause["packages"]) == ["Maxwell", "Multigrid", "Partition"]
    assert [item["repo"] for item in incident["ranges"] if item["commits"]] == ["portability"]
    assert commits(incident["ranges"]) == set(pulled)
    assert incident["suspects"][0]["commit"] == culprit
    assert (cause["state"], cause["flaky"], incident["flaky_tests"]) == ("active", False, [FLAKY])
