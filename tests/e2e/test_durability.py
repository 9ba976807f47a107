"""Whatever was acknowledged is kept, and conclusions end up as in an undisturbed run."""
import http.client
import os
import random
import resource
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support import Build, Daemon, faultline
from support.fleet import conclusions, counts, small_fleet

# A sanitizer makes each start many times slower.
KILLS = 20 if "ASAN_OPTIONS" in os.environ else 200


def files_of(builds):
    return [xml.encode() for build in builds for xml in build.parts().values()]


def query(db, sql):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql).fetchone()[0]


def assert_as_clean_run(daemon, builds, repo, ingest, serve, tmp_path):
    ingest(builds, "--repo", repo.path, db=tmp_path / "clean.db")
    clean = serve(db=tmp_path / "clean.db")
    assert len(conclusions(clean)) >= 4
    assert conclusions(daemon) == conclusions(clean)
    assert counts(daemon) == counts(clean)
    assert query(daemon.db, "PRAGMA integrity_check") == "ok"


def send_until_it_dies(daemon, waiting):
    """A file leaves the list only when it is acknowledged, and is never sent again."""
    try:
        while waiting:
            reply = daemon.put("P", waiting[-1])
            if reply.status != 200:
                assert reply.status == 503, reply.body
                return
            waiting.pop()
    except (OSError, http.client.HTTPException):
        pass


@pytest.mark.parametrize("signal, rounds", [("kill", KILLS), ("terminate", 10)])
def test_ended_at_random_moments(signal, rounds, db, repo, ingest, serve, tmp_path):
    dice = random.Random(1)
    builds = small_fleet(repo, nights=max(8, rounds // 3))
    files = files_of(builds)
    dice.shuffle(files)
    waiting, options = [], ("--project", "P", "--repo", repo.path)
    for turn in range(rounds):
        waiting += files[turn::rounds]
        daemon = Daemon(db, *options)
        sender = threading.Thread(target=send_until_it_dies, args=(daemon, waiting))
        sender.start()
        time.sleep(dice.random() * 0.04)
        getattr(daemon.process, signal)()
        assert daemon.process.wait(60) == (-9 if signal == "kill" else 0), daemon.output
        sender.join()
    assert len(waiting) < len(files)
    daemon = serve(*options)
    send_until_it_dies(daemon, waiting)
    assert not waiting
    assert query(db, "SELECT count(*) FROM live_part") == len(files)
    assert_as_clean_run(daemon, builds, repo, ingest, serve, tmp_path)


def test_a_full_disk_is_refused_and_then_recovered_from(db, repo, ingest, serve, tmp_path):
    builds = small_fleet(repo)
    files = files_of(builds)
    daemon = serve("--project", "P", "--repo", repo.path).settle()
    room = os.path.getsize(f"{db}-wal") + 600_000
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    statuses = [daemon.put("P", file).status for file in files]
    assert 200 in statuses and statuses[-1] >= 500
    assert all(status == 200 or status >= 500 for status in statuses)
    daemon.items("/projects/P/builds")

    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    for file, status in zip(files, statuses):
        assert status == 200 or daemon.put("P", file).status == 200
    assert_as_clean_run(daemon, builds, repo, ingest, serve, tmp_path)


@pytest.mark.threads
def test_ingest_beside_serve(repo, ingest, serve, tmp_path):
    builds = small_fleet(repo)
    daemon = serve("--project", "P", "--repo", repo.path)
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(daemon.submit, "P", *builds[::2]),
                pool.submit(daemon.submit, "P", *builds[::6]),
                pool.submit(ingest, builds[1::4]), pool.submit(ingest, builds[3::4] + builds[:2])]
    for job in jobs:
        job.result()
    assert_as_clean_run(daemon, builds, repo, ingest, serve, tmp_path)


def test_a_part_too_large_for_one_transaction_appears_whole(serve):
    daemon = serve("--project", "P")
    xml = Build("gnu", 0, dict.fromkeys(f"T{i}" for i in range(12000))).parts()["Test.xml"].encode()
    with ThreadPoolExecutor(2) as pool:
        replies = [pool.submit(daemon.put, "P", xml) for _ in range(2)]
        while not all(reply.done() for reply in replies):
            assert {tests["passed"] for tests in counts(daemon).values()} <= {0, 12000}
    assert [reply.result().status for reply in replies] == [200, 200]
    assert [tests["passed"] for tests in counts(daemon.settle()).values()] == [12000]
    assert query(daemon.db, "SELECT count(DISTINCT part) FROM result_block") == 1


@pytest.mark.parametrize("sql, complaint", [("PRAGMA user_version = 999", "a newer faultline"),
                                            ("PRAGMA application_id = 7", "another program")])
def test_a_foreign_database_is_refused_untouched(sql, complaint, db, ingest):
    ingest([Build("gnu", 0, {"T": None})])
    with closing(sqlite3.connect(db)) as connection:
        connection.execute(sql)
    before = db.read_bytes()
    for command in (["serve", "--listen", "127.0.0.1:0"], ["reclassify"], ["prune", "--before=1d"]):
        assert complaint in faultline(*command, "--db", db, status=1).stderr
    assert db.read_bytes() == before
