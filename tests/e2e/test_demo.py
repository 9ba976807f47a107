"""`faultline demo` tells the story in daemon/demo/story.yaml, through the real pipeline."""
import subprocess

from support import BINARY, Daemon, wait_until
from support.program import environment

CULPRITS = {"kokkos-view-bounds": "Size the ghost list by owned cells only",
            "cuda-ipc-get-mem-handle": "Send import buffers straight from CUDA memory",
            "exit-handler-segfault": "Keep the timer registry in a static"}
CHANGES = {"ucx-rcache-assertion": ("environment", "openmpi"),
           "kokkos-team-size": ("configuration", "Sample_ENABLE_TEAM_CHECKS")}
OWNERS = {"compile-error": "Physics team", "exit-handler-segfault": "Core team",
          "cuda-ipc-get-mem-handle": "Linalg team", "ucx-rcache-assertion": "Platforms team"}


def test_demo_shows_the_signatures_with_their_culprits_and_leaves_nothing_behind(tmp_path):
    demo = Daemon(None, command="demo", env={"TMPDIR": tmp_path}, cwd=tmp_path)
    try:
        causes = demo.causes("Sample")
        outages = [build["name"] for build in demo.items("/projects/Sample/builds")
                   if build["outage"]]
        health = demo.get("/projects/Sample/scorecard")
        [slowdown] = demo.items("/projects/Sample/causes", kind="slowdown", state="all")
        warning, *standing = demo.items("/projects/Sample/causes", kind="warning")
        assert "sample" in demo.get("/session")["notice"]
    finally:
        demo.stop()
    assert list(tmp_path.iterdir()) == []

    assert warning["incident"]["suspects"][0]["subject"] == "Back off when the residual grows"
    assert [row["always_there"] for row in standing] == [True, True]
    assert slowdown["title"] == "4 tests take 2.1 times as long"
    assert slowdown["incident"]["suspects"][0]["subject"] == "Read side sets by name"
    assert outages == ["cuda-opt-mpi"]
    by_rule = {cause["rule"]: cause for cause in causes}
    for rule, culprit in CULPRITS.items():
        [incident] = by_rule[rule]["incidents"]
        assert incident["origin"] == "commit"
        assert incident["suspects"][0]["subject"] == culprit
        assert incident["suspects"][0]["commit"] in incident["ranges"][0]["commits"]
    for rule, (origin, change) in CHANGES.items():
        [incident] = by_rule[rule]["incidents"]
        assert (incident["origin"], incident["changes"][0]["name"]) == (origin, change)
        assert incident["ranges"][0]["commits"]
    [proven] = [cause for cause in causes if cause["investigation"]
                and cause["investigation"]["outcome"] == "culprit"]
    assert proven["triage"]["culprit"]["subject"] == "Raise the AMG drop tolerance to 0.1"
    assert by_rule["cuda-ipc-get-mem-handle"]["flaky"]
    [unported] = [cause for cause in causes if len(cause["branches"]) > 1]
    assert unported["branch_summary"].endswith("still failing on release-2.4, which lacks the fix")
    assert sorted(cause["state"] for cause in causes) == (
        ["active"] * 10 + ["disabled"] * 2 + ["fixed"] * 5 + ["pull-request"])
    assert health["totals"]["median_fix"] and health["disabled"]["forgotten"] == 1
    assert {"Mesh team", "Solvers team"} <= {row["name"] for row in health["owners"]["items"]}
    assert health["flaky"]["items"][0]["cause"]["rule"] == "cuda-ipc-get-mem-handle"
    assert {rule: by_rule[rule]["triage"]["owner"] for rule in OWNERS} == OWNERS
    assert sum(bool(row["test"]) for row in by_rule["compile-error"]["failure_list"]) == 4


def test_demo_ended_while_it_starts_leaves_nothing_behind(tmp_path):
    with subprocess.Popen([BINARY, "demo", "--listen", "127.0.0.1:0"], stdout=subprocess.DEVNULL,
                          env=environment({"TMPDIR": tmp_path})) as demo:
        try:
            wait_until(lambda: list(tmp_path.iterdir()), "the sample's folder")
            demo.terminate()
            assert demo.wait(60) == 0
        finally:
            demo.kill()
    assert list(tmp_path.iterdir()) == []
