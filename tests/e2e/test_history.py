"""What moves a cause's range and state, and what must not."""
import subprocess
from collections import Counter

import pytest

from support import Build, Repo, fail, not_run
from support.history import commits, failed_tests, line_of, showing, thrown

BROKEN = thrown("mesh is not closed")
LAUNCHER = "srun: error: Unable to allocate resources: Socket timed out on send/recv operation\n"
OTHERS = {f"Unit{i}": None for i in range(30)}


def nights(runs, revisions, name="gnu", **more):
    """A build for each letter: P passes, F fails, D is disabled, A lacks the test, - is missed."""
    results = {"P": {"Mesh": None}, "F": {"Mesh": BROKEN}, "D": {"Mesh": not_run("Disabled")},
               "A": {}}
    return [Build(name, night, OTHERS | results[run], revision, **more)
            for night, (run, revision) in enumerate(zip(runs, revisions)) if run != "-"]


def test_a_revert_fixes_and_a_second_try_is_a_regression(repo, ingest, serve):
    line = line_of(repo, 6)
    ingest(nights("PFFPPF", line), "--repo", repo.path)

    [cause] = serve().causes("P")
    again, first = cause["incidents"]
    assert (cause["state"], cause["flaky"], cause["regression"]) == ("active", False, True)
    assert (commits(again["ranges"]), commits(first["ranges"])) == ({line[5]}, {line[1]})
    assert (first["state"], commits(first["fix_ranges"])) == ("fixed", {line[3]})


def test_a_late_build_narrows_the_range(repo, ingest, serve):
    start = repo.commit("Start")
    repo.git("checkout", "-qb", "topic")
    topic = repo.commit("Close meshes lazily")
    repo.git("checkout", "-q", "main")
    innocent = repo.commit("Reword the manual")
    merge = repo.merge("topic", "Merge pull request #7 from topic")
    daemon = serve("--project", "P", "--repo", repo.path)

    [cause] = daemon.submit("P", *nights("P-F", [start, None, merge])).causes("P")
    assert commits(cause["incidents"][0]["ranges"]) == {innocent, topic, merge}
    [cause] = daemon.submit("P", *nights("-P", [None, innocent])).causes("P")
    [narrowed] = cause["incidents"][0]["ranges"]
    assert (narrowed["commits"], narrowed["merges"]) == ([merge, topic], {topic: merge})


def test_a_force_push_keeps_the_commits_that_it_dropped(repo, ingest, serve):
    start, dropped = repo.commit("Start"), repo.commit("Close meshes lazily")
    ingest(nights("PF", [start, dropped]), "--repo", repo.path)
    repo.git("reset", "-q", "--hard", start)
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    rewritten = repo.commit("Close meshes lazily, with care")
    ingest(nights("--P", [None, None, rewritten]), "--repo", repo.path)

    [cause] = serve().causes("P")
    [incident] = cause["incidents"]
    assert cause["state"] == "fixed"
    assert commits(incident["ranges"]) == {dropped}
    assert commits(incident["fix_ranges"]) == {rewritten}


@pytest.mark.parametrize("runs", ["PFDD", "PFAA"])
def test_a_test_turned_off_or_removed_is_no_fix(runs, repo, ingest, serve):
    ingest(nights(runs, line_of(repo, 4)), "--repo", repo.path)

    [cause] = serve().causes("P")
    [incident] = cause["incidents"]
    assert (cause["state"], incident["fix_ranges"], incident["disabled_tests"]) == (
        "disabled", [], ["Mesh"])


@pytest.mark.parametrize("mark", [{"attributes": {"ChangeId": 12}}, {"group": "Pull Request"},
                                  {"name": "PR-12-test-gnu-880"}])
def test_pull_requests_move_neither_range_nor_state(mark, repo, ingest, serve):
    line = line_of(repo, 5)

    def request(night, tests, revision):
        return Build(**{"name": "gnu"} | mark, night=night, tests=OTHERS | tests, revision=revision)

    ingest([*nights("PF", [line[0], line[3]]), request(0.5, {"Mesh": None}, line[2]),
            request(1.5, {"Mesh": None, "Unit1": thrown("bad flag")}, line[4])],
           "--repo", repo.path)

    causes = serve().causes("P")
    branch = showing(causes, "Mesh")
    assert (branch["state"], commits(branch["incidents"][0]["ranges"])) == (
        "active", set(line[1:4]))
    assert showing(causes, "Unit1")["state"] == "pull-request"


def test_one_bad_night_of_a_launcher_has_no_scope_but_two_have(serve):
    def night(number):
        return [Build("cuda", number, {"Mesh": LAUNCHER}),
                Build("gnu", number + .1, {"Mesh": None})]

    daemon = serve()
    assert daemon.submit("P", *night(0)).causes("P")[0]["scope"] == []
    assert daemon.submit("P", *night(1)).causes("P")[0]["scope"] == ["only cuda; 0 of 1 other"]


def test_an_outage_moves_nothing(repo, ingest, serve):
    line = line_of(repo, 4)
    lost = {name: LAUNCHER if i % 2 else fail("", "Timeout") for i, name in enumerate(OTHERS)}
    ingest([*nights("P-FF", line), Build("gnu", 1, lost | {"Mesh": fail("", "Timeout")}, line[1])],
           "--repo", repo.path)

    daemon = serve()
    causes = daemon.causes("P")
    outage = showing(causes, "Unit0")
    [mesh] = [cause for cause in causes if cause is not outage]
    assert failed_tests(outage) == {"Mesh", *OTHERS}
    assert (outage["origin"], outage["incidents"][0]["ranges"]) == ("environment", [])
    assert (mesh["flaky"], commits(mesh["incidents"][0]["ranges"])) == (False, set(line[1:3]))
    assert [b["untested"] for b in daemon.items("/projects/P/builds") if b["outage"]] == [31]


def test_run_numbers_leave_one_configuration_and_compilers_two(repo, ingest, serve):
    line = line_of(repo, 3)
    ingest([Build(f"gcc-{version}-debug-build-{1308 + night}", night,
                  {"Mesh": BROKEN if version == 13 and night == 2 else None} | OTHERS, revision)
            for night, revision in enumerate(line) for version in (12, 13)], "--repo", repo.path)

    daemon = serve()
    [cause] = daemon.causes("P")
    assert len(daemon.items("/projects/P/configurations")) == 2
    assert commits(cause["incidents"][0]["ranges"]) == {line[2]}
    assert cause["scope"] == ["only gcc-13; 0 of 1 other"]


def test_a_submodule_bump_is_opened(tmp_path, repo, ingest, serve):
    library = Repo(tmp_path / "mesher")
    library.commit("Start")
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.path, "mesher")
    good = repo.commit("Add the mesher")
    inside = line_of(library, 3)
    repo.git("-C", "mesher", "-c", "protocol.file.allow=always", "pull", "-q")
    bump = repo.commit("Update the mesher")
    ingest(nights("PF", [good, bump]), "--repo", repo.path)

    [cause] = serve().causes("P")
    assert commits(cause["incidents"][0]["ranges"]) == {bump, *inside}


@pytest.mark.parametrize("revisions", [[None] * 4, [letter * 40 for letter in "abcd"]])
def test_without_a_repository_the_builds_are_named(revisions, ingest, serve):
    builds = nights("PPFF", revisions)
    ingest(builds)

    [cause] = serve().causes("P")
    [incident] = cause["incidents"]
    assert (incident["last_good"]["stamp"], incident["first_bad"]["stamp"]) == (
        builds[1].stamp, builds[2].stamp)
    assert [(r["good"], r["bad"]) for r in incident["ranges"]] == (
        [tuple(revisions[1:3])] if revisions[0] else [])


def test_builds_that_stop_and_tests_that_vanish_are_reported(ingest, serve):
    steady = [Build("clang", night, OTHERS | ({"Io": None} if night < 39 else {}))
              for night in range(40)]
    ingest(nights("PPFF", [None] * 4) + steady)

    daemon = serve()
    overview = daemon.settle().get("/projects/P/overview")
    assert [cause["state"] for cause in daemon.causes("P")] == ["stale"]
    assert [(item["name"], item["tests"]) for item in overview["vanished_tests"]] == [
        ("clang", ["Io"])]


def test_an_overdue_build_is_reported(ingest, serve):
    ingest(nights("PPPPP", [None] * 5) + nights("PPPPPPPP", [None] * 8, name="clang"))

    overview = serve().settle().get("/projects/P/overview")
    assert [build["name"] for build in overview["missing_builds"]] == ["gnu"]


def test_a_revision_is_tried_again_once_it_is_there(tmp_path, repo, ingest, serve):
    good = repo.commit("Start")
    clone = tmp_path / "clone"
    repo.git("clone", "-q", repo.path, clone)
    bad = repo.commit("Close meshes lazily")
    ingest(nights("PF", [good, bad]), "--repo", clone)
    [cause] = serve().causes("P")
    assert bad in cause["incidents"][0]["ranges"][0]["problem"]

    repo.git("-C", clone, "pull", "-q")
    ingest(nights("P", [good], name="clang"), "--repo", clone)
    [cause] = serve().causes("P")
    assert commits(cause["incidents"][0]["ranges"]) == {bad}


@pytest.mark.parametrize("revision", ["--output=stray", "trunk@{2}", "r4711"])
def test_a_revision_that_is_no_hash_widens_the_range(revision, repo, ingest, serve):
    line = line_of(repo, 3)
    ingest(nights("PFF", [line[0], revision, line[2]]), "--repo", repo.path)

    [cause] = serve().causes("P")
    [partial] = cause["incidents"][0]["ranges"]
    assert set(partial["commits"]) == set(line[1:])
    assert revision in partial["problem"]
    assert repo.git("status", "--porcelain") == ""


def test_a_shallow_clone_gives_the_commits_that_it_has(tmp_path, repo, ingest, serve):
    line = line_of(repo, 5)
    repo.git("clone", "-q", "--depth=2", repo.path.as_uri(), tmp_path / "shallow")
    ingest(nights("PF", [line[0], line[4]]), "--repo", tmp_path / "shallow")

    [cause] = serve().causes("P")
    [partial] = cause["incidents"][0]["ranges"]
    assert partial["commits"] == [line[4], line[3]] and "shallow" in partial["problem"]


def test_a_huge_range_and_an_ambiguous_hash_give_their_reasons(repo, ingest, serve):
    stream = "commit refs/heads/main\ncommitter CI <ci@example.org> 1772000000 +0000\ndata 0\n\n"
    subprocess.run(["git", "-C", repo.path, "fast-import", "--quiet"], input=stream * 5202,
                   text=True, check=True)
    line = repo.git("rev-list", "--reverse", "main").split()
    [(ambiguous, _)] = Counter(commit[:4] for commit in line).most_common(1)
    builds = nights("PF", [line[0], line[-1]])
    builds += [Build("clang", night, OTHERS | {"Io": result}, revision) for night, result, revision
               in [(0, None, line[0]), (1, thrown("header is cut short"), ambiguous)]]
    ingest(builds, "--repo", repo.path)

    causes = serve().causes("P")
    [huge], [unclear] = (showing(causes, test)["incidents"][0]["ranges"] for test in ("Mesh", "Io"))
    assert (huge["commit_count"], len(huge["commits"])) == (5201, 5000)
    assert "5201 commits" in huge["problem"]
    assert unclear["commits"] == [] and "more than one commit" in unclear["problem"]
