"""One defect stays one cause as its place, the rules or one word change, and two stay two."""
import itertools
import json

import pytest

from support import Build, fail, faultline
from support.fleet import conclusions
from support.history import line_of, thrown

WORDS = ["".join(letters) for letters in itertools.product("bdgk", "aeiou", ["rn", "lt"])]
NOISE = "".join(f"step {i}: residual {1 / (i + 1):.6e}\n" for i in range(300))
SAG = "{id: sag, title: Mesh sags, match: 'the (?<part>\\w+) sags', key: [part]}"
ASAN = """==70==ERROR: LeakSanitizer: detected memory leaks

Direct leak of 8 byte(s) in 1 object(s) allocated from:
    #0 0x7f3a40b89cf0 in operator new[](unsigned long) (/usr/lib/libasan.so.8+0xb89cf)
    #1 0x55d0c1a01139 in tide::Grid::grow(int) /ci/src/grid.cpp:12
"""
VALGRIND = """==9== 8 bytes in 1 blocks are definitely lost in loss record 1 of 1
==9==    at 0x484220F: operator new[](unsigned long) (vg_replace_malloc.c:640)
==9==    by 0x10921D: tide::Grid::grow(int) (grid.cpp:12)
"""


def asserted(file, routine="refine", condition="cells > 0"):
    return f"mesh: /ci/src/{file}:41: void {routine}(int): Assertion `{condition}' failed.\n"


def overflow(line):
    return (f"/ci/src/grid.c:{line}:7: runtime error: signed integer overflow: 2147483647 + 1 "
            "cannot be represented in type 'int'\n")


def check(path, case="Unit.Basic"):
    return (f"[ RUN      ] {case}\n{path}:3: Failure\nValue of: converged\n  Actual: false\n"
            f"Expected: true\n[  FAILED  ] {case} (0 ms)\n")


def missing(word):
    return f"ERROR: could not open input file /data/{word}.yaml: No such file or directory\n"


def flood(words, log=missing):
    return {f"T_{word}": log(word) if word in words else None for word in WORDS}


def stopped(part):
    """Pruning keeps its last line, and drops the one that SAG matches."""
    return f"{NOISE}the {part} sags\n{NOISE}ERROR: the run stopped early\n"


def nights(*logs):
    return [Build("gcc", night, {"A": None, "B": log}) for night, log in enumerate(logs)]


def decide(daemon, cause, **verdict):
    reply = daemon.request("POST", f"/api/v1/causes/{cause['id']}/verdicts", json.dumps(verdict),
                           token=daemon.admin_token)
    assert reply.status < 300, reply.body


def messages(daemon):
    return [event["kind"] for event in daemon.items("/projects/P/events") if not event["quiet"]]


def use_rule(db, rule):
    db.with_name("rules.yaml").write_text(f"rules: [{rule}]")
    db.with_name("faultline.yaml").write_text("rules: [rules.yaml]")
    faultline("reclassify", "--db", db, "--config", db.with_name("faultline.yaml"))


def gate(db, tests, *options):
    folder = Build("gcc", 9, tests).write(db.with_name(f"push-{len(list(db.parent.iterdir()))}"))
    done = faultline("gate", "--db", db, "--change-id", 7, *options, folder, status=None)
    return done.returncode


@pytest.mark.parametrize("old, new", [(asserted("grid.c"), asserted("mesh.c")),
                                      (overflow(12), overflow(15))], ids=["file", "line"])
def test_a_failure_that_moves_keeps_its_cause(old, new, db, repo, serve):
    commits, daemon = line_of(repo, 4), serve("--project", "P", "--repo", repo.path)
    builds = [Build("gcc", night, {"A": None, "B": log}, commits[night])
              for night, log in enumerate([None, old, old, new])]
    [before] = daemon.submit("P", *builds[:3]).causes("P")
    decide(daemon, before, kind="owner", owner="mesh")
    for options in (["--no-store"], []):
        assert gate(db, {"A": None, "B": new}, *options) == 0
        assert gate(db, {"A": new, "B": new}, *options) == 1

    [after] = daemon.submit("P", builds[3]).causes("P")
    assert (after["id"], after["triage"]["owner"]) == (before["id"], "mesh")
    assert after["state"] == "active"
    assert after["incidents"][0]["ranges"][0]["commits"] == [commits[1]]
    assert after["evidence"]["text"] == new.strip()
    assert messages(daemon) == ["cause.new"]
    live = conclusions(daemon)
    faultline("reclassify", "--db", db)
    assert conclusions(daemon) == live


@pytest.mark.parametrize("logs", [
    [asserted("grid.c"), None, asserted("mesh.c")],
    [asserted("grid.c"), asserted("mesh.c", condition="faces > 0")],
    [asserted("grid.c"), asserted("mesh.c", routine="coarsen")],
    [asserted("grid.c", condition="false"), asserted("mesh.c", condition="false")],
    [overflow(12), overflow(5) + overflow(12)],
], ids=["pass-between", "condition", "function", "says-nothing", "one-more-above"])
def test_more_than_a_move_is_another_cause(logs, ingest, serve):
    ingest(nights(None, *logs))
    assert len(serve().causes("P")) == 2


def test_a_failure_that_goes_on_in_another_test_has_not_moved(ingest, serve):
    old, new = asserted("grid.c"), asserted("mesh.c")
    ingest([Build("gcc", night, tests) for night, tests in enumerate(
        [{"A": None, "B": None}, {"A": old, "B": old}, {"A": old, "B": new}])])
    assert len(serve().causes("P")) == 2


def test_checkouts_are_one_cause_and_packages_are_two(ingest, serve):
    for name, root in (("gcc", "/ci/tide"), ("clang", "/ci/nightly")):
        ingest([Build(name, 0, dict.fromkeys("ABC")),
                Build(name, 1, {"A": check(f"{root}/test/main.cpp"),
                                "B": check(f"{root}/packages/heat/test/main.cpp"),
                                "C": check(f"{root}/packages/flow/test/main.cpp")})])
    causes = serve().causes("P")
    assert [cause["configuration_count"] for cause in causes] == [2, 2, 2]
    assert len({cause["title"] for cause in causes}) == 3


def test_a_cause_keeps_its_id_under_new_rules_and_a_split_part_gets_its_own(db, ingest, serve):
    ingest([Build("gcc", night, {"A": stopped("roof"), "B": stopped("wall")}) for night in (0, 1)])
    daemon = serve()
    [before] = daemon.causes("P")
    use_rule(db, SAG)
    split = conclusions(daemon)
    assert len(split) == 2 and split[before["id"]][0] == "sag: roof"
    faultline("reclassify", "--db", db)
    assert conclusions(daemon) == split


@pytest.mark.parametrize("whole", [0, 1], ids=["all-pruned", "some-pruned"])
def test_a_new_rule_keeps_a_cause_whose_logs_were_pruned(whole, db, ingest, serve):
    builds = nights(None, *(stopped("roof") + "." * night for night in range(4)))
    ingest(builds[:3 + whole])
    daemon = serve()
    [before] = daemon.causes("P")
    faultline("prune", "--db", db, "--before", "2026-03-04")
    use_rule(db, SAG)
    daemon.submit("P", builds[4])

    for _ in range(2):
        [after] = daemon.causes("P")
        assert (after["id"], after["onset"], after["rule"], after["fingerprint_count"]) == (
            before["id"], before["onset"], "sag", 2)
        faultline("prune", "--db", db, "--before", "2026-03-09")
        faultline("reclassify", "--db", db)
    assert "cause.new" not in messages(daemon)[1:]


def test_pruning_joins_nothing_that_the_rules_tell_apart(db, ingest, serve):
    ingest(nights(None, stopped("roof"), stopped("roof") + asserted("grid.c")))
    faultline("prune", "--db", db, "--before", "2026-03-03")
    faultline("reclassify", "--db", db)
    assert len(serve().causes("P")) == 2


@pytest.mark.parametrize("whole, later", [(1, []), (0, ["ABC"]), (0, ["B", "A", "C"])],
                         ids=["some-pruned", "all-pruned", "one-by-one"])
def test_a_rule_that_splits_a_pruned_cause_leaves_only_its_parts(whole, later, db, ingest, serve):
    def build(night, tests="ABC"):
        return Build("gcc", night, {test: stopped("roof" if test == "A" else "wall") + "." * night
                                    for test in tests})

    ingest([Build("gcc", 0, dict.fromkeys("ABCD")), Build("gcc", 1, {"D": None}), build(2),
            Build("gcc", 3, {"D": stopped("door")}), Build("gcc", 4, {"D": None})]
           + [build(5)] * whole)
    daemon = serve()
    [before] = daemon.causes("P")
    decide(daemon, before, kind="owner", owner="roofers")
    faultline("prune", "--db", db, "--before", "2026-03-06")
    use_rule(db, SAG)
    for night, tests in enumerate(later, 5):
        daemon.submit("P", build(night, tests))

    live = conclusions(daemon)
    for _ in range(2):
        roof, wall = sorted(daemon.causes("P"), key=lambda cause: cause["id"] != before["id"])
        assert (roof["id"], roof["onset"], roof["rule"]) == (before["id"], before["onset"], "sag")
        assert (wall["onset"], wall["rule"]) == (before["onset"], "sag")
        assert (roof["test_count"], wall["test_count"]) == (2, 2)
        assert (roof["triage"]["owner"], wall["triage"]["owner"]) == ("roofers", None)
        assert conclusions(daemon) == live
        faultline("prune", "--db", db, "--before", "2026-03-19")
        faultline("reclassify", "--db", db)


def test_a_flood_is_one_cause_and_one_message_and_excuses_nothing_new(db, serve):
    daemon = serve().submit("P", Build("gcc", 0, flood([])), Build("gcc", 1, flood(WORDS[5:20])))
    daemon.submit("P", Build("clang", 1, flood(WORDS[:20])))
    [cause] = daemon.causes("P")
    assert cause["test_count"] == 20 and messages(daemon) == ["cause.new"]
    assert "could not open input file …" in cause["title"]

    for options in (["--no-store"], []):
        assert gate(db, flood(WORDS[5:20]), *options) == 0
        assert gate(db, flood(WORDS[5:21]), *options) == 1
        assert gate(db, flood(WORDS[5:20]) | {"T_added": missing("added")}, *options) == 1
    live = conclusions(daemon)
    faultline("reclassify", "--db", db)
    assert conclusions(daemon) == live


@pytest.mark.parametrize("failing, count", [
    ([flood(WORDS[:9])], 9),
    ([flood(WORDS[:6]), flood(WORDS[:12])], 12),
    ([flood(WORDS[:12], lambda word: f"View bounds error of view {word} ( 7 < 6 )\n")], 12),
    ([flood(WORDS[:12], lambda word: thrown(f"no {word} in the table of {word[::-1]}"))], 12),
    ([flood(WORDS[:10], lambda word: f"ERROR: missing {word}\n")], 1),
    ([flood(WORDS[:12], lambda word: check("/ci/src/cg.cpp", f"Cg.{word}"))], 1),
], ids=["few", "not-together", "keys", "two-words", "short", "many-checks"])
def test_what_makes_a_flood(failing, count, ingest, serve):
    ingest([Build("gcc", night, tests) for night, tests in enumerate([flood([]), *failing])])
    titles = [row["title"] for row in serve().settle().items("/projects/P/causes")]
    assert len(titles) == len(set(titles)) == count


def test_a_leak_is_one_cause_whichever_tool_sees_it(ingest, serve):
    ingest([Build("asan", 0, {"A": ASAN}), Build("valgrind", 0, {"B": VALGRIND})])
    [cause] = serve().causes("P")
    assert cause["title"] == "Memory leak from tide::Grid::grow"


def test_silent_deaths_are_joined_only_by_one_signal(ingest, serve):
    deaths = {"A": "SEGFAULT", "B": "SEGFAULT", "C": "NUMERICAL", "D": "ILLEGAL"}
    ingest([Build("gcc", 0, dict.fromkeys(deaths)),
            Build("gcc", 1, {test: fail("step 3\n", code) for test, code in deaths.items()})])
    assert sorted(cause["test_count"] for cause in serve().causes("P")) == [1, 1, 2]


@pytest.mark.parametrize("one, other, count", [
    ("not ok 3 - refines twice", "not ok 9 - keeps its halo", 2),
    ("not ok 3 - holds 4 cells", "not ok 9 - holds 5 cells", 1),
    ("ERROR: a torn mesh on line7", "ERROR: a torn mesh on line8", 1),
], ids=["checks", "values", "lines"])
def test_fingerprints_of_two_runs_of_one_test(one, other, count, tmp_path):
    found = set()
    for log in (one, other):
        (tmp_path / "log").write_text(log + "\n")
        answer = faultline("explain", "--json", "--test", "tide", tmp_path / "log")
        found.add(json.loads(answer.stdout)["fingerprint"])
    assert len(found) == count


@pytest.mark.parametrize("log, count", [
    ("The gauges do not match.\n", 2),
    ("It failed.\n", 2),
    ("Exception: the basin was expected to hold 4 cells, but it held 3\n", 2),
    ("Exception: the basin has no cells\n", 1),
], ids=["guess", "vague", "expectation", "error"])
def test_only_an_error_makes_one_fingerprint_of_two_tests(log, count, tmp_path):
    tests = ["tide_1", "tide_2"]
    (tmp_path / "log").write_text(log)
    answers = [faultline("explain", "--json", "--test", test, tmp_path / "log") for test in tests]
    assert len({json.loads(answer.stdout)["fingerprint"] for answer in answers}) == count
