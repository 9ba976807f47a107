"""Random fleets with planted faults: culprits are found, however the results arrive."""
import random

import pytest

from support import Build, faultline
from support.history import commits, showing, thrown

NIGHTS = 8
COUNTS = ("failures", "failing", "test_count", "configuration_count", "tests", "trend")
FAULTS = {"Mesh": "mesh is not closed", "Io": "header is cut short", "Solver": "pivot is zero"}


def grow(repo, dice):
    """Return the first-parent line, and for each of its commits those that came with it."""
    line = [repo.commit("Start")]
    arrivals = [[]]
    for number in range(2 * NIGHTS):
        tree = f"{line[-1]}^{{tree}}"
        topic = [dice.choice(line[-4:])]
        for step in range(dice.randint(0, 2)):
            topic.append(repo.git("commit-tree", tree, "-p", topic[-1], "-m", f"Step {step}"))
        parents = ["-p", line[-1], *(["-p", topic[-1]] if topic[1:] else [])]
        line.append(repo.git("commit-tree", tree, *parents, "-m", f"Change {number}"))
        arrivals.append([*topic[1:], line[-1]])
    repo.git("reset", "-q", "--hard", line[-1])
    return line, arrivals


def run_fleet(dice, line, spans):
    """Each fault shows from the first place of its span on the line until the second."""
    builds = []
    for name in ("gnu", "clang", "intel"):
        lag = 0 if name == "gnu" else dice.randint(0, 3)
        for night in range(NIGHTS + 1):
            place = max(0, 2 * night - lag)
            tests = {f"{package}_{i}": thrown(FAULTS[package]) if start <= place < end else None
                     for package, (start, end) in spans.items() for i in range(2)}
            tests |= {f"Unit_{i}": None for i in range(8)}
            if dice.random() < 0.2:
                tests[dice.choice(["Mesh_1", "Io_1", "Solver_1"])] = thrown("disk is full")
            if name == "gnu" or dice.random() > 0.2:
                builds.append(Build(name, night + dice.random() / 2, tests, line[place]))
    return builds


def conclusions(daemon):
    """Everything but the numbers that rows were given as they arrived."""
    def without_ids(value):
        if isinstance(value, dict):
            return {key: without_ids(item) for key, item in value.items() if key != "id"}
        return [without_ids(item) for item in value] if isinstance(value, list) else value

    return {cause["id"]: (cause["fingerprint"], cause["state"], cause["flaky"], cause["rate"],
                          [cause[count] for count in COUNTS],
                          without_ids(cause["incidents"]),
                          {(f["build"], f["stamp"], f["test"]) for f in cause["failure_list"]})
            for cause in daemon.causes("P")}


@pytest.mark.parametrize("seed, in_order", [(0, True), (1, False), (2, False)])
def test_neither_arrival_order_nor_reclassify_changes_a_conclusion(seed, in_order, tmp_path, repo,
                                                                   db, ingest, serve):
    dice = random.Random(seed)
    line, arrivals = grow(repo, dice)
    starts = {package: dice.randint(1, 10) for package in FAULTS}
    spans = {package: (start, dice.choice([start + 3, len(line)]))
             for package, start in starts.items()}
    builds = run_fleet(dice, line, spans)
    ingest(builds, "--repo", repo.path)
    at_once = serve()
    for package, start in starts.items():
        [incident] = showing(at_once.causes("P"), f"{package}_0")["incidents"]
        assert commits(incident["ranges"]) >= set(arrivals[start])
        assert incident["state"] == ("active" if spans[package][1] == len(line) else "fixed")
    expected = conclusions(at_once)

    piecemeal = serve("--project", "P", "--repo", repo.path, db=tmp_path / "piecemeal.db")
    parts = [xml.encode() for build in sorted(builds, key=lambda build: build.night)
             for xml in build.parts().values()]
    for part in parts if in_order else dice.sample(parts, len(parts)):
        assert piecemeal.put("P", part).status == 200
        if in_order or dice.random() < 0.3:
            piecemeal.settle()
    assert conclusions(piecemeal.settle()) == expected

    faultline("reclassify", "--db", piecemeal.db)
    assert conclusions(piecemeal) == expected
