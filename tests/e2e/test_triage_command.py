"""`faultline triage` does what a cause's page does, against a database or a daemon."""
import getpass
import json
import time

import pytest

from support import Build, faultline
from support.history import bounds
from support.stand_ins import GitHub
from support.tracked import Project


class Desk:
    def __init__(self, where, env=None, settle=lambda: None):
        self.where, self.env, self.settle = where, env, settle
        self.a, self.b, self.c = (self.causes()[test]["id"] for test in "abc")

    def run(self, command, *arguments, **more):
        done = faultline(command, *arguments, *self.where, env=self.env, **more)
        self.settle()
        return done

    def triage(self, *arguments, **more):
        return self.run("triage", *arguments, **more)

    def causes(self):
        rows = json.loads(self.run("causes", "--json").stdout)["items"]
        return {row["test"]: row for row in rows}

    def verdicts(self, *arguments):
        return json.loads(self.triage(*arguments, "--json").stdout)["items"]

    def standing(self, test):
        return self.causes()[test]["triage"]


@pytest.fixture(params=["database", "daemon"])
def desk(request, repo, ingest, serve, db):
    commits = [repo.commit(f"Step {i}", {f"part{i}.cpp": "int i;"}) for i in range(3)]
    ingest([Build("gnu", 0, dict.fromkeys("abc"), revision=commits[0]),
            Build("gnu", 1, {test: bounds(test) for test in "abc"}, revision=commits[2])],
           "--repo", repo.path)
    if request.param == "database":
        made = Desk(["--db", db], {"LC_ALL": "C"})
        made.author = getpass.getuser()
    else:
        daemon = serve()
        made = Desk(["--url", daemon.url], {"FAULTLINE_TOKEN": daemon.admin_token}, daemon.settle)
        made.author = "admin"
    made.commits = commits
    return made


def test_each_verdict_is_given_listed_and_undone(desk):
    desk.triage(desk.a[:5], "--owner", "Io team")
    said = desk.triage(desk.a, "--owner", "Équipe maillage", "--note", "Since the halos", "--known",
                       "--issue", "https://example.org/3", "--label", "#3", "--mute", "2w",
                       "--mute", "--culprit", desk.commits[1][:8],
                       "--rule-out", desk.commits[2]).stdout
    assert said.count("Verdict ") == 7 and f"{desk.author} assigned" in said
    triage = desk.standing("a")
    assert (triage["owner"], triage["issue"]["label"], triage["notes"], triage["known"]) == (
        "Équipe maillage", "#3", 1, True)
    assert triage["mute"]["spreads"] and 13 < (triage["mute"]["until"] - time.time()) / 86400 <= 14
    assert [triage["culprit"]["commit"], *triage["ruled_out"]] == desk.commits[1:]
    assert "Since the halos" in desk.triage(desk.a).stdout
    assert "View bounds error" in desk.triage(desk.a, "--report").stdout

    [known] = [verdict["id"] for verdict in desk.verdicts(desk.a) if verdict["kind"] == "known"]
    assert "not about that cause" in desk.triage(desk.b, "--undo", known, status=1).stderr
    desk.triage(desk.a, "--undo")
    desk.triage("--undo", known)
    desk.triage(desk.a, "--undo", "Owner")
    triage = desk.standing("a")
    assert (triage["muted"], triage["known"], triage["owner"], triage["notes"]) == (
        False, False, None, 1)


@pytest.mark.parametrize("desk", ["database"], indirect=True)
def test_causes_are_merged_split_and_decided_together(desk):
    fingerprint = desk.causes()["a"]["fingerprint"]
    desk.triage(desk.a, desk.b, "--owner", "Mesh team")
    assert [desk.standing(test)["owner"] for test in "abc"] == ["Mesh team", "Mesh team", None]
    desk.triage(desk.a, desk.b, "--merge", desk.c[:6])
    assert [cause["id"] for cause in desk.causes().values()] == [desk.c]
    assert fingerprint in desk.triage(desk.c).stdout
    desk.triage(desk.c, "--split", fingerprint)
    assert len(desk.causes()) == 2
    build = desk.causes()["a"]["incident"]["first_bad"]["id"]
    [void] = desk.verdicts("--void", build, "--note", "Full disk")
    assert void["value"]["reason"] == "Full disk" and desk.causes() == {}
    desk.triage("--undo", void["id"])
    assert len(desk.causes()) == 2


@pytest.mark.parametrize("desk", ["database"], indirect=True)
def test_a_mistake_is_named_and_decides_nothing(desk):
    for status, words, *arguments in [
            (2, "cause's id", "--known"), (1, "no cause", "ffffffff", "--known"),
            (2, "--mute takes", desk.a, "--known", "--mute", "soon"),
            (2, "future", desk.a, "--known", "--mute", "2020-01-01"),
            (1, "https://", desk.a, "--known", "--issue", "ticket 3"),
            (1, "no cause", desk.a, "--known", "--merge", "ffffffff"),
            (1, "tracker", desk.a, "--file"),
            (2, "--undo takes", desk.a, "--undo", "all"), (1, "no such verdict", desk.a, "--undo")]:
        assert words in desk.triage(*arguments, status=status).stderr
    assert desk.verdicts(desk.a) == []


def test_an_issue_is_asked_for_and_the_next_round_files_it(tmp_path, db):
    with GitHub() as forge:
        project = Project(tmp_path, db, forge)
        project.configure(file="manual")
        project.nights([0], {"Halo": bounds()})
        arguments = "triage", "--db", db, project.cause()["id"], "--file"
        assert "will file" in faultline(*arguments).stdout
        project.round()
        [issue] = forge.issues()
        assert issue.url in faultline(*arguments).stdout
