"""The kinds of repository that git makes, and the versions of git that read them."""
import json
import os
import subprocess
import time
from collections import Counter

import pytest

from support import Build, Repo, faultline
from support.repo import use_git

FAILURE = "/ci/src/Space.cpp:41: void allocate(): Assertion `size > 0' failed.\n"
ANY_GIT = pytest.mark.parametrize("git", ["oldest", "system", "newest"], indirect=True)
RECENT_GIT = pytest.mark.parametrize("git", ["system", "newest"], indirect=True)
NEWEST_GIT = pytest.mark.parametrize("git", ["newest"], indirect=True)


@pytest.fixture
def git(request, monkeypatch, tmp_path):
    if request.param != "system":
        use_git(request.param, monkeypatch, tmp_path)


def break_halo(repo):
    """The good commit, the culprit and the bad commit."""
    good = repo.commit("Start", {"README": "a"})
    repo.commit("Reword the manual", {"README": "b"})
    culprit = repo.commit("Let allocate take any size", {"src/Space.cpp": "x"})
    return good, culprit, repo.commit("Add a logo", {"logo.svg": "y", "README": "c"})


def nights(good, bad):
    return [Build("gcc", 0, {"Halo": None}, good), Build("gcc", 1, {"Halo": FAILURE}, bad)]


def check_suspect(daemon, culprit):
    [cause] = daemon.causes("P")
    [incident] = cause["incidents"]
    assert len(incident["ranges"][0]["commits"]) == 3
    assert incident["suspects"][0]["commit"] == culprit
    return cause["id"]


def check_bisection(db, cause, culprit):
    script = 'if [ -e src/Space.cpp ]; then echo "$0"; exit 1; fi'
    done = faultline("bisect", cause, "--db", db, "--json", "--runs", 1, "--", "sh", "-c", script,
                     FAILURE)
    assert json.loads(done.stdout)["commits"] == [culprit]
    assert "Cannot remove" not in done.stderr


@ANY_GIT
def test_from_a_mirror_to_the_culprit(git, repo, ingest, serve, db):
    good, culprit, bad = break_halo(repo)
    ingest(nights(good, bad), "--repo", f"file://{repo.path}")
    check_bisection(db, check_suspect(serve(), culprit), culprit)


@ANY_GIT
def test_an_ambiguous_hash_spoils_no_other(git, repo, ingest, serve):
    stream = "commit refs/heads/main\ncommitter CI <ci@example.org> 1772000000 +0000\ndata 0\n\n"
    subprocess.run(["git", "-C", repo.path, "fast-import", "--quiet"], input=stream * 1500,
                   text=True, check=True)
    line = repo.git("rev-list", "main").split()
    starts = Counter(commit[:4] for commit in line if not commit[:4].isdigit())
    ambiguous = [start for start, _ in starts.most_common(3)]
    ingest([Build("gcc", night, {"Halo": None}, revision)
            for night, revision in enumerate(ambiguous + line[:3])], "--repo", repo.path)
    problems = {each["commit"]: each["problem"] for build in serve().items("/projects/P/builds")
                for each in build["revisions"]}
    assert problems == dict.fromkeys(line[:3]) | {
        start: f"revision {start} is short for more than one commit" for start in ambiguous}


@RECENT_GIT
@pytest.mark.parametrize("scheme", ["", "file://"])
def test_sha256(git, scheme, tmp_path, ingest, serve, db):
    repo = Repo(tmp_path / "source", "--object-format=sha256")
    good, culprit, bad = break_halo(repo)
    log = (f"HEAD is now at fffffff Merge {'e' * 64} into {bad}\n"
           f"[command]/usr/bin/git log -1 --format=%H\n{'f' * 64}\n")
    ingest([Build(f"gcc-{good}", 0, {"Halo": None}, good),
            Build(f"gcc-{bad}", 1, {"Halo": FAILURE}, notes={"job.log": log})],
           "--repo", f"{scheme}{repo.path}")
    daemon = serve()
    cause = check_suspect(daemon, culprit)
    assert cause in str(daemon.get("/projects/P/ranges", commit=culprit))
    check_bisection(db, cause, culprit)
    assert daemon.get(f"/causes/{cause}")["triage"]["culprit"]["commit"] == culprit


@NEWEST_GIT
def test_a_mirror_ignores_the_formats_that_the_user_prefers(git, repo, tmp_path, ingest, serve,
                                                            monkeypatch):
    good, culprit, bad = break_halo(repo)
    (tmp_path / ".gitconfig").write_text(
        "[init]\ndefaultObjectFormat = sha256\ndefaultRefFormat = reftable\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    ingest(nights(good, bad), "--repo", f"file://{repo.path}")
    check_suspect(serve(), culprit)


@pytest.mark.parametrize("git", ["2.27", "system", "newest"], indirect=True)
@pytest.mark.parametrize("without", ["tree:0", "blob:none"])
def test_a_partial_clone_has_suspects_and_fetches_nothing(git, without, repo, tmp_path, ingest,
                                                          serve, db):
    good, culprit, bad = break_halo(repo)
    clone = tmp_path / "clone"
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    repo.git("clone", "-q", f"--filter={without}", f"file://{repo.path}", clone)
    repo.git("-C", clone, "config", "remote.origin.uploadpack",
             f"touch {tmp_path}/contacted; git-upload-pack")
    ingest([*nights(good, bad), Build("clang", 1, {"Halo": None}, "f" * 40)], "--repo", clone)
    daemon = serve()
    cause = check_suspect(daemon, culprit)
    # It may have changed only comments.
    assert not daemon.get(f"/causes/{cause}")["incidents"][0]["clear_suspect"]
    assert daemon.get("/projects/P/sources")["repos"][0]["problem"] is None
    done = faultline("bisect", cause, "--db", db, "--", "sh", "-c", 'echo "$0"; false', FAILURE,
                     status=1)
    assert "is a partial clone; give a full one" in done.stderr
    assert not (tmp_path / "contacted").exists()


@NEWEST_GIT
@pytest.mark.parametrize("refs, reflog, dated, linked", [
    ("reftable", True, False, False), ("reftable", True, False, True),
    ("reftable", True, True, False), ("reftable", False, False, False),
    ("files", False, False, False), ("files", True, True, True)])
def test_head_is_lent_only_to_runs_after_it_moved(git, refs, reflog, dated, linked, tmp_path, db,
                                                  serve):
    repo = Repo(tmp_path / "source", f"--ref-format={refs}", dated=dated)
    repo.git("config", "core.logAllRefUpdates", reflog)
    repo.commit("Start")
    if linked:
        repo.git("worktree", "add", "-q", tmp_path / "linked")
        repo.path = tmp_path / "linked"
    now = time.time()
    for path in (tmp_path / "source/.git").rglob("*"):
        os.utime(path, (now - 7200, now - 7200))
    head = repo.commit("Go on")
    for name in ("old", "new"):
        (tmp_path / name).write_text("1/1 Test #1: a ...   Passed    0.00 sec\n")
    os.utime(tmp_path / "old", (now - 3600, now - 3600))
    if reflog and not dated:
        # Another ref that changes later, as in a fetch, is no move of HEAD.
        repo.git("tag", "later")
        for path in (tmp_path / "source/.git").glob("reftable/*"):
            os.utime(path, (now + 3600, now + 3600))
    for name in ("old", "new"):
        faultline("ingest", "--db", db, "--project", name, tmp_path / name, cwd=repo.path)
    daemon = serve()
    assert head not in str(daemon.items("/projects/old/builds"))
    assert head in str(daemon.items("/projects/new/builds"))


@pytest.mark.parametrize("git", ["too-old"], indirect=True)
def test_a_git_that_is_too_old_is_named(git, repo, ingest, serve):
    good, _, bad = break_halo(repo)
    assert "is too old: put git 2.17 or later" in ingest(nights(good, bad), "--repo",
                                                         repo.path).stderr
    assert len(serve().causes("P")) == 1
