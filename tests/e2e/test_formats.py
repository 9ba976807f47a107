"""A database of each released format opens whole. tests/formats/make-sample writes them."""
import contextlib
import json
import signal
import sqlite3

import pytest

from support import Build, faultline, samples, wait_until
from support.fleet import BOUNDS, counts, query
from support.locks import held
from support.loopback import Loopback
from support.samples import comparer, select, served_causes, stored_causes
from support.shim import preload

FORMAT_1 = pytest.mark.parametrize("name", ["1", "1-pruned"])

EVENTS = "SELECT id, project, time, kind, cause, quiet, data FROM event"
# The table also gains rows for passes, in which sanitizers' reports are looked for.
FAILURES = "failure WHERE status BETWEEN 3 AND 9"
# What was received and what was decided, in words that both formats understand.
LASTING = [
    "SELECT id, build, kind, hash, start, change_id, revision FROM part",
    "SELECT part, block, attempts FROM result_block",
    f"SELECT id, part, test, status, log FROM {FAILURES}",
    f"SELECT id, size, pruned, zstd FROM log WHERE id IN (SELECT log FROM {FAILURES})",
    "SELECT * FROM note",
    "SELECT * FROM repo_commit",
    "SELECT id, kind, value, fingerprint, anchor, build, author, time, undone_by FROM verdict",
    "SELECT id, name, hash, scopes, projects, revoked FROM token",
    EVENTS,
    "SELECT id, notifier, event, attempts, due, last_error FROM outbox",
    "SELECT notifier, event FROM notifier_cursor",
    "SELECT * FROM rule_file",
    "SELECT * FROM expected_build",
    "SELECT * FROM tracked_test",
]


def lasting(db):
    return {sql: set(select(db, sql)) for sql in LASTING}


@pytest.mark.parametrize("rebuild", [False, True])
@pytest.mark.parametrize("name", [name for name in samples.NAMES if "pruned" not in name])
def test_an_old_database_goes_on_working(name, rebuild, db, serve):
    samples.unpack(name, db)
    if rebuild:
        faultline("reclassify", "--db", db)
    daemon = serve().settle()

    assert [sum(tests.values()) for tests in counts(daemon).values()] == [12] * 24
    assert sorted(cause["state"] for cause in daemon.causes("P")) == ["active"] * 3 + ["fixed"]
    [halo] = [cause for cause in daemon.causes("P") if "halo" in cause["fingerprint"]]
    assert (halo["triage"]["owner"], halo["triage"]["known"]) == ("mesh team", True)
    assert [suspect["subject"] for suspect in halo["incidents"][0]["suspects"]] == ["Rework part 2"]
    assert "View bounds error" in daemon.log_lines(halo["failure_list"][0]["id"])[0]
    assert daemon.items("/projects/P/events")

    daemon.submit("P", Build("gnu-debug", 8, {"Mesh_Case1": BOUNDS.format("halo", 7)}))
    assert len(daemon.items(f"/causes/{halo['id']}/failures")) == len(halo["failure_list"]) + 1


@FORMAT_1
def test_everything_of_format_1_is_found_before_and_after_each_rebuild(name, db, serve):
    samples.unpack(name, db)
    kept, causes = lasting(db), stored_causes(db)
    ids = dict(select(db, "SELECT id, cause FROM redirect"))
    verdicts = dict(select(db, "SELECT id, cause FROM verdict"))
    builds = select(db, "SELECT id, name, stamp, passed, failed, voided, pull_request FROM build")
    evidence = select(db, "SELECT failure, line, text FROM finding WHERE text NOT NULL")
    assert causes and ids and verdicts and builds and evidence
    comparable = comparer(db)

    def check():
        assert lasting(db) == kept
        assert comparable(served_causes(daemon)) == comparable(causes)
        assert {id: daemon.get(f"/causes/{id}")["id"] for id in ids} == ids
        assert {v["id"]: v["cause"] for v in daemon.items("/projects/P/verdicts")} == verdicts
        assert {(b["id"], b["name"], b["stamp"], b["tests"]["passed"], b["tests"]["failed"],
                 b["voided"], b["pull_request"])
                for b in daemon.items("/projects/P/builds")} == set(builds)
        for failure, line, text in evidence:
            assert text.strip() in daemon.log_lines(failure, line, 1)[0]

    with held(db, "rebuild-1"):
        with held(db, "classify-1"):
            daemon = serve()
            check()
        wait_until(lambda: not daemon.items("/projects/P/builds", pending="true"))
        check()
    daemon.settle()
    check()
    faultline("reclassify", "--db", db)
    check()
    assert select(db, "PRAGMA integrity_check") == [("ok",)]
    assert select(db, "PRAGMA foreign_key_check") == []


@pytest.mark.parametrize("name", [name for name in samples.NAMES if "pruned" in name])
def test_what_was_decided_still_acts(name, db, serve):
    samples.unpack(name, db)
    assert all(lasting(db).values())
    assert query(db, "SELECT count(*) FROM log WHERE pruned") == 3
    daemon = serve().settle()
    daemon.submit("P", Build("intel", 8.5, {"Io_new": "solver stalled\n",
                                            "Io_newer": "the reader gave way\n",
                                            "Io_unit0": BOUNDS.format("rows", 7)}))

    rows = daemon.items(f"/builds/{daemon.items('/projects/P/builds')[0]['id']}/failures")
    shown = {row["test"]: daemon.get(f"/causes/{row['cause']}") for row in rows}
    assert (shown["Io_new"]["rule"], shown["Io_newer"]["rule"]) == ("stalled", "gave-way")
    assert shown["Io_unit0"]["triage"]["issue"]["label"] == "#8"
    [failure] = [row["id"] for row in rows if row["test"] == "Io_unit0"]
    assert daemon.get(f"/failures/{failure}")["passing_build"]["stamp"] == "20260308-1300-Nightly"
    assert daemon.get(f"/failures/{failure}/log", passing="true")["lines"][0]["text"] == "ok"


@FORMAT_1
def test_only_the_messages_that_were_waiting_are_sent(name, db, tmp_path):
    samples.unpack(name, db)
    with contextlib.closing(sqlite3.connect(db)) as old, old:
        old.execute("INSERT OR IGNORE INTO notifier_cursor SELECT 'bot', max(id) FROM event")
        old.execute("UPDATE outbox SET due = 0")
    waiting = [event for event, in select(db, "SELECT event FROM outbox ORDER BY id")]
    events = select(db, EVENTS)
    config = tmp_path / "faultline.yaml"
    with Loopback() as hook:
        config.write_text(json.dumps({
            "notify": [{"name": "bot", "type": "webhook", "url": hook.origin}]}))
        faultline("reclassify", "--db", db)
        faultline("ingest", "--db", db, "--config", config)
    assert [json.loads(request.body)["id"] for request in hook.requests] == waiting
    assert select(db, EVENTS) == events


# From the write numbered AT on, the disk is full; or at that write the process is killed.
MISHAP = r"""
#include <signal.h>

ssize_t pwrite64(int fd, const void *data, size_t size, off64_t offset)
{
    static int writes;

    if (++writes < atoi(getenv("AT")))
        return syscall(SYS_pwrite64, fd, data, size, offset);
    if (strcmp(getenv("MISHAP"), "killed") == 0)
        raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}
"""


@pytest.mark.parametrize("mishap", ["killed", "full"])
@pytest.mark.slow
def test_an_upgrade_that_is_cut_short_is_undone_or_finished(mishap, tmp_path, serve):
    """It comes ever later, until it falls between the upgrade and the end of the rebuild."""
    shim, at, too_early, too_late = preload(tmp_path, MISHAP), 20, 0, None
    while at > too_early:
        db = tmp_path / f"{at}.db"
        samples.unpack("1-pruned", db)
        whole, kept, causes = samples.dump(db), lasting(db), stored_causes(db)
        comparable = comparer(db)
        done = faultline("reclassify", "--db", db, status=None,
                         env=shim | {"AT": at, "MISHAP": mishap})
        if done.returncode == 0:
            too_late = at
        else:
            assert done.returncode == (-signal.SIGKILL if mishap == "killed" else 1)
            assert mishap == "killed" or "disk" in done.stderr, done.stderr
            upgraded = query(db, "PRAGMA user_version") > 1
            assert upgraded or samples.dump(db) == whole
            daemon = serve(db=db).settle()
            assert (comparable(served_causes(daemon)), lasting(db)) == (comparable(causes), kept)
            daemon.stop()
            if upgraded:
                break
            too_early = at
        at = (too_early + too_late) // 2 if too_late else 3 * at
    assert too_early and upgraded


def test_todays_format_has_a_sample(db, ingest):
    ingest([Build("gnu", 0, {"T": None})])
    assert str(query(db, "PRAGMA user_version")) in samples.NAMES
