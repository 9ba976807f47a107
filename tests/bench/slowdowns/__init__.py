"""Plays one site of the simulation in this folder to the real daemon."""
import collections
import subprocess
import tempfile
from pathlib import Path

from measure import running, seconds_to_classify, seconds_to_store
from support import BINARY, DAY, Build, Repo, Result

SIMULATION = BINARY.parent / "tests/unit/slowdowns/bench-slowdowns"
DEADLINE = 3  # nights

Doubling = collections.namedtuple("Doubling", "test line reach night")


def read_site(seed):
    """The builds night by night, the doublings, and the tests that the simulation believes."""
    rows = collections.defaultdict(list)
    with subprocess.Popen([SIMULATION, "--print", str(seed)], stdout=subprocess.PIPE) as printing:
        for line in printing.stdout:
            word, *numbers = line.split()
            rows[word.decode()].append([int(number) for number in numbers])
    nights = collections.defaultdict(list)
    for configuration, night, line, *millis in rows["build"]:
        nights[night].append((configuration, line, millis))
    return (nights, [Doubling(*row) for row in rows["doubling"]],
            {test for [test] in rows["believed"]})


def read_causes(daemon):
    """Each test that is in a slowdown, with the commits of its ranges. 0 is a whole suite."""
    ranges = collections.defaultdict(set)
    for row in daemon.items("/projects/P/causes", kind="slowdown", state="all"):
        cause = daemon.get(f"/causes/{row['id']}")
        tests = [int(test["name"][1:]) for test in cause["tests"]]
        for test in tests + [0] * (cause["slowdown"]["type"] == "configuration"):
            ranges[test] |= {commit for incident in cause["incidents"]
                             for each in incident["ranges"] for commit in each["commits"]}
    return ranges


def slowdowns(seed):
    """Checks the simulation of run times, bench-slowdowns, against the daemon."""
    nights, doublings, believed = read_site(seed)
    found, false = collections.Counter(), set()
    with tempfile.TemporaryDirectory() as scratch:
        repo = Repo(Path(scratch, "repo"))
        last = max(line for _, line, _ in nights[max(nights)])
        code = [None] + [repo.commit(f"Change {line}") for line in range(last)]
        with running(Path(scratch, "site.db"), "--project", "P", "--repo", repo.path) as daemon:
            for night, builds in nights.items():
                for configuration, line, millis in builds:
                    tests = {f"t{test}": Result(seconds=(each + 0.5) / 1000)
                             for test, each in enumerate(millis, 1)}
                    build = Build(f"c{configuration:02}", night + configuration * 60 / DAY, tests,
                                  code[line])
                    seconds_to_store(daemon, build.parts())
                seconds_to_classify(daemon)
                ranges = read_causes(daemon)
                false |= set(ranges) - {each.test for each in doublings if each.night <= night}
                found.update(each.reach for each in doublings if night + 1 - each.night == DEADLINE
                             and code[each.line] in ranges.get(each.test, ()))
    for reach, count in collections.Counter(each.reach for each in doublings).items():
        print(f"{found[reach]} of {count} doublings in {reach} configurations were found in "
              f"{DEADLINE} nights, with the culprit in the range")
    print(f"{len(false)} tests were falsely called slow in {len(nights)} nights")
    print(f"{len(ranges)} tests are in a slowdown at the end; the simulation differs in "
          f"{len(set(ranges) ^ believed)}")
