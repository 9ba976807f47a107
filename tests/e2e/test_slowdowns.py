"""Tests that get slower, or head for a timeout, while they still pass."""
import random

import pytest

from support import Build, Result, fail, faultline
from support.contract import Contract
from support.history import cache, changes, commits, line_of, modules
from support.snapshot import anonymous, assert_same

pytest_plugins = "browser"

USUAL = {f"t{number}": 10 + 3 * number for number in range(12)}


def nights(code, factor, count=14, names=("gcc", "clang"), notes=lambda name, night: None):
    """Each test takes factor(name, night, test) times as long as usual, or has that Result."""
    dice = random.Random(1)

    def result(name, night, test, node):
        given = factor(name, night, test)
        return given if isinstance(given, Result) else Result(
            seconds=round(USUAL[test] * given * node * dice.uniform(0.97, 1.03), 3))

    return [Build(name, night + place / 100,
                  {test: result(name, night, test, node) for test in USUAL},
                  code and code[night], notes(name, night))
            for night in range(count) for place, name in enumerate(names)
            for node in [dice.uniform(0.95, 1.05)]]


def slowdowns(daemon):
    rows = daemon.settle().items("/projects/P/causes", kind="slowdown", state="all")
    return sorted((daemon.cause(row["id"]) for row in rows), key=lambda cause: cause["title"])


def events(daemon):
    return [event["kind"] for event in daemon.items("/projects/P/events", kind="all")
            if not event["quiet"]]


@pytest.fixture
def site(repo, serve):
    return line_of(repo, 20), serve("--project", "P", "--repo", repo.path)


def test_tests_that_step_together_are_one_cause_until_the_time_is_back(site):
    code, daemon = site
    builds = nights(code, lambda name, night, test: 3 if test in ("t2", "t4") and 9 <= night < 13
                    else 1, count=16)
    daemon.submit("P", *builds[:22])
    assert slowdowns(daemon) == []
    for build in builds[22:26]:
        daemon.submit("P", build)
    [cause] = slowdowns(daemon)
    assert (cause["title"], cause["state"], cause["new"]) == (
        "2 tests take 3.0 times as long", "active", True)
    assert commits(cause["incidents"][0]["ranges"]) == {code[9]}
    assert cause["slowdown"]["seconds_per_night"] == pytest.approx(2 * 2 * (16 + 22), rel=0.1)
    assert daemon.items("/projects/P/causes", state="all") == []

    for build in builds[26:]:
        assert slowdowns(daemon)[0]["state"] == "active"
        daemon.submit("P", build)
    [fixed] = slowdowns(daemon)
    assert (fixed["id"], fixed["state"]) == (cause["id"], "fixed")
    assert commits(fixed["incidents"][0]["fix_ranges"]) == {code[13]}
    assert fixed["slowdown"]["seconds_per_night"] == 0
    assert sorted(events(daemon)) == ["slowdown.fixed", "slowdown.new"]

    times = Contract(daemon).call("GET", "/api/v1/projects/P/times", test="t2").json()
    [gcc] = [row for row in times["items"] if row["name"] == "gcc"]
    [step] = gcc["steps"]
    assert (step["cause"], step["first_build"], step["back_build"]) == (
        cause["id"], gcc["runs"][9]["build_id"], gcc["runs"][13]["build_id"])


def blamed(daemon):
    return {tuple(sorted(test["name"] for test in cause["tests"])):
            commits(cause["incidents"][0]["ranges"]) for cause in slowdowns(daemon)}


def test_two_commits_of_one_night_are_told_apart_by_a_configuration_that_lags(repo, serve):
    code = line_of(repo, 22)
    builds = [build for name, ahead in (("gcc", 1), ("clang", 0)) for build in nights(
        code[ahead::2], lambda name, night, test: (
            3 if 2 * night + ahead >= {"t1": 16, "t2": 17, "t3": 17}.get(test, 99) else 1),
        11, [name])]
    daemon = serve("--project", "P", "--repo", repo.path).submit("P", *builds)
    assert blamed(daemon) == {("t1",): {code[16]}, ("t2", "t3"): {code[17]}}


def test_where_slowdowns_are_common_a_test_keeps_the_commit_that_fits_it_best(site):
    code, daemon = site
    onsets = {"t0": 7, "t1": 9, "t2": 12, "t3": 12, "t4": 12}
    in_doubt = {("t3", 11): 1.6, ("t4", 11): 1.9}
    daemon.submit("P", *nights(code, lambda name, night, test: (
        3 if night >= onsets.get(test, 99) else in_doubt.get((test, night), 1)), 17, ["gcc"]))
    assert blamed(daemon) == {("t0",): {code[7]}, ("t1",): {code[9]}, ("t2", "t3"): {code[12]},
                              ("t4",): {code[11], code[12]}}


def test_a_whole_configuration_that_gets_slower_names_the_setting(site):
    code, daemon = site
    daemon.submit("P", *nights(
        code, lambda name, night, test: 2 if name == "gcc" and night >= 10 else 1,
        notes=lambda name, night: modules("blas/2" if name == "gcc" and night >= 10 else "blas/1")))
    [cause] = slowdowns(daemon)
    assert cause["title"].startswith("All of gcc takes ")
    assert cause["slowdown"]["factor"] == pytest.approx(2, rel=0.1)
    assert (cause["origin"], changes(cause["incident"])) == ("environment", [("blas", "1", "2")])
    assert cause["commands"]["rerun"] == "ctest"
    assert [len(row["steps"]) for row in daemon.items("/projects/P/times")] == [1, 0]


def test_a_limit_is_known_from_a_timeout_and_from_the_settings(site):
    code, daemon = site

    def factor(name, night, test):
        if (name, night, test) == ("gcc", 1, "t0"):
            return fail("", "Timeout", seconds=15)
        return 1 + night / 30 if test in ("t0", "t11") else 1

    daemon.submit("P", *nights(code, factor, notes=lambda name, night: (
        cache(DART_TESTING_TIMEOUT=70) if name == "clang" else None)))
    found = slowdowns(daemon)
    assert [(cause["test"], cause["configuration_count"], cause["slowdown"]["limit_seconds"])
            for cause in found] == [("t0", 1, 15), ("t11", 1, 70)]
    Contract(daemon).call("GET", "/api/v1/projects/P/causes", kind="slowdown")
    Contract(daemon).call("GET", "/api/v1/projects/P/times", test="t0")
    assert all("is heading for a timeout" in cause["title"] for cause in found)
    assert [row["limit"] for row in daemon.items("/projects/P/times", test="t0")] == [
        {"seconds": 15, "source": "timeout"}, {"seconds": 70, "source": "setting"}]


def test_a_limit_that_ctest_prints_outlasts_pruning(db, serve, tmp_path):
    for night in range(4):
        (tmp_path / f"{night}.log").write_text(
            f"   Site: ci\n   Build name: gcc\nCreate new tag: 2020030{night + 1}-0100 - Nightly\n"
            "Test project /build\ntest 1\n    Start 1: solve\n\n1: Test command: /build/solve\n"
            "1: Test timeout computed to be: 60\n"
            "1/1 Test #1: solve ............................   Passed   55.00 sec\n\n"
            "100% tests passed, 0 tests failed out of 1\n")
    faultline("ingest", "--db", db, "--project", "P", *tmp_path.glob("*.log"))
    faultline("prune", "--db", db, "--before", "1d")
    faultline("reclassify", "--db", db)
    [cause] = slowdowns(serve())
    assert cause["title"] == "solve is heading for a timeout, at 92% of its limit of 60 s"
    assert cause["origin"] == "unknown"


def test_times_that_are_missing_or_absurd_make_no_slowdown(db, serve, ingest):
    odd = {"t0": 0, "t1": -5, "t2": "NaN", "t3": 1772326800, "t4": "", "t5": 25_000}
    ingest(nights(None, lambda name, night, test: (
        Result(seconds=odd[test]) if test in odd and (night >= 8) == (name == "gcc") else 1)))
    assert slowdowns(serve()) == []


def test_conclusions_are_the_same_in_any_order(repo, serve, tmp_path):
    code = line_of(repo, 22)

    def factor(name, night, test):
        if (test, night) == ("t2", 12):
            return fail("boom")
        if (name, test, night) == ("clang", "t1", 7):
            return 3
        return {"t1": 3 if night >= 8 else 1, "t2": 3 if 8 <= night < 15 else 1,
                "t3": 9 if night >= 17 else 3 if night >= 10 else 1,
                "t5": 2 if name == "intel" and night % 3 == 2 else 1,
                "t11": 1 + night / 40}.get(test, 1)

    def concluded(daemon):
        return anonymous([slowdowns(daemon), daemon.items("/projects/P/times", test="t3")])

    builds = nights(code, factor, 22, ("gcc", "clang", "intel"),
                    lambda name, night: cache(DART_TESTING_TIMEOUT=70) if name == "gcc" else None)
    in_order, shuffled = (serve("--project", "P", "--repo", repo.path, db=tmp_path / name)
                          for name in ("a.db", "b.db"))
    expected = concluded(in_order.submit("P", *builds))
    assert sorted((cause["test_count"], commits(cause["incidents"][0]["ranges"]))
                  for cause in expected[0] if cause["slowdown"]["type"] == "tests") == sorted(
        [(2, {code[8]}), (1, {code[10]}), (1, {code[17]})], key=lambda pair: pair[0])
    random.Random(2).shuffle(builds)
    for first in range(0, len(builds), 3):
        shuffled.submit("P", *builds[first:first + 3])
    assert_same(concluded(shuffled), expected)
    faultline("reclassify", "--db", shuffled.db)
    assert_same(concluded(shuffled), expected)


def test_a_worker_finds_the_commit_by_timing_it_on_a_machine_of_its_own(repo, serve, tmp_path):
    code = [repo.commit(f"Step {n}", {"n": str(n)}) for n in range(6)]
    daemon = serve("--project", "P", "--repo", repo.path)
    daemon.submit("P", *nights([code[0]] * 10 + [code[-1]] * 4, lambda name, night, test: (
        2 if test == "t1" and night >= 10 else 1), names=["gcc"]))
    token = faultline("token", "add", "--db", daemon.db, "w", "--scope", "work").stdout.split()[-1]
    runs = tmp_path / "runs"

    def work(seconds):
        """Every fifth run is a spike."""
        script = (f"echo >> {runs}; s=$(({seconds} * ($(wc -l < {runs}) % 5 ? 1 : 4))); "
                  "echo \"1/1 Test #1: $FAULTLINE_TESTS ......   Passed   $s.00 sec\"")
        faultline("worker", "--url", daemon.url, "--repo", repo.path, "--until-idle", "--folder",
                  tmp_path / "work", "--", "sh", "-c", script, env={"FAULTLINE_TOKEN": token})
        [cause] = slowdowns(daemon)
        return cause["investigation"]["outcome"], (cause["triage"]["culprit"] or {}).get("commit")

    assert work("50") == ("not-reproduced", None)
    assert work("($(cat n) < 3 ? 50 : 100)") == ("culprit", code[3])
    assert "slowdown.culprit" in events(daemon)


@pytest.mark.browser
def test_the_pages_plot_the_step_and_the_limit(serve, page):
    daemon = serve().submit("P", *nights(None, lambda name, night, test: (
        fail("", "Timeout", seconds=60) if (test, night) == ("t1", 0)
        else 3 if test in ("t0", "t1") and night >= 10 else 1)))
    [cause] = slowdowns(daemon)
    page.open(f"{daemon.url}/causes/{cause['id']}")
    page.find(".summary", "a night")
    assert [len(page.texts(f".plot {mark}")) for mark in (".step", "circle")] == [2, 28]
    page.find(".plot", "limit perhaps 60 s")
    page.visit(f"/causes/{cause['id']}?test=t1")
    page.find(".plot", "limit 60 s")
    page.visit("/projects/P/test?name=t1")
    page.find(".plot", "its former 13 s")
    assert [len(page.texts(f".plot {mark}")) for mark in (".step", ".limit", ".failed")] == [2] * 3
    assert page.accessibility_violations() == []
