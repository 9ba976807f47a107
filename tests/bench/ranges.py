"""Several causes that begin in one very long range of commits."""
import json
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from fleet.history import COMMITS_PER_MERGE, write_history
from fleet.names import NOUNS
from measure import running, seconds_to_classify, seconds_to_store, spread, typical_seconds
from support import Build

CAUSES = 8
COMMITS = 4500
IDLE_PROBES = 20
PAUSE = 0.1  # seconds between two submissions to the other project


def failure(noun):
    return f"View bounds error of view {noun} ( 7 < 6 )\n"


@contextmanager
def before_the_break(repo, revisions):
    """A daemon at which P has passed at the first revision, and a build that fails at the last."""
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "faultline.yaml")
        config.write_text(json.dumps({"projects": {"P": {"repos": [str(repo)]}, "Other": {}}}))
        with running(Path(scratch, "range.db"), "--config", config) as daemon:
            daemon.submit("P", Build("gcc", 0, dict.fromkeys(NOUNS[:CAUSES]), revisions[0]))
            yield daemon, Build("gcc", 1, {noun: failure(noun) for noun in NOUNS[:CAUSES]},
                                revisions[-1]).parts()


def time_range(repo, revisions, commits):
    baseline = typical_seconds("git", "-C", repo, "log", "-p", f"{revisions[0]}..{revisions[-1]}")
    with before_the_break(repo, revisions) as (daemon, broken):
        took = seconds_to_store(daemon, broken) + seconds_to_classify(daemon)
        incidents = [cause["incident"] for cause in daemon.items("/projects/P/causes")]
    assert [each["ranges"][0]["commit_count"] for each in incidents] == [commits] * CAUSES
    print(f"{CAUSES} causes in {commits} commits {took:.2f} s, git log -p {baseline:.2f} s: "
          f"ratio {took / baseline:.1f}")
    return took


def probe_other_project(daemon, name, enough):
    """Submits small builds, of which the first brings a cause. Reports how long each took to be
    stored, and that cause to be listed, to within a pause."""
    stored, listed = [], None
    start = time.perf_counter()
    while not (listed and enough(stored)):
        build = Build(name, len(stored), {name: failure(name)})
        stored.append(seconds_to_store(daemon, build.parts(), "Other"))
        time.sleep(PAUSE)
        if not listed and daemon.get("/projects/Other/causes", q=name, state="all")["items"]:
            listed = time.perf_counter() - start
    print(f"another project, {name}: a submission takes {spread(stored)}; "
          f"its cause is listed within {listed:.1f} s")


def long_range():
    """8 causes in 2,250 and in 4,500 commits, beside git log -p; and another project meanwhile."""
    with tempfile.TemporaryDirectory() as scratch:
        repo = Path(scratch, "repo")
        revisions = write_history(repo, COMMITS // COMMITS_PER_MERGE)
        half = time_range(repo, revisions[:len(revisions) // 2 + 1], COMMITS // 2)
        whole = time_range(repo, revisions, COMMITS)
        print(f"twice the commits take {whole / half:.1f} times as long")
        with before_the_break(repo, revisions) as (daemon, broken):
            probe_other_project(daemon, "idle", lambda stored: len(stored) >= IDLE_PROBES)
            seconds_to_store(daemon, broken)
            probe_other_project(daemon, "meanwhile",
                                lambda _: daemon.get("/status")["pending"] == 0)
