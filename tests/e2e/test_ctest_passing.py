"""Real gcc, UBSan and ctest: three kinds of trouble while every test passes."""
import re
import shutil
import subprocess

from support import BINARY, faultline
from support.program import environment

CMAKE_LISTS = """
cmake_minimum_required(VERSION 3.16)
project(Tide C)
add_compile_options(-Wall -fsanitize=undefined)
add_link_options(-fsanitize=undefined)
add_executable(tide main.c mesh.c hash.c)
enable_testing()
add_test(NAME hash COMMAND tide)
add_test(NAME solve COMMAND sh ${CMAKE_SOURCE_DIR}/solve.sh)
"""
MAIN = "int mesh(void), hash(int);\nint main(int n, char **v) { hash(n); return mesh(); }\n"
MESH = "int mesh(void) {\n    int spare;\n    %s\n    return 0;\n}\n"
HASH = "int hash(int n) { return n + %d; }\n"
SCRIPT = """
set(CTEST_SITE workstation)
set(CTEST_BUILD_NAME ubsan)
set(CTEST_SOURCE_DIRECTORY "{source}")
set(CTEST_BINARY_DIRECTORY "{build}")
set(CTEST_CMAKE_GENERATOR "Unix Makefiles")
set(CTEST_NIGHTLY_START_TIME "00:{night:02}:00 UTC")
set(CTEST_UPDATE_COMMAND git)
set(CTEST_UPDATE_VERSION_ONLY ON)
"""
WHOLE = "ctest_start(Nightly)\nctest_update()\nctest_configure()\nctest_build()\nctest_test()\n"
TESTS_AGAIN = "ctest_start(Nightly APPEND)\nctest_test()\n"
SLOW_SECONDS = 1.2
# A run that took so much longer than it should was disturbed by the machine's other work. It is
# made again and never sent, so a busy machine can delay this test and cannot fail it.
DISTURBED_SECONDS = 0.2


def run_night(daemon, repo, folder, night, seconds):
    script, build = folder / "nightly.cmake", folder / "build"
    shutil.rmtree(build / "Testing", ignore_errors=True)
    for steps in [WHOLE] + [TESTS_AGAIN] * 1000:
        script.write_text(SCRIPT.format(source=repo.path, build=build, night=night) + steps)
        subprocess.run(["ctest", "-S", script], env=environment({"CC": "gcc", "UBSAN_OPTIONS": ""}),
                       check=True, capture_output=True)
        [results] = build.glob("Testing/*/Test.xml")
        times = re.findall(r'"Execution Time">\s*<Value>([^<]+)', results.read_text())
        if sum(map(float, times)) < seconds + DISTURBED_SECONDS:
            break
    for path in sorted(results.parent.glob("*.xml")):
        if path.name != "Done.xml":
            reply = daemon.put("P", path.read_bytes())
    daemon.finish("P", reply)


def test_a_warning_an_overflow_and_a_slowdown_each_have_their_commit(repo, serve, tmp_path):
    repo.commit("Start", {"CMakeLists.txt": CMAKE_LISTS, "main.c": MAIN, "mesh.c": MESH % "",
                          "hash.c": HASH % 1, "solve.sh": ":\n"})
    daemon = serve("--project", "P", "--repo", repo.path)
    changes = {1: {"mesh.c": MESH % "int cells;"}, 2: {"hash.c": HASH % (2**31 - 1)},
               7: {"solve.sh": f"sleep {SLOW_SECONDS}\n"}}
    culprits, ranges = [], []
    for night in range(11):
        if night in changes:
            ranges.append([repo.commit("Plan"), repo.commit("Change", changes[night]),
                           repo.commit("Describe")])
            culprits.append(ranges[-1][1])
        run_night(daemon, repo, tmp_path, night, SLOW_SECONDS * (night >= 7))

    def listed(kind):
        return daemon.settle().items("/projects/P/causes", kind=kind)

    [standing] = [row for row in listed("warning") if row["always_there"]]
    [warning] = [row for row in listed("warning") if "'cells'" in row["title"]]
    [report] = [row for row in listed("warning") if "overflow" in row["evidence"]["text"]]
    [slowdown] = listed("slowdown")
    assert "'spare'" in standing["title"] and slowdown["test"] == "solve"
    assert listed("failure") == []
    assert [set(daemon.cause(row["id"])["incidents"][0]["ranges"][0]["commits"])
            for row in (warning, report, slowdown)] == list(map(set, ranges))

    # One build tree serves all trials, in which a file that did not change is not compiled again.
    for row, culprit in zip((warning, report), culprits):
        faultline("bisect", row["id"], "--url", daemon.url, "--", BINARY, "cmake", cwd=repo.path,
                  env={"FAULTLINE_TOKEN": daemon.admin_token, "CC": "gcc", "UBSAN_OPTIONS": ""})
        assert daemon.settle().cause(row["id"])["triage"]["culprit"]["commit"] == culprit
