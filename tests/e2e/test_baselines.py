"""A failure is compared with the last pass before it that counts."""
import itertools

import pytest

from support import Build, Result, faultline, not_run
from support.history import thrown

BROKEN = "reading the mesh\n" + thrown("mesh is not closed")


def passing(night, word, name="gnu", **more):
    return Build(name, night, {"Mesh": Result(output=f"reading the mesh\nfound {word}\n")}, **more)


def failing(night, **more):
    return Build("gnu", night, {"Mesh": BROKEN}, **more)


def baseline(daemon, build, project="P"):
    """The stamp of the pass that the build's failure is compared with, and what only that has."""
    [cause] = daemon.causes(project)
    [id] = [row["id"] for row in cause["failure_list"] if row["stamp"] == build.stamp]
    if (found := daemon.get(f"/failures/{id}")["passing_build"]) is None:
        assert daemon.request("GET", f"/api/v1/failures/{id}/log/comparison").status == 404
        return None
    changes = daemon.items(f"/failures/{id}/log/comparison")
    return found["stamp"], [change["text"] for change in changes if change["change"] == "removed"]


def void(daemon, build):
    [id] = [row["id"] for row in daemon.items("/projects/P/builds") if row["stamp"] == build.stamp]
    return daemon.request("POST", f"/api/v1/builds/{id}/verdicts", {"kind": "void"},
                          token=daemon.admin_token).json()["id"]


@pytest.mark.parametrize("lines, causes", [
    (["mass drifted by 0.3", "mass drifted by 0.7", "the header has gone"], 2),
    (["the restart file is missing"] * 10 + ["the norm differs"], 2),
    (["not ok 1 - the sums agree", "not ok 1 - the file is read back"], 2),
    ([f"the {word} {word}s" + " again" * n for n, word in enumerate("abcdefghij")], 1),
], ids=["departures", "hints", "checks", "many"])
def test_lines_that_begin_together_are_one_cause_if_alike_or_many(lines, causes, serve):
    daemon, usual = serve(), "reading the mesh\n"
    tests = {f"Mesh{n}": f"{usual}{line}\n" for n, line in enumerate(lines)}
    others = {f"Other{n}": Result() for n in range(30)}
    daemon.submit("P", Build("gnu", 0, {name: Result(output=usual) for name in tests} | others))
    daemon.submit("P", Build("gnu", 1, tests | others))
    assert len(daemon.causes("P")) == causes


def test_it_is_the_last_pass_before_it_in_every_order(serve):
    daemon, last, bad = serve(), passing(1, "last"), failing(2)
    builds = [passing(0, "older"), last, bad, passing(3, "later")]
    for number, order in enumerate(itertools.permutations(builds)):
        for build in order:
            daemon.submit(f"P{number}", build)
        assert baseline(daemon, bad, f"P{number}") == (last.stamp, ["found last"])


@pytest.mark.parametrize("other", [
    passing(1, "request", attributes={"ChangeId": 7}), passing(1, "elsewhere", "clang"),
    passing(3, "later"), Build("gnu", 1, {"Mesh": not_run("SKIP_RETURN_CODE=77", "skipped\n")}),
], ids=["request", "configuration", "later", "skip"])
def test_what_does_not_count_is_never_the_baseline(other, serve):
    daemon = serve().submit("P", other, bad := failing(2))
    assert baseline(daemon, bad) is None
    daemon.submit("P", last := passing(0, "last"))
    assert baseline(daemon, bad) == (last.stamp, ["found last"])


def test_each_failure_keeps_its_own_as_builds_go_on(db, serve):
    daemon, words = serve(), "abcdefghijkl"
    builds = [failing(night) if night in (3, 4, 8) else passing(night, word)
              for night, word in enumerate(words)]
    request = failing(6.5, attributes={"ChangeId": 7})
    for build in sorted([*builds, request], key=lambda build: build.night):
        daemon.submit("P", build)
    faultline("reclassify", "--db", db)
    for bad, night in ((builds[3], 2), (builds[4], 2), (request, 6), (builds[8], 7)):
        assert baseline(daemon, bad) == (builds[night].stamp, [f"found {words[night]}"])


@pytest.mark.parametrize("nights_later", [0, 5])
def test_a_void_hands_the_role_back_until_it_is_undone(nights_later, serve):
    daemon = serve()
    builds = [older := passing(0, "older"), last := passing(1, "last"), bad := failing(2)]
    for build in builds + [passing(3 + night, "later") for night in range(nights_later)]:
        daemon.submit("P", build)
    verdict = void(daemon, last)
    assert baseline(daemon, bad) == (older.stamp, ["found older"])
    daemon.request("DELETE", f"/api/v1/verdicts/{verdict}", token=daemon.admin_token)
    assert baseline(daemon, bad) == (last.stamp, ["found last"])


def test_a_failure_that_comes_long_after_its_night_has_its_baseline(serve):
    daemon = serve()
    for night, word in enumerate("abcdefg"):
        daemon.submit("P", passing(night, word))
    daemon.submit("P", bad := failing(1.5))
    assert baseline(daemon, bad) == (passing(1, "b").stamp, ["found b"])


@pytest.mark.threads
def test_each_of_many_logs_is_read_against_its_own_pass(serve):
    """Each pass prints the alarming line of the next test, so a mixed-up pass shows."""
    words = ["".join(letters) for letters in itertools.product("klmnpqrs", "aeiou", "xz")]
    usual = {word: f"reading {word}\nerror: no {other} here\n"
             for word, other in zip(words, words[1:] + words[:1])}
    daemon = serve().submit(
        "P", Build("gnu", 0, {word: Result(output=usual[word]) for word in words}),
        Build("gnu", 1, {word: f"error: no {word} here\n{usual[word]}" for word in words}
              | {f"Other{n}": Result() for n in range(200)}))
    build = daemon.items("/projects/P/builds")[0]["id"]
    shown = {row["test"]: daemon.get(f"/failures/{row['id']}")["findings"][0]["evidence"]["text"]
             for row in daemon.items(f"/builds/{build}/failures")}
    assert shown == {word: f"error: no {word} here" for word in words}


def test_what_fails_now_follows_each_configurations_last_build(serve):
    daemon = serve().submit("P", passing(0, "ok"), failing(1), Build("clang", 1, {"Mesh": BROKEN}))

    def failing_now():
        [cause] = daemon.causes("P")
        return cause["failing"]

    assert failing_now() == 2
    daemon.submit("P", wider := Build("gnu", 2, {"Mesh": BROKEN, "Grid": BROKEN}))
    assert failing_now() == 3
    void(daemon, wider)
    assert failing_now() == 2
    daemon.submit("P", passing(3, "ok"))
    assert failing_now() == 1
