"""The state of sources, as configurations and cron lines change."""
import json
import lzma
import signal
import sqlite3
import time
from contextlib import closing

import pytest

from support import Build, ROOT, faultline, wait_until
from support.cdash import CDash
from support.loopback import Answer, Loopback


@pytest.fixture
def configure(tmp_path):
    Build("gnu", 0, {"T": None}).write(tmp_path / "good")

    def write(file, *paths):
        sources = [{"path": path} for path in paths]
        (tmp_path / file).write_text(json.dumps({"projects": {"P": {"sources": sources}}}))
        return tmp_path / file
    return write


def names(daemon):
    return sorted(source["name"].split("/")[-1] for source in daemon.get("/status")["sources"])


def failing(daemon):
    lines = daemon.request("GET", "/metrics").body.decode().splitlines()
    [line] = [line for line in lines if line.startswith('faultline_failing_sources{project="P"}')]
    return int(line.split()[-1])


def test_a_corrected_source_goes_and_that_of_cron_stays(configure, serve, db):
    faultline("ingest", "--db", db, "--config", configure("cron.yaml", "lost"), status=1)
    daemon = serve("--config", configure("serve.yaml", "godo"))
    wait_until(lambda: failing(daemon) == 2)
    configure("serve.yaml", "good")
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "good" in names(daemon))
    assert (names(daemon), failing(daemon)) == (["good", "lost"], 1)

    faultline("reclassify", "--db", db, "--config", configure("cron.yaml", "lost"))
    assert names(daemon) == ["good", "lost"]
    faultline("ingest", "--db", db, "--config", configure("cron.yaml"))
    assert (names(daemon), failing(daemon)) == (["good"], 0)


def test_the_daemon_moves_to_another_file(configure, serve):
    daemon = serve("--config", configure("old.yaml", "godo"))
    wait_until(lambda: failing(daemon) == 1)
    daemon.stop()
    daemon = serve("--config", configure("new.yaml", "good"))
    wait_until(lambda: "good" in names(daemon))
    assert (names(daemon), failing(daemon)) == (["good"], 0)


def test_a_source_that_nothing_reads_is_idle(configure, serve, db):
    faultline("ingest", "--db", db, "--config", configure("cron.yaml", "lost"), status=1)
    daemon = serve()
    for days, state, count in (7, "failing", 1), (9, "idle", 0):
        with closing(sqlite3.connect(db, timeout=60)) as connection, connection:
            connection.execute("UPDATE source SET last_attempt = ?",
                               [int(time.time()) - days * 86400])
        assert failing(daemon) == count
        assert [source["state"] for source in daemon.get("/status")["sources"]] == [state]


def test_a_source_that_was_corrected_in_format_1(configure, serve, db):
    db.write_bytes(lzma.decompress((ROOT / "tests/formats/1.db.xz").read_bytes()))
    with closing(sqlite3.connect(db)) as old, old:
        old.execute("INSERT INTO source SELECT id, 'godo', ?1, 0, NULL, 'No such file', ?1 "
                    "FROM project", [int(time.time())])
    daemon = serve()
    assert failing(daemon) == 1
    faultline("ingest", "--db", db, "--config", configure("cron.yaml", "good"))
    assert (names(daemon), failing(daemon)) == (["good"], 0)


def test_addresses_on_command_lines(serve, db):
    def pull(*urls, status):
        faultline("ingest", "--db", db, "--project", "P", *urls, status=status)

    with CDash("2.6") as first, CDash("2.6") as second, Loopback() as wrong:
        wrong.answer = lambda request: Answer(status=404)
        mistyped = f"{wrong.origin}/index.php?project=P"
        pull(mistyped, first.url, status=1)
        daemon = serve()
        pull(first.url, status=0)
        assert failing(daemon) == 1
        pull(second.url, status=0)
        assert failing(daemon) == 0
        pull(mistyped, status=1)
        pull(second.url, status=0)
        assert failing(daemon) == 1
