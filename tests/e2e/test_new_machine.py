"""A test that has always passed fails on a new machine, whose Open MPI is newer."""
from support import Build, fail
from support.history import cache, changes, line_of, modules

ABORT = """Coupling finished after 8 steps
[heron-cpu-0112:4411:0] mpool.c:38 UCX WARN object 0x2a1f980 was not returned to mpool
[heron-cpu-0112:4411:0:4411] rcache.c:200 Assertion `region->refcount == 0' failed
[heron-cpu-0112:04411] *** Process received signal ***
[heron-cpu-0112:04411] Signal: Aborted (6)
"""


def test_the_difference_from_the_nearest_passing_configuration_is_named(repo, ingest, serve):
    revisions = line_of(repo, 4)
    builds = []
    for night, revision in enumerate(revisions):
        passing = {"Coupler_Forcing": None, "Coupler_Calendar": None}
        builds += [
            Build("intel", night, passing, revision, site="egret",
                  notes=modules("intel/19", "netcdf/4.7", "openmpi/1.10.2") | cache(OPT="O2")),
            Build("gnu", night, passing, revision, site="egret",
                  notes=modules("gcc/9", "netcdf/4.6", "openmpi/1.10.2") | cache(OPT="O0"))]
        if night >= 2:
            builds.append(Build(
                "intel", night, passing | {"Coupler_Forcing": fail(ABORT)}, revision, site="heron",
                notes=modules("intel/19", "netcdf/4.7", "openmpi/4.0.1") | cache(OPT="O2")))
    ingest(builds, "--repo", repo.path)

    [cause] = serve().causes("P")
    [incident] = cause["incidents"]
    assert (cause["rule"], incident["origin"]) == ("ucx-rcache-assertion", "environment")
    assert changes(incident) == [("openmpi", "1.10.2", "4.0.1")]
    assert (incident["compared_with"]["site"], incident["compared_with"]["name"]) == (
        "egret", "intel")
    assert incident["ranges"][0]["open"] and not incident["clear_suspect"]
    assert cause["scope"] == ["only on heron; 0 of 2 others"]


def test_the_passing_build_may_arrive_after_the_failure(serve):
    def passing(night, mpi):
        return Build("intel", night, {"Coupler": None}, site="egret", notes=modules(mpi))

    def found():
        return changes(daemon.causes("P")[0]["incidents"][0])

    daemon = serve().submit("P", Build("intel", 3, {"Coupler": fail(ABORT)}, site="heron",
                                       notes=modules("openmpi/4")))
    assert found() == []
    for night, version, nearest in ((0, "1", "1"), (4, "2", "2"), (5, "3", "2"), (2.5, "0", "0")):
        daemon.submit("P", passing(night, f"openmpi/{version}"))
        assert found() == [("openmpi", nearest, "4")]


def test_a_build_that_turns_out_to_be_a_request_is_no_longer_compared_with(serve):
    daemon = serve().submit(
        "P", Build("gnu", 0, {"Coupler": None}, notes=modules("openmpi/1")),
        Build("intel", 1, {"Coupler": fail(ABORT)}, notes=modules("openmpi/4")),
        Build("gnu", 1, revision="a" * 40))
    daemon.submit("P", Build("gnu", 1, {"Coupler": None}, attributes={"ChangeId": 7}))
    assert changes(daemon.causes("P")[0]["incidents"][0]) == [("openmpi", "1", "4")]
