"""Verdicts, through the API."""
import time

import pytest

from support import faultline, wait_until
from support.desk import Desk
from support.history import bounds


@pytest.fixture
def desk(serve, repo):
    commits = [repo.commit(f"Change {name}", {f"{name}.c": name}) for name in ("a", "x", "y")]
    desk = Desk(serve("--project", "P", "--repo", repo.path))
    desk.night(0, commits[0])
    desk.night(1, commits[2], a=bounds("x"))
    desk.commits, (desk.id,) = commits, desk.ids
    return desk


def test_verdicts_add_up_are_signed_and_can_be_undone(desk):
    desk.decide(kind="owner", owner="Mesh team")
    second = desk.decide(kind="owner", owner=" Solvers team ")
    desk.decide(kind="issue", url="https://example.org/issues/3", label="#3")
    desk.decide(kind="note", text="<b>seen</b>")
    triage = desk.cause["triage"]
    assert (triage["owner"], triage["issue"]["label"], triage["notes"]) == ("Solvers team", "#3", 1)
    assert len(desk.daemon.items("/projects/P/causes", owner="Solvers team")) == 1
    assert desk.daemon.items("/projects/P/causes", owner="-") == []
    desk.undo(second)
    assert desk.daemon.get("/projects/P/overview")["owners"] == ["Mesh team"]
    assert [(v["kind"], v["author"], v["undone_by"]) for v in desk.cause["verdicts"]][2:] == [
        ("owner", "admin", "admin"), ("owner", "admin", None)]


def test_a_known_cause_stays_folded_until_it_comes_back_after_a_fix(desk, repo):
    desk.decide(kind="known")
    desk.night(2, desk.commits[2], a=bounds("x"))
    faultline("reclassify", "--db", desk.daemon.db)
    assert desk.cause["folded_reason"] == "known"
    fix = repo.commit("Fix", {"x.c": "fixed"})
    for night in (3, 4, 5):
        desk.night(night, fix)
    desk.night(6, repo.commit("Break", {"x.c": "x"}), a=bounds("x"))
    assert (desk.cause["regression"], desk.cause["folded"]) == (True, False)


def test_a_mute_ends_when_the_cause_spreads_or_on_its_date(desk):
    desk.decide(kind="mute", spreads=True)
    desk.night(2, a=bounds("x"))
    assert desk.cause["folded_reason"] == "muted"
    desk.night(3, a=bounds("x"), b=bounds("x"))
    assert not desk.cause["folded"]
    desk.decide(kind="mute", until=int(time.time()) + 3600)
    assert desk.cause["triage"]["mute"]["spreads"] is False
    desk.decide(kind="mute", until=int(time.time()) + 2)
    wait_until(lambda: not desk.cause["folded"], "the mute to end")
    assert [verdict["ended"] and verdict["ended"]["text"] for verdict in desk.verdicts] == [
        "its date came", None, "it spread to the test b"]


def test_a_mute_of_a_cause_that_came_back_ends_when_this_incident_spreads(serve, repo):
    desk = Desk(serve("--project", "P", "--repo", repo.path))
    commits = [repo.commit(f"Change {n}", {"x.c": str(n)}) for n in range(10)]
    for night in range(8):
        desk.night(night, commits[night], "gcc clang", a=bounds("x") if 0 < night < 4 else None)
    desk.night(8, commits[8], "gcc", a=bounds("x"))
    desk.id, = desk.ids
    desk.decide(kind="mute", spreads=True)
    desk.night(8.5, commits[2], "intel", a=bounds("x"))
    desk.night(9, commits[9], "gcc", a=bounds("x"))
    assert desk.cause["triage"]["muted"] and desk.cause["triage"]["mute_ended"] is None
    desk.night(8, commits[8], "clang", a=bounds("x"))
    faultline("reclassify", "--db", desk.daemon.db)
    assert not desk.cause["folded"]
    assert desk.cause["triage"]["mute_ended"] == {
        "time": desk.cause["onset"], "reason": "spread", "text": "it spread to clang on cluster"}


def test_a_mute_ends_with_the_fix_and_hides_no_regression(desk, repo):
    desk.night(2, desk.commits[2], a=bounds("x"))
    desk.decide(kind="mute", until=int(time.time()) + 3600)
    fix = repo.commit("Fix", {"x.c": "fixed"})
    for night in (3, 4, 5):
        desk.night(night, fix)
    ended = desk.cause["triage"]["mute_ended"]
    assert (ended["reason"], ended["time"]) == ("fixed", desk.cause["incident"]["ended"])
    again = desk.decide(kind="mute", spreads=True)
    assert desk.cause["triage"]["muted"]
    desk.night(6, repo.commit("Break", {"x.c": "x"}), a=bounds("x"))
    assert (desk.cause["folded"], desk.cause["triage"]["mute_ended"]["reason"]) == (
        False, "returned")
    desk.undo(again)
    assert (desk.cause["folded"], desk.cause["triage"]["mute_ended"]) == (False, ended)


def test_a_decision_that_is_in_force_is_not_recorded_again(desk):
    bodies = [{"kind": "known"}, {"kind": "owner", "owner": "mesh"}, {"kind": "note", "text": "Hm"},
              {"kind": "issue", "url": "https://example.org/3"}, {"kind": "mute", "spreads": True},
              {"kind": "culprit", "commit": desk.commits[1][:8]}]
    for body in bodies:
        assert desk.decide(**body) == desk.decide(**body)
    desk.decide(kind="owner", owner="solvers")
    desk.decide(kind="owner", owner="mesh")
    assert (len(desk.verdicts), desk.cause["triage"]["owner"]) == (len(bodies) + 2, "mesh")
    assert {verdict["title"] for verdict in desk.verdicts} == {desk.cause["title"]}
    desk.night(2, a=bounds("x"), b=bounds("x"))
    desk.decide(kind="mute", spreads=True)
    assert desk.cause["triage"]["muted"]


def test_several_causes_are_decided_at_once_and_undone_at_once(desk):
    desk.night(2, a=bounds("x"), b=bounds("y"), c=bounds("z"))
    ids = desk.ids

    def decide(causes, status=201, **verdict):
        return desk.post("/projects/P/verdicts", {"causes": causes, "verdict": verdict}, status)

    def known():
        return {row["id"] for row in desk.daemon.items("/projects/P/causes", folded="true")}

    for causes, verdict, name in [(ids + ["nothing"], {"kind": "known"}, "causes"),
                                  ([], {"kind": "known"}, "causes"),
                                  ([3], {"kind": "known"}, "causes"),
                                  (ids, {"kind": "void"}, "kind"),
                                  (ids, {"kind": "mute"}, "until")]:
        assert f'"{name}"' in decide(causes, 400, **verdict)["detail"]
    assert desk.verdicts == []

    desk.decide(kind="known")
    made = decide(ids + ids, kind="known")
    assert [(v["batch"], v["batch_size"]) for v in made["items"]] == [(made["batch"], 2)] * 2
    assert known() == set(ids) and decide(ids, kind="known") == {"batch": None, "items": []}
    desk.undo(made["items"][1], "?batch=true")
    assert known() == {desk.id}

    made = decide(ids, kind="merge", into=desk.id)
    assert desk.ids == [desk.id]
    desk.undo(made["items"][0])
    assert len(desk.ids) == 2


def test_a_culprit_is_confirmed_or_ruled_out(desk):
    _, x, y = desk.commits
    desk.decide(kind="culprit", commit=y[:8], confirmed=False)
    desk.decide(kind="culprit", commit=x[:8])
    assert desk.cause["triage"]["culprit"]["subject"] == "Change x"
    for incident in (desk.cause["incident"], desk.cause["incidents"][0]):
        assert [suspect["commit"] for suspect in incident["suspects"]] == [x]
    assert [c["verdict"] for c in desk.daemon.items(f"/causes/{desk.id}/commits")] == [
        "ruled-out", "confirmed"]


def test_a_merged_causes_id_leads_to_the_other_until_the_merge_is_undone(desk):
    desk.night(2, a=bounds("x"), b=bounds("y"))
    other, = set(desk.ids) - {desk.id}
    merge = desk.decide(kind="merge", into=other)
    assert desk.ids == [desk.cause["id"]] == [desk.daemon.get(f"/causes/{other}")["id"]]
    assert desk.cause["fingerprint_count"] == 2
    desk.undo(merge)
    assert set(desk.ids) == {desk.id, other}


def test_a_voided_build_counts_for_nothing(desk):
    build = desk.daemon.items("/projects/P/builds")[0]["id"]
    void = desk.post(f"/builds/{build}/verdicts", {"kind": "void", "reason": "the disk was full"})
    assert desk.post(f"/builds/{build}/verdicts", {"kind": "void"}) == void
    assert desk.ids == [] and desk.daemon.get(f"/builds/{build}")["voided"]
    desk.undo(void)
    assert desk.ids == [desk.id]


def test_a_pattern_is_tried_kept_and_dropped(desk):
    desk.night(2, a="the solver gave way at level 3\n", b="the solver gave way in the mesh\n")
    before = set(desk.ids)
    trial = desk.post("/projects/P/rules/trial", {"pattern": "solver gave way"}, 200)
    assert (trial["searched"], trial["matched"], trial["complete"]) == (3, 2, True)
    assert len(trial["causes"]) >= 1 and set(desk.ids) == before
    rule = {"id": "gave-way", "title": "The solver gave way", "pattern": "solver gave way"}
    kept = desk.post("/projects/P/rules", rule)
    assert [row["test_count"] for row in desk.daemon.items("/projects/P/causes", q="gave-way")] == [
        2]
    assert trial["moved"] == 2 and [group["logs"] for group in trial["groups"]] == [2]
    assert "built-in" in desk.post("/projects/P/rules", rule | {"id": "assertion"}, 400)["detail"]
    assert "already" in desk.post("/projects/P/rules", rule, 400)["detail"]
    desk.undo(kept)
    assert set(desk.ids) == before
    desk.post("/projects/P/rules/trial", {"pattern": "(unclosed"}, 400)
    limited = faultline("token", "add", "t", "--db", desk.daemon.db, "--scope", "triage",
                        "--project", "P").stdout.strip()
    assert desk.daemon.request("POST", "/api/v1/projects/P/rules", rule,
                               token=limited).status == 403


def test_a_bad_verdict_names_its_fault_and_is_not_recorded(desk):
    for body, name in [({"kind": "blame"}, "kind"), ({"kind": "owner"}, "owner"),
                       ({"kind": "owner", "owner": 3}, "owner"), ({"kind": "known", "why": ""},
                                                                  "why"),
                       ({"kind": "note", "text": ""}, "text"), ({"kind": "mute"}, "until"),
                       ({"kind": "issue", "url": "javascript:alert(1)"}, "url"),
                       ({"kind": "mute", "until": 5}, "until"),
                       ({"kind": "culprit", "commit": "0000000"}, "commit"),
                       ({"kind": "merge", "into": desk.id}, "into"),
                       ({"kind": "merge", "into": "nothing"}, "into")]:
        assert f'"{name}"' in desk.decide(400, **body)["detail"]
    assert "line 1" in desk.post(f"/causes/{desk.id}/verdicts", b"{kind}", 400)["detail"]
    assert desk.daemon.items("/projects/P/verdicts") == []
