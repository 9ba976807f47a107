"""The benchmarks' fleet: it can be made again, and holds the causes that it was planned with."""
import sys

from support import ROOT, Daemon, faultline

sys.path.insert(0, str(ROOT / "tests/bench"))

from fleet import Fleet, Size  # noqa: E402
from fleet.plan import HABITS  # noqa: E402

SIZE = Size(configurations=8, tests=40, nights=15, faults=len(HABITS))


def test_a_night_depends_only_on_the_size_and_the_seed(tmp_path):
    def last_night(name, size, nights):
        Fleet(size, tmp_path / f"{name}.git").write(tmp_path / name, nights)
        return {file.relative_to(tmp_path / name): file.read_bytes()
                for file in (tmp_path / name).glob("014/*/*.xml")}

    alone = last_night("alone", SIZE, range(14, 15))
    assert len(alone) == 3 * SIZE.configurations
    assert alone == last_night("after", SIZE, range(12, 15))
    assert alone != last_night("other", Size(**vars(SIZE) | {"seed": 2}), range(14, 15))


def test_each_fault_is_one_cause_with_its_habit(tmp_path):
    fleet = Fleet(SIZE, tmp_path / "repo")
    faultline("ingest", "--db", tmp_path / "fleet.db", "--project", "P", "--repo", fleet.repo,
              *fleet.write(tmp_path / "builds", range(SIZE.nights)))
    daemon = Daemon(tmp_path / "fleet.db")
    try:
        causes = daemon.causes("P")
    finally:
        daemon.stop()

    [launcher] = [cause for cause in causes if cause["folded_reason"] == "launcher"]
    causes.remove(launcher)
    assert len(causes) == len(fleet.faults)
    by_tests = {frozenset(test["name"] for test in cause["tests"]): cause for cause in causes}
    for fault in fleet.faults:
        cause = by_tests[frozenset(test.name for test in fault.tests)]
        assert (cause["state"], cause["flaky"]) == (fault.habit.outcome, fault.habit.rate < 1)
        assert cause["origin"] == ("configuration" if fault.habit.by_option else "commit")
        assert fleet.revisions[fault.onset] in cause["incidents"][0]["ranges"][0]["commits"]
