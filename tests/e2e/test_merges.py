"""Causes that a person merges, and fingerprints that one splits off."""
import pytest

from support import fail, faultline
from support.desk import Desk
from support.history import bounds
from support.worker import CAUSE, OTHER, Broken, fails_from

HALO, ROWS = bounds("halo"), bounds("rows")


@pytest.fixture
def desk(serve, repo):
    desk = Desk(serve("--project", "P", "--repo", repo.path))
    desk.commits = [repo.commit(f"Change the {name}", {f"{name}.c": f'View("{name}");'})
                    for name in ("start", "mesh", "halo", "grid", "rows", "one", "two", "six")]
    return desk


def play(desk, nights, **spans):
    """Test a shows HALO, and b ROWS, on the nights of its span."""
    for night in nights:
        desk.night(night, desk.commits[night], a=HALO if night in spans["a"] else None,
                   b=ROWS if night in spans["b"] else None)


def beginning(cause):
    incident = cause["incidents"][0]
    return [cause["title"], cause["onset"], cause["regression"]] + [
        incident[key] for key in ("first_bad", "last_good", "ranges", "suspects", "origin")]


@pytest.mark.parametrize("kept, merged", [("halo", "rows"), ("rows", "halo")])
def test_the_target_keeps_its_beginning_and_its_triage(desk, kept, merged):
    play(desk, (0, 2, 4, 5), a=range(2, 8), b=range(4, 8))
    target, other = desk.find(kept), desk.find(merged)
    desk.id = target["id"]
    desk.decide(kind="owner", owner="mesh")
    desk.decide(kind="mute", spreads=True)
    for body in [{"kind": "owner", "owner": "solvers"}, {"kind": "known"},
                 {"kind": "issue", "url": "https://example.org/2"},
                 {"kind": "culprit", "commit": desk.commits[3]}]:
        desk.decide(about=other["id"], **body)
    merge = desk.decide(about=other["id"], kind="merge", into=desk.id)
    play(desk, [6], a=[6], b=[6])
    for _ in ("as it came", "rebuilt"):
        cause = desk.cause
        assert beginning(cause) == beginning(target) and len(cause["incidents"]) == 1
        assert (cause["failures"], cause["incident"]["test_count"]) == (7, 2)
        assert [cause["triage"][key] for key in ("owner", "known", "muted", "culprit")] == [
            "mesh", False, True, None]
        assert cause["triage"]["issue"]["url"] == "https://example.org/2"
        assert [v["merged_from"] for v in cause["verdicts"]] == [other["title"]] * 5 + [None] * 2
        faultline("reclassify", "--db", desk.daemon.db)
    desk.decide(kind="issue", url="https://example.org/1")
    desk.undo(merge)
    triage = desk.find(merged)["triage"]
    assert (triage["owner"], triage["known"], triage["issue"]["url"]) == (
        "solvers", True, "https://example.org/2")


def test_the_suspects_stay_those_of_a_target_whose_first_failure_was_silent(desk):
    desk.night(0, desk.commits[0], "gcc clang")
    desk.night(1, desk.commits[4], "clang", a=fail("step 1\n", "Timeout"), b=ROWS)
    desk.night(2, desk.commits[5], "gcc", a=HALO)
    target = desk.find("halo")
    assert target["fingerprint_count"] == 2
    assert target["incident"]["suspects"][0]["commit"] == desk.commits[2]
    desk.decide(about=desk.find("rows")["id"], kind="merge", into=target["id"])
    assert beginning(desk.find("halo")) == beginning(target)


def test_the_proof_of_a_merged_cause_is_not_the_targets(repo, serve, tmp_path):
    project = Broken(repo, serve, tmp_path, count=3)
    desk = Desk(project.daemon)
    desk.night(1.5, project.commits[2], "gcc", Halo=CAUSE, Mesh=None)
    later = [repo.commit(f"Step {n}", {"n": str(n)}) for n in (3, 4)]
    desk.night(2, later[1], "gcc", Halo=CAUSE, Mesh=OTHER)
    project.work(fails_from(4, OTHER))
    other = desk.find("view mesh")
    assert other["triage"]["culprit"]["commit"] == later[1]
    desk.decide(about=other["id"], kind="merge", into=desk.find("view halo")["id"])
    assert project.cause["triage"]["culprit"] is None


def test_a_merged_cause_is_fixed_only_when_both_are(desk):
    spans = {"a": range(1, 4), "b": range(2, 6)}
    play(desk, range(4), **spans)
    target = desk.find("halo")
    desk.id = target["id"]
    desk.decide(about=desk.find("rows")["id"], kind="merge", into=desk.id)
    play(desk, (4, 5), **spans)
    assert (desk.cause["state"], desk.cause["incident"]["first_fixed"]) == ("active", None)
    play(desk, (6, 7), **spans)
    assert desk.cause["state"] == "fixed" and beginning(desk.cause) == beginning(target)
    assert desk.cause["incidents"][0]["fix_ranges"][0]["good"] == desk.commits[6]


def test_what_began_after_the_targets_fix_is_its_return(desk):
    play(desk, (0, 1, 2, 3, 4, 5), a=(1, 2), b=(4, 5))
    target, other = desk.find("halo"), desk.find("rows")
    desk.id = target["id"]
    desk.decide(about=other["id"], kind="merge", into=desk.id)
    assert (desk.cause["state"], desk.cause["regression"]) == ("active", True)
    assert [(each["onset"], each["suspects"]) for each in desk.cause["incidents"]] == [
        (each["onset"], each["incidents"][0]["suspects"]) for each in (other, target)]


def split(desk, text, status=201):
    [fingerprint] = [each["fingerprint"] for each in desk.cause["fingerprints"]
                     if text in each["fingerprint"]]
    return desk.decide(status, kind="split", fingerprint=fingerprint)


def test_a_join_by_history_is_split_until_that_is_undone(desk):
    desk.night(0, desk.commits[0], "gcc clang")
    desk.night(1, desk.commits[2], "gcc", a=HALO)
    desk.night(1, desk.commits[2], "clang", a=fail("step 1\n", "Timeout"))
    desk.id, = desk.ids
    desk.decide(kind="owner", owner="mesh")
    assert "leads" in split(desk, "halo", 400)["detail"]
    assert "none of" in desk.decide(400, kind="split", fingerprint="nothing")["detail"]
    verdict = split(desk, "timeout")
    desk.night(2, desk.commits[3], "clang", a=fail("step 1\n", "Timeout"))
    faultline("reclassify", "--db", desk.daemon.db)
    assert len(desk.ids) == 2 and desk.find("timeout")["triage"]["owner"] is None
    assert [each["kind"] for each in desk.cause["verdicts"]] == ["split", "owner"]
    desk.undo(verdict)
    assert desk.ids == [desk.id]


@pytest.mark.parametrize("verdict, key", [({"kind": "known"}, "known"),
                                          ({"kind": "mute", "until": 2**32}, "muted")])
def test_weak_evidence_that_was_hidden_does_not_hide_what_it_joins(desk, verdict, key):
    silent = fail("step 1\n", "Timeout")
    desk.night(0, desk.commits[0], "gcc clang")
    desk.night(1, desk.commits[2], "clang", a=silent)
    desk.id, = desk.ids
    weak = desk.cause
    desk.decide(**verdict)
    desk.decide(kind="owner", owner="mesh")
    desk.night(1, desk.commits[2], "gcc", a=HALO)
    desk.id, = desk.ids
    cause = desk.cause
    assert (cause["folded"], cause["triage"][key], cause["triage"]["owner"]) == (
        False, False, "mesh")
    assert [each["merged_from"] for each in cause["verdicts"]] == [None, weak["title"]]

    desk.night(2, desk.commits[3], "clang", a=silent)
    desk.decide(**verdict)
    faultline("reclassify", "--db", desk.daemon.db)
    assert desk.cause["triage"][key]


def test_a_successor_is_split_off_with_its_own_successors(desk):
    def moved(file):
        return f"mesh: /ci/src/{file}:41: void refine(int): Assertion `cells > 0' failed.\n"

    for night, log in enumerate((None, moved("grid.c"), moved("cell.c"))):
        desk.night(night, desk.commits[night], a=log)
    desk.id, = desk.ids
    assert desk.cause["fingerprint_count"] == 2
    desk.decide(kind="owner", owner="mesh")
    split(desk, "cell.c")
    desk.night(3, desk.commits[3], a=moved("face.c"))
    later = desk.find("face.c")
    assert (desk.cause["fingerprint_count"], later["fingerprint_count"]) == (1, 2)
    assert (desk.cause["triage"]["owner"], later["triage"]["owner"]) == ("mesh", None)


def test_one_message_is_split_off_a_flood_which_stays_whole(desk):
    names = "ash beech cedar elm fir hazel larch maple oak pine".split()
    desk.night(0, **dict.fromkeys(names))
    desk.night(1, **{name: f"ERROR: cannot find the table of {name} in the deck\n"
                     for name in names})
    desk.id, = desk.ids
    split(desk, "maple")
    assert sorted(desk.daemon.get(f"/causes/{id}")["test_count"] for id in desk.ids) == [1, 9]
    assert "maple" in desk.find("maple")["title"]


def test_a_merge_is_split_and_made_again(desk):
    play(desk, (0, 2), a=[2], b=[2])
    desk.id, other = desk.find("halo")["id"], desk.find("rows")["id"]
    for _ in range(2):
        desk.decide(about=other, kind="merge", into=desk.id)
        assert desk.ids == [desk.id]
        split(desk, "rows")
        assert set(desk.ids) == {desk.id, other}
