"""A backup that is cut short, and what bots see after a restore."""
import os
import shutil
import signal
import subprocess

import pytest

from support import BINARY, Build, faultline
from support.fleet import BOUNDS, conclusions, query, small_fleet
from support.program import environment
from support.shim import preload

# Stops the process in the middle of the copy. With NFS set there are no unnamed files, as on NFS.
MIDWAY = """
#include <signal.h>

ssize_t pwrite64(int fd, const void *bytes, size_t size, off64_t offset)
{
    if (offset == 65536 && getenv("STOP"))
        raise(SIGSTOP);
    return syscall(SYS_pwrite64, fd, bytes, size, offset);
}

int open64(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    if ((flags & O_TMPFILE) == O_TMPFILE && getenv("NFS"))
        return errno = EOPNOTSUPP, -1;
    return syscall(SYS_openat, AT_FDCWD, path, flags, va_arg(rest, int));
}
"""


@pytest.mark.parametrize("where", ["LOCAL", "NFS"])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_backup_leaves_only_the_earlier_copy(where, ending, db, ingest, tmp_path):
    ingest([Build("gnu", 0, {"a": None})])
    env, copy = preload(tmp_path, MIDWAY) | {where: 1}, tmp_path / "backups/copy.db"
    copy.parent.mkdir()
    copy.write_text("the last one")
    command = ["backup", "--db", db, "--force", copy]
    with subprocess.Popen([BINARY, *command], env=environment(env | {"STOP": 1}),
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                          stdout=subprocess.PIPE) as backup:
        assert os.WIFSTOPPED(os.waitpid(backup.pid, os.WUNTRACED)[1])
        meanwhile = os.listdir(copy.parent)
        backup.send_signal(ending)
        backup.send_signal(signal.SIGCONT)
        backup.communicate(timeout=60)
    assert backup.returncode == -ending
    assert (os.listdir(copy.parent), copy.read_text()) == (["copy.db"], "the last one")
    assert len(meanwhile) == (2 if where == "NFS" else 1)
    faultline(*command, env=env)
    assert (os.listdir(copy.parent), query(copy, "PRAGMA integrity_check")) == (["copy.db"], "ok")


def restore(copy, db):
    for ending in ("", "-wal", "-shm"):
        db.with_name(db.name + ending).unlink(missing_ok=True)
    shutil.copy(copy, db)


def test_no_id_is_used_again_however_often_a_copy_is_restored(db, serve, tmp_path):
    daemon = serve("--project", "P").submit("P", Build("gnu", 0, {"T": BOUNDS.format("old", 7)}))
    cursor = daemon.get("/projects/P/events")["cursor"]
    faultline("backup", "--db", db, tmp_path / "copy.db")
    issued = []
    for label in ("halo", "weights", "mesh"):
        daemon.submit("P", Build(label, 1, {"T": BOUNDS.format(label, 7)}))
        page = daemon.get("/projects/P/events", cursor=cursor)
        assert [event["kind"] for event in page["items"]] == ["cause.new"], label
        cursor, cause = page["cursor"], f"/causes/{page['items'][0]['cause']}"
        [failure] = daemon.items(f"{cause}/failures")
        verdict = daemon.request("POST", f"/api/v1{cause}/verdicts", {"kind": "note", "text": "x"},
                                 token=daemon.admin_token).json()
        issued.append((page["items"][0]["id"], failure["id"], failure["build_id"], verdict["id"]))
        daemon.stop()
        restore(tmp_path / "copy.db", db)
        daemon = serve()
    for first, second, third in zip(*issued):
        assert first < second < third < 2 ** 53


def test_a_restored_database_reaches_the_same_conclusions(db, repo, ingest, serve, tmp_path):
    builds = small_fleet(repo)
    ingest(builds[:10], "--repo", repo.path)
    faultline("backup", "--db", db, tmp_path / "copy.db")
    ingest(builds[10:])
    ingest(builds[10:], db=tmp_path / "copy.db")
    assert conclusions(serve(db=tmp_path / "copy.db")) == conclusions(serve()) != {}
