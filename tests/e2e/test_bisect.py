"""`faultline bisect` on a real repository, with a real compiler and ctest."""
import json
import os
import signal
import subprocess

import pytest

from support import BINARY, Build, fail, faultline, wait_until
from support.program import environment

CAUSE = "View bounds error of view halo ( 9 < 8 )"


def source(body):
    return f"#include <stdio.h>\nint main(void) {{ {body} }}\n"


def failing(message):
    """The message is in octal, so that the diff does not give the culprit away."""
    return source('puts("' + "".join(f"\\{ord(c):o}" for c in message) + '"); return 1;')


PASSES = source("return 0;")
BROKEN = source("return undeclared;")
UNRELATED = failing("View bounds error of view mesh ( 3 < 2 )")
FAILS = failing(CAUSE)
BUILD = "cc main.c -o test && "
CTEST = "echo 'add_test(Halo ./test)' >CTestTestfile.cmake && ctest"
QUICK = f"! grep -q puts main.c || {{ echo '{CAUSE}'; exit 1; }}"


class History:
    """A commit for each source after a passing one, a night at each end, and the cause."""

    def __init__(self, repo, ingest, serve, db, sources, suspect=None, failure=None, nights=None):
        self.repo, self.db = repo, db
        self.start = repo.commit("Start", {"main.c": PASSES})
        self.commits = [repo.commit("Widen the halo view" if i == suspect else "Step",
                                    {"main.c": text, "step": str(i)})
                        for i, text in enumerate(sources)]
        bad = failure or {"tests": {"Halo": CAUSE}}
        good = {"tests": {"Halo": None}, "errors": []}
        runs = nights(good, bad) if nights else [(False, good), (True, bad)]
        ingest([Build("gcc", night, revision=self.commits[-1] if late else self.start, **run)
                for night, (late, run) in enumerate(runs)], "--repo", repo.path)
        self.daemon = serve()
        [self.cause] = [cause["id"] for cause in self.daemon.items("/projects/P/causes")]

    def bisect(self, *options, script=None, status=0):
        command = ["--", "sh", "-c", script] if script else []
        done = faultline("bisect", self.cause, "--db", self.db, "--json", *options, *command,
                         status=status)
        assert len(self.repo.git("worktree", "list").splitlines()) == 1
        return json.loads(done.stdout)

    @property
    def culprit(self):
        return (self.daemon.get(f"/causes/{self.cause}")["triage"]["culprit"] or {}).get("commit")


@pytest.fixture
def history(repo, ingest, serve, db):
    return lambda *words, **options: History(repo, ingest, serve, db, *words, **options)


@pytest.mark.parametrize("test", ["./test", CTEST])
def test_finds_the_culprit_past_other_failures(history, test):
    project = history([PASSES, BROKEN, BROKEN, UNRELATED, BROKEN, PASSES, FAILS, FAILS], suspect=3)
    outcome = project.bisect("--runs", 1, script=BUILD + test)
    assert outcome["commits"] == [project.commits[6]] == [project.culprit]
    skipped = {trial["commit"] for trial in outcome["trials"] if "skip" in trial}
    assert {project.commits[3]} <= skipped <= set(project.commits[1:5])
    assert project.repo.git("status", "--porcelain", "--branch") == "## main"


def test_the_ends_are_run_first(history):
    project = history([PASSES] * 5 + [FAILS] * 2, suspect=5)
    trials = project.bisect("--runs", 1, script=QUICK)["trials"]
    assert trials[:2] == [{"commit": project.commits[6], "bad": 1},
                          {"commit": project.start, "good": 1}]
    assert trials[-1]["commit"] in project.commits[4:6]


def test_through_a_daemon_from_anywhere(history, tmp_path):
    project = history([PASSES, PASSES, FAILS, FAILS])
    words = ["bisect", "--url", project.daemon.url, project.cause, "--", "sh", "-c", QUICK]
    assert "token" in faultline(*words, cwd=tmp_path, status=1).stderr
    faultline(*words, cwd=tmp_path, env={"FAULTLINE_TOKEN": project.daemon.admin_token})
    assert project.culprit == project.commits[2]
    assert len(project.repo.git("worktree", "list").splitlines()) == 1


def test_the_newest_failure_may_have_no_revision(history, ingest):
    project = history([PASSES, PASSES, FAILS, FAILS])
    ingest([Build("laptop", 2, {"Halo": CAUSE})])
    assert project.bisect("--runs", 1, script=QUICK)["commits"] == [project.commits[2]]


def test_a_range_of_ones_own(history):
    project = history([PASSES, PASSES, FAILS, FAILS])
    outcome = project.bisect("--range", "main~3..main~1", "--runs", 1, script=QUICK)
    assert {trial["commit"] for trial in outcome["trials"]} == set(project.commits[:3])
    assert project.culprit == project.commits[2]


def test_show_offers_a_bisection_only_until_the_culprit_is_known(history):
    project = history([PASSES, FAILS], suspect=1)
    show = ["show", "--db", project.db, project.cause]
    assert "faultline bisect" in faultline(*show).stdout
    project.bisect("--runs", 1, script=QUICK)
    assert "faultline bisect" not in faultline(*show).stdout


def test_the_start_of_an_id_is_enough(history):
    project = history([PASSES, FAILS], suspect=1)
    faultline("bisect", "--db", project.db, project.cause[:4], "--runs", 1,
              "--", "sh", "-c", QUICK)
    assert project.culprit == project.commits[1]


def test_build_error(history):
    error = "main.c:2:25: error: 'undeclared' undeclared (first use in this function)"
    project = history([PASSES, PASSES, BROKEN, BROKEN], failure={"errors": [error]})
    outcome = project.bisect("--runs", 1, script="LC_ALL=C cc -c main.c")
    assert outcome["commits"] == [project.commits[2]]


def test_silent_hang(history):
    project = history([PASSES, FAILS], suspect=1, failure={"tests": {"Halo": fail("", "Timeout")}})
    outcome = project.bisect("--timeout", 2, "--runs", 1,
                             script="! grep -q puts main.c || sleep 600")
    assert outcome["commits"] == [project.commits[1]]


@pytest.mark.slow
def test_flaky_cause_is_repeated(history):
    def nights(good, bad):
        return [(False, good)] * 20 + [(True, bad), (True, good)] * 4

    project = history([PASSES, FAILS, FAILS], nights=nights)
    every_second = ("grep -q puts main.c || exit 0; echo >>runs; "
                    f"[ $(($(wc -l <runs) % 2)) != 0 ] || {{ echo '{CAUSE}'; exit 1; }}")
    outcome = project.bisect(script=every_second)
    assert outcome["commits"] == [project.commits[1]]
    assert {"commit": project.commits[0], "good": outcome["runs"]} in outcome["trials"]
    assert outcome["runs"] > 5


def test_nothing_is_recorded_without_proof(history):
    project = history([PASSES, BROKEN, FAILS])
    hidden = project.bisect("--runs", 1, script=BUILD + "./test", status=3)
    assert (hidden["outcome"], set(hidden["commits"])) == ("skipped", set(project.commits[1:]))
    assert project.bisect("--runs", 2, script="true", status=3)["outcome"] == "not-reproduced"
    assert project.bisect(script="ctest", status=3)["outcome"] == "skipped"
    older = project.bisect(script=f"echo '{CAUSE}'; false", status=3)
    assert (older["outcome"], older["commits"]) == ("older", [project.start])
    assert project.culprit is None


def test_a_broken_script_is_not_run_on_every_commit(history):
    project = history([PASSES] * 4 + [FAILS])
    assert project.bisect(script="exit 125", status=3)["trials"] == [
        {"commit": project.commits[-1], "skip": 2}]


def test_batch_queue(history, tmp_path):
    project = history([PASSES] * 3 + [FAILS] * 4)
    log, answer = tmp_path / "job.out", []
    for _ in project.commits:
        done = faultline("bisect", "--db", project.db, project.cause, *answer, status=None)
        if done.returncode != 4:
            break
        commit = done.stdout.strip()
        bad = commit in project.commits[3:]
        log.write_text(CAUSE if bad else "ok")
        answer = ["--commit", commit, "--log", log, "--exit-status", int(bad)]
    assert done.returncode == 0, done.stderr
    assert project.culprit == project.commits[3]


def test_interrupt_cleans_up_and_keeps_the_answers(history, tmp_path):
    project = history([PASSES] * 5 + [FAILS] * 2, suspect=5)
    pid, worktree = tmp_path / "pid", tmp_path / "worktree"
    script = f"{BUILD} ./test && if [ ! -e {pid} ]; then echo $$ >{pid}; exec sleep 600; fi"
    with subprocess.Popen([BINARY, "bisect", "--db", project.db, "--worktree", worktree,
                           project.cause, "--", "sh", "-c", script], env=environment()) as bisect:
        wait_until(lambda: pid.exists() and pid.read_text(), "the second run")
        bisect.send_signal(signal.SIGINT)
        assert bisect.wait(60) == 130
    assert not worktree.exists()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)
    resumed = faultline("bisect", "--db", project.db, project.cause, "--", "sh", "-c", script)
    assert "(first bad)" not in resumed.stderr and project.commits[5] in resumed.stdout


def test_mistakes(history, tmp_path):
    project = history([FAILS])
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes").write_text("keep")
    for words, status, message in [
        (["--good", "--bad"], 2, "only one"),
        (["--good"], 1, "no answer is awaited"),
        (["--range", "main..main~1"], 1, "holds no commit"),
        (["--repo", tmp_path / "mine"], 1, "not a git repository"),
        (["--worktree", tmp_path / "mine", "--", "true"], 1, "already exists"),
        (["--", "./absent"], 1, "No such file"),
    ]:
        done = faultline("bisect", "--db", project.db, project.cause, *words, status=status)
        assert message in done.stderr
    assert (tmp_path / "mine/notes").exists()
