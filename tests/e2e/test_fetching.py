"""A git server that accepts connections and never answers holds up nothing else."""
import contextlib
import socket
import sqlite3
import subprocess

import pytest

from support import BINARY, Build, wait_until
from support.program import environment

FAILURE = "/ci/src/Space.cpp:41: void allocate(): Assertion `size > 0' failed.\n"


@pytest.fixture
def silent():
    """The port of a server whose connections wait in its backlog for good."""
    with socket.create_server(("127.0.0.1", 0), backlog=64) as server:
        yield server.getsockname()[1]


@pytest.fixture
def config(tmp_path, silent, repo):
    """Project A has only silent remotes, more than start at once. P has one, and a working one."""
    many = ", ".join(f"'git://127.0.0.1:{silent}/r{i}'" for i in range(5))
    (tmp_path / "results").mkdir()
    (tmp_path / "faultline.yaml").write_text(
        f"fetch_interval: 1s\nprojects:\n  A:\n    repos: [{many}]\n"
        f"  P:\n    repos: ['http://me:hunter2@127.0.0.1:{silent}/lib', 'file://{repo.path}']\n"
        "    sources: [{path: results, interval: 1s}]\n")
    return tmp_path / "faultline.yaml"


def add_night(repo, tmp_path, night):
    commit = repo.commit(f"Night {night}")
    Build("gcc", night, {"Halo": FAILURE if night else None}, commit).write(tmp_path / "results")
    return commit


def ranges(daemon):
    return [commit for cause in daemon.causes("P") for span in cause["incidents"][0]["ranges"]
            for commit in span["commits"]]


def problems(daemon):
    return [each["problem"] for each in daemon.get("/projects/P/sources")["repos"]]


@pytest.mark.threads
def test_the_daemon_fetches_the_others_and_shows_the_silence(config, silent, repo, tmp_path, serve):
    add_night(repo, tmp_path, 0)
    daemon = serve("--config", config)
    wait_until(lambda: problems(daemon)[0], "the problem")
    assert problems(daemon) == [f"http://127.0.0.1:{silent}/lib: no answer for 10 s; still waiting",
                                None]
    culprit = add_night(repo, tmp_path, 1)
    wait_until(lambda: ranges(daemon) == [culprit], "the range")
    # It has waited for no fetch to time out, neither so far nor in order to stop.
    daemon.stop()
    assert "cannot fetch" not in daemon.output


def test_a_round_that_waits_holds_up_neither_its_results_nor_the_next(config, repo, tmp_path, db):
    add_night(repo, tmp_path, 0)
    culprit = add_night(repo, tmp_path, 1)
    with contextlib.ExitStack() as stack:
        def start_round():
            process = subprocess.Popen([BINARY, "ingest", "--db", db, "--config", config],
                                       env=environment())
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        def count(sql):
            with contextlib.closing(sqlite3.connect(db)) as connection:
                return connection.execute(f"SELECT count(*) FROM {sql}").fetchone()[0]

        first = start_round()
        wait_until(lambda: list(tmp_path.glob("*.mirrors/*/objects/pack/*.idx")), "the fetch")
        Build("clang", 1, {"Halo": None}).write(tmp_path / "results")
        start_round()
        wait_until(lambda: count("received_build") == 3, "the second round's build")
        wait_until(lambda: count(f"repo_commit WHERE hash = '{culprit}'"), "the commit")
        assert first.poll() is None


def test_files_of_one_project_wait_for_no_other(silent, repo, tmp_path, db, ingest):
    (tmp_path / "faultline.yaml").write_text(
        f"projects:\n  A:\n    repos: ['git://127.0.0.1:{silent}/r']\n")
    done = ingest([Build("gcc", 0, {"Halo": None}, repo.commit("Start"))],
                  "--config", tmp_path / "faultline.yaml", "--repo", f"file://{repo.path}")
    assert done.stderr == ""
