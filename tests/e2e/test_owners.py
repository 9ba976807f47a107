"""A cause gets an owner unasked, and says why."""
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import Build, faultline
from support.history import bounds, showing
from support.xml import Result

SRUN = "srun: error: Unable to create step for job 4: Communication connection failure\n"


def asserted(path, what="n > 0"):
    return f"t: {path}:12: void run(): Assertion `{what}' failed.\n"


def labelled(output, *labels):
    return Result("failed", output, "Failed", labels=labels)


@pytest.fixture
def configure(tmp_path):
    def write(**project):
        path = tmp_path / "faultline.yaml"
        path.write_text(json.dumps({"projects": {"P": project}}))
        return path
    return write


@pytest.fixture
def listed(db):
    def run(*options):
        return json.loads(faultline("causes", "--db", db, "--json", *options).stdout)["items"]
    return run


def owners(causes):
    return {cause["test"]: cause["triage"]["owner"] for cause in causes}


def test_the_configuration_gives_packages_tests_configurations_and_paths_to_teams(serve, configure):
    daemon = serve("--config", configure(owners={
        "Mesh team": {"packages": "mesh", "paths": "./mesh/"},
        "Solvers team": {"packages": ["Solvers"], "tests": ["*_cg"]},
        "GPU team": {"configurations": "*cuda*"}}))
    both = {"Mesh_refine": bounds("a"), "Mesh_cg": bounds("b"), "Io_read": bounds("c"),
            "Solvers_ilu": asserted("/ci/src/mesh/halo.cpp"), "Solvers_amg": bounds("d"),
            "Solvers_gmres": bounds("d"), "Mesh_box": bounds("d"),
            "Mesh_tie": bounds("e"), "Solvers_tie": bounds("e")}
    daemon.submit("P", Build("gnu", 0, both | {"Io_write": None, "Mesh_start": None}),
                  Build("cuda", 0, both | {"Io_write": bounds("f"), "Mesh_start": SRUN}))
    causes = daemon.causes("P")
    found = {test: showing(causes, test)["triage"] for test in [*both, "Io_write", "Mesh_start"]}
    assert {test: triage["owner"] for test, triage in found.items()} == {
        "Mesh_refine": "Mesh team", "Mesh_cg": "Solvers team", "Io_read": None,
        "Solvers_ilu": "Mesh team", "Solvers_amg": "Solvers team", "Solvers_gmres": "Solvers team",
        "Mesh_box": "Solvers team", "Mesh_tie": "Mesh team, Solvers team",
        "Solvers_tie": "Mesh team, Solvers team", "Io_write": "GPU team", "Mesh_start": "GPU team"}
    assert "2 of its 3 tests (package Solvers)" in found["Mesh_box"]["owner_reason"]
    assert "mesh/halo.cpp" in found["Solvers_ilu"]["owner_reason"]
    assert "No team" in found["Io_read"]["owner_reason"]
    assert found["Io_write"]["owner_source"] == "configuration"

    def owned_by(owner):
        return len(daemon.items("/projects/P/causes", owner=owner))

    assert [owned_by(name) for name in ("mesh TEAM", "Solvers team", "-", "team")] == [3, 3, 1, 0]
    assert daemon.get("/projects/P/overview")["owners"] == ["GPU team", "Mesh team", "Solvers team"]


@pytest.mark.threads
def test_requests_at_once_each_get_their_projects_owners(serve, tmp_path):
    config = tmp_path / "faultline.yaml"
    config.write_text(json.dumps({"projects": {
        name: {"owners": {f"Team {name}": {"tests": "*"}}} for name in "PQ"}}))
    daemon = serve("--config", config)
    for name in "PQ":
        daemon.submit(name, Build("gnu", 0, {"t": bounds()}))
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda name: owners(daemon.items(f"/projects/{name}/causes")), "PQ" * 8)
    assert list(found) == [{"t": "Team P"}, {"t": "Team Q"}] * 8


def test_a_verdict_outranks_the_rest_until_it_is_undone(serve, configure):
    daemon = serve("--config", configure(owners={"Mesh team": {"tests": "*"}}))
    [cause] = daemon.submit("P", Build("gnu", 0, {"t": bounds()})).causes("P")

    def standing():
        triage = daemon.cause(cause["id"])["triage"]
        return triage["owner"], triage["owner_source"]

    for owner in ("Solvers team", ""):
        verdict = daemon.request("POST", f"/api/v1/causes/{cause['id']}/verdicts",
                                 {"kind": "owner", "owner": owner}, token=daemon.admin_token).json()
        assert standing() == (owner or None, "verdict")
        assert daemon.items("/projects/P/causes", owner="Mesh team") == []
        daemon.request("DELETE", f"/api/v1/verdicts/{verdict['id']}", token=daemon.admin_token)
        assert standing() == ("Mesh team", "configuration")


def test_codeowners_gives_the_file_of_the_evidence_and_follows_the_repository(repo, ingest, listed,
                                                                              serve, db):
    sources = ["mesh/halo.cpp", "mesh/util.cpp", "io/util.cpp", "io/read.cpp", "vector.h"]
    first = repo.commit("Start", dict.fromkeys(sources, "") | {
        ".github/CODEOWNERS": "\ufeff* @org/all\r\n\r\n/mesh/ @org/mesh @ada # halos\r\n"})
    gtest = ("[ RUN      ] Io.Sums\n/ci/src/io/util.cpp:7: Failure\nExpected equality of these "
             "values:\n  sum\n    Which is: 3\n  4\n[  FAILED  ] Io.Sums (0 ms)\n")
    ingest([Build("gnu", 0, {
        "deep": asserted("/scratch/7/src/build/../mesh/halo.cpp"), "gtest": gtest,
        "windows": asserted(r"C:\work\src\io\read.cpp", "k"), "either": asserted("util.cpp", "j"),
        "system": asserted("/usr/include/vector.h", "m"), "none": bounds()}, revision=first)],
        "--repo", repo.path)
    assert owners(listed()) == {"deep": "@org/mesh, @ada", "gtest": "@org/all", "either": None,
                                "windows": "@org/all", "system": None, "none": None}
    [cause] = listed("--owner", "ada")
    assert cause["triage"]["owners"] == ["@org/mesh", "@ada"]
    shown = " ".join(faultline("show", "--db", db, cause["id"]).stdout.split())
    assert ".github/CODEOWNERS gives them mesh/halo.cpp, where the evidence is (line 3)" in shown

    second = repo.commit("Hand over", {".github/CODEOWNERS": None, "mesh/util.cpp": None,
                                       ".gitlab/CODEOWNERS": "[Io] @io\nio/\n"})
    ingest([Build("clang", 1, {"other": None}, revision=second)])
    after = owners(listed())
    assert (after["deep"], after["gtest"], after["either"]) == (None, "@io", "@io")
    faultline("reclassify", "--db", db)
    assert owners(listed()) == after
    assert serve().get("/projects/P/overview")["owners"] == ["@io"]


def test_the_files_of_a_culprit_count_once_it_is_proven(repo, ingest, listed, db):
    good = repo.commit("Start", {"CODEOWNERS": "mesh/ @mesh\n*.md @writers\n"})
    bad = repo.commit("Narrow the halo", {"mesh/halo.cpp": "halo", "a.md": "", "b.md": ""})
    ingest([Build("gnu", 0, {"t": None}, revision=good),
            Build("gnu", 1, {"t": bounds()}, revision=bad)], "--repo", repo.path)
    [cause] = listed()
    assert cause["incident"]["suspects"][0]["commit"] == bad and cause["triage"]["owner"] is None
    faultline("bisect", "--db", db, cause["id"], "--runs", 1, "--", "sh", "-c",
              '[ ! -e mesh/halo.cpp ] || { echo "$0"; false; }', bounds())
    [cause] = listed()
    assert cause["triage"]["owner"] == "@mesh" and bad[:10] in cause["triage"]["owner_reason"]


def test_a_culprit_need_not_be_in_the_range(repo, ingest, listed, db):
    repo.commit("Start", {"CODEOWNERS": "mesh/ @mesh\n"})
    early = repo.commit("Narrow the halo", {"mesh/halo.cpp": "halo"})
    ingest([Build("gnu", 0, {"t": None}, revision=repo.commit("Rest")),
            Build("gnu", 1, {"t": bounds()}, revision=repo.commit("Grow"))], "--repo", repo.path)
    faultline("triage", "--db", db, listed()[0]["id"], "--culprit", early[:10])
    assert owners(listed()) == {"t": "@mesh"}


def test_ctest_gives_subprojects_to_build_errors_and_labels_to_tests(tmp_path, configure, listed,
                                                                     db):
    source = tmp_path / "source"
    source.mkdir()
    (source / "halo.c").write_text("int main(void) { return missing; }\n")
    (source / "CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.20)
        project(P C)
        include(CTest)
        add_executable(halo halo.c)
        set_target_properties(halo PROPERTIES LABELS Mesh)
        add_test(NAME Solvers_halo COMMAND halo)
        add_test(NAME sums COMMAND sh -c "echo error: the sums differ; false")
        set_tests_properties(sums PROPERTIES LABELS "slow;algebra")""")
    (tmp_path / "run.cmake").write_text(f"""set(CTEST_SOURCE_DIRECTORY {source})
        set(CTEST_BINARY_DIRECTORY {tmp_path}/build)
        set(CTEST_SITE here)
        set(CTEST_BUILD_NAME gnu)
        set(CTEST_CMAKE_GENERATOR "Unix Makefiles")
        set(CTEST_USE_LAUNCHERS ON)
        set(CTEST_LABELS_FOR_SUBPROJECTS Mesh)
        ctest_start(Experimental)
        ctest_configure(OPTIONS -DCTEST_USE_LAUNCHERS=ON)
        ctest_build()
        ctest_test()""")
    subprocess.run(["ctest", "-S", tmp_path / "run.cmake"], capture_output=True)
    config = configure(owners={"Solvers team": {"packages": ["Solvers", "algebra"]},
                               "Mesh team": {"packages": "Mesh"}})
    faultline("ingest", "--db", db, "--config", config, "--project", "P", tmp_path / "build")
    assert owners(listed()) == {None: "Mesh team", "sums": "Solvers team"}
    assert [list(owners(listed("--package", name))) for name in ("Mesh", "slow", "fast")] == [
        [None], ["sums"], []]


def test_the_newest_labels_hold_in_any_order_and_from_junit_too(serve):
    daemon = serve()
    daemon.submit("P", Build("gnu", 1, {"t": labelled(bounds(), "io", "mesh")}),
                  Build("gnu", 0, {"t": labelled(bounds(), "old")}))
    junit = """<testsuite name="clang" hostname="h" timestamp="2026-03-02T02:00:00">
      <testcase name="u" classname="u" status="fail"><failure message="Failed"/>
        <properties><property name="cmake_labels" value="core;fast"/></properties>
        <system-out>error: the sums differ</system-out></testcase></testsuite>"""
    assert daemon.request("POST", "/api/v1/projects/P/uploads", junit.encode()).status == 200
    assert {cause["test"]: cause["packages"] for cause in daemon.causes("P")} == {
        "t": ["io", "mesh"], "u": ["core", "fast"]}
    assert daemon.get("/projects/P/overview")["packages"] == ["core", "fast", "io", "mesh"]


def test_a_mistake_in_owners_names_its_line(tmp_path, db):
    config = tmp_path / "faultline.yaml"
    config.write_text("projects:\n  P:\n    owners:\n      Mesh team: {package: Mesh}\n"
                      "      Nobody:\n      Io: {paths: '!io'}\n")
    errors = faultline("ingest", "--db", db, "--config", config, status=1).stderr
    assert all(f"faultline.yaml:{line}:" in errors for line in (4, 5, 6))
