"""`explain` and `rules`, on failures that real tools produce here and on stored ones."""
import json
import os
import random
import subprocess

import pytest

from support import ROOT, faultline

FIXTURES = ROOT / "tests/fixtures/logs"
# The programs under test must report in their own way, whatever faultline is run with.
PLAIN = {k: v for k, v in os.environ.items() if "SAN_OPTIONS" not in k} | {"DEBUGINFOD_URLS": ""}


def explain(path, *options):
    return json.loads(faultline("explain", "--json", *options, path).stdout)


def fingerprints(answer):
    return [finding["fingerprint"] for finding in [answer, *answer["other_findings"]]]


@pytest.fixture
def shell(tmp_path):
    """shell(command, source) runs a failing command beside grid.c, and explains its output."""
    def run(command, source, *options):
        for name in ("grid.c", "grid.cpp"):
            (tmp_path / name).write_text(source)
        with open(tmp_path / "log", "wb") as log:
            subprocess.run(command, shell=True, cwd=tmp_path, env=PLAIN, stdout=log, stderr=log,
                           timeout=100, check=False)
        return explain(tmp_path / "log", *options)

    return run


@pytest.mark.parametrize("source, fingerprint", [
    ("int f(void) {\n  return depth;\n}\n", "unknown-name: grid.c | depth"),
    ("int g(int);\nint f(void) {\n  return g();\n}\n", "compile-error: grid.c:3"),
    ('#include "mesh.h"\n', "missing-header: mesh.h"),
    ("int put(void);\nint main(void) { return put(); }\n", "undefined-symbol: put"),
])
def test_one_build_error_is_one_cause_across_compilers(shell, source, fingerprint):
    for compiler in ("gcc", "gcc -fdiagnostics-color=always", "clang -fcolor-diagnostics"):
        assert fingerprints(shell(f"{compiler} $PWD/grid.c", source)) == [fingerprint]


OVERFLOW = """#include <stdlib.h>
void fill(int *cells) { cells[4] = 1; }
int main(void) { int *cells = malloc(16); fill(cells); free(cells); }
"""
NULL_WRITE = """int *cells;
void fill(void) { *cells = 1; }
int main(void) { fill(); }
"""
AT_EXIT = """struct Pool { int *cells; ~Pool() { *cells = 1; } } pool;
int main() {}
"""
THROW = """#include <stdexcept>
int main() { throw std::range_error("cell 41 of 'north' is dry"); }
"""
GDB = "gdb -nx -batch -ex run -ex bt ./a.out"


@pytest.mark.parametrize("command, source, fingerprint", [
    ("gcc -g -fsanitize=address grid.c && ./a.out", OVERFLOW,
     "sanitizer-memory: heap-buffer-overflow | fill"),
    ("gcc -g grid.c && valgrind ./a.out", OVERFLOW, "valgrind-error: Invalid write | fill"),
    ("gcc -fsanitize=undefined grid.c && ./a.out", "int main(int n) {\nreturn n + 2147483647; }",
     "sanitizer-undefined: grid.c:2"),
    ("g++ grid.cpp && ./a.out", THROW, "uncaught-exception: cell N of '*' is dry"),
    ("gcc grid.c && ./a.out", "#include <assert.h>\nint main(int n) { assert(n > 4); }",
     "assertion: grid.c | n > 4"),
    (f"gcc -g grid.c && {GDB}", NULL_WRITE, "crash: SIGSEGV | fill"),
    ("gcc -g -fsanitize=address grid.c && ./a.out", NULL_WRITE, "crash: SIGSEGV | fill"),
    (f"g++ -g grid.cpp && {GDB}", AT_EXIT, "exit-handler-segfault: Pool::~Pool"),
    ("/usr/bin/python3 grid.c", "import no_such_mesh",
     "python-exception: No module named '*' | no_such_mesh"),
], ids="asan valgrind ubsan exception assert gdb asan-segv gdb-exit python".split())
def test_real_failure(shell, command, source, fingerprint):
    answer = shell(command, source)
    assert fingerprints(answer) == [fingerprint]
    assert answer["weakness"] is None


def test_whole_configure_build_and_test_log(shell, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.16)
        project(grid NONE)
        enable_testing()
        add_test(refuses sh -c "echo FATAL: the deck is empty")
        add_test(reads sh -c "echo ERROR: the mesh is torn; exit 1")""")
    for options in ("-V -j2", "--output-on-failure"):
        answer = shell(f"cmake -B b . && ctest --test-dir b {options}", "")
        assert fingerprints(answer) == ["error-line: the mesh is torn"]


DECK = "uncaught-exception: the deck has no title on line N"


@pytest.mark.parametrize("name, wanted", {
    "catch2-cases": ["catch2-check: c2.cpp | grid refines | CHECK( 2+2==5 )", DECK],
    "gfortran-bounds": ["fortran-bounds: a"],
    "gtest-cases": ["gtest-check: g.cpp | Grid.Refines | 2+2 | 5", DECK,
                    "gtest-check: g.cpp | Grid.Coarsens | false"],
    "kokkos-bounds": ["kokkos-view-bounds: Grid::depth"],
    "kokkos-team-size": ["kokkos-team-size"],
    "openmpi-exit": ["exit-handler-segfault: Halo::flush"],
    "openmpi-no-executable": ["missing-executable: T"],
    "openmpi-segfault": ["crash: SIGSEGV | Halo::pack"],
    "openmpi-truncated": ["open-mpi-error: MPI_Recv | MPI_ERR_TRUNCATE"],
    "ucx-rcache": ["ucx-rcache-assertion: region->refcount == 0"],
}.items())
def test_stored_failure(name, wanted):
    assert fingerprints(explain(FIXTURES / f"{name}.log", "--test", "T")) == wanted


def test_text_shows_evidence_frames_advice_and_reason():
    text = faultline("explain", "-", input=(FIXTURES / "openmpi-exit.log").read_text()).stdout
    assert text.startswith("Segmentation fault at exit in Halo::flush\n")
    assert "_ZN4Halo5flushEv" in next(line for line in text.splitlines() if line.startswith(">"))
    for part in ("* Halo::flush", "Why this line: The stack runs through exit()", "Advice: "):
        assert part in text


def test_any_bytes_get_an_answer(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"")
    assert explain(log)["evidence"] is None
    cause = b" View bounds error of view d\xffpth ( 4 < 4 ) "
    for before in (random.Random(1).randbytes(200_000), b"x" * 100_000_000):
        log.write_bytes(before + cause + b"y" * 10_000)
        answer = explain(log)
        assert answer["fingerprint"] == "kokkos-view-bounds: d\ufffdpth"
        assert answer["evidence"]["line"] == before.count(b"\n") + 1
        assert "View bounds error" in answer["evidence"]["text"]


def test_mistakes_on_the_command_line(tmp_path):
    assert "cannot read" in faultline("explain", tmp_path / "absent", status=1).stderr
    assert "Is a directory" in faultline("explain", tmp_path, status=1).stderr
    assert "timeout" in faultline("explain", "--status", "slow", "-", status=2).stderr
    assert "--range" in faultline("explain", "--repo", ".", "-", status=2).stderr


def test_rules_add_replace_and_switch_off(tmp_path):
    rules, log = tmp_path / "rules.yaml", tmp_path / "log"
    rules.write_bytes("""\ufeffrules:
      - id: dry
        title: '{basin} ran dry'
        match: '(?<basin>\\w+) has no water'
      - {id: disk-full, title: Scratch is full, match: No space left, category: Environment}
      - {id: kokkos-team-size, enabled: FALSE}
    """.replace("\n", "\r\n").encode())
    for line, title in [("FATAL: North has no water", "North ran dry"),
                        ("No space left on device", "Scratch is full"),
                        ("Kokkos::abort: Requested Team Size is too large!",
                         "Requested Team Size is too large!")]:
        log.write_text(line)
        assert explain(log, "--rules", rules)["title"] == title
    listed = json.loads(faultline("rules", "list", "--json", rules).stdout)
    assert [rule["id"] for rule in listed if not rule["built_in"]] == ["dry", "disk-full"]
    assert "kokkos-team-size" not in [rule["id"] for rule in listed]


def test_configuration_names_the_rule_files(tmp_path):
    (tmp_path / "ours.yaml").write_text("rules: [{id: dry, title: Dry, match: no water}]")
    (tmp_path / "faultline.yaml").write_text("rules: ours.yaml")
    (tmp_path / "log").write_text("no water")
    assert explain(tmp_path / "log", "--config", tmp_path / "faultline.yaml")["rule"] == "dry"


def test_check_reports_every_mistake_with_its_line(tmp_path):
    rules = tmp_path / "rules.yaml"
    rules.write_text("""rules:
      - id: dry
        title: '{basin} ran dry'
        match: no water
        categroy: code
      - id: wet
        title: Flood
        match: 'too (much'
      - {id: kokkos-teamsize, enabled: false}
      - {id: dry, title: Again}
    """)
    mistakes = faultline("rules", "check", rules, status=1).stderr.splitlines()
    wanted = [(3, "captures (?<basin>"), (5, "unknown key 'categroy'"), (8, "closing parenthesis"),
              (9, "no rule 'kokkos-teamsize'"), (10, "already used"), (10, "'match' is missing")]
    assert len(mistakes) == len(wanted)
    for mistake, (line, reason) in zip(mistakes, wanted):
        assert mistake.startswith(f"{rules}:{line}: ") and reason in mistake


def test_examples_are_run(tmp_path):
    rules = tmp_path / "rules.yaml"
    rules.write_text("""rules:
      - id: dry
        title: Dry
        match: no water
        examples:
          match: [no water at all, little water]
          no_match: no water left
    """)
    report = faultline("rules", "test", rules, status=1).stdout
    assert f"{rules}:6: dry does not explain" in report and f"{rules}:7: dry matches" in report
    assert report.endswith(": 2 failed\n")


def test_the_manual_s_rule_works(tmp_path):
    rules = tmp_path / "rules.yaml"
    page = (ROOT / "docs/reference/rules.md").read_text()
    rules.write_text(page.split("```yaml\n")[1].split("```")[0])
    assert "no examples" not in faultline("rules", "test", rules).stdout


def test_runaway_pattern_is_named_and_left_out(tmp_path):
    rules, log = tmp_path / "rules.yaml", tmp_path / "log"
    rules.write_text("rules: [{id: greedy, title: Greedy, match: '^(a+)+$'}]")
    log.write_text(("a" * 60 + "!\n") * 20_000 + "FATAL: the deck is empty\n")
    answer = explain(log, "--rules", rules)
    assert answer["fingerprint"] == "fatal-error: the deck is empty"
    assert "greedy hit the match limit" in answer["caveat"]
