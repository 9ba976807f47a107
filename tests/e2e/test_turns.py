"""Processes that share a database take turns to write and to checkpoint."""
import contextlib
import fcntl
import os
import signal
import sqlite3
import struct
import subprocess

import pytest

from support import BINARY, Build, faultline, wait_until
from support.fleet import query
from support.program import environment
from support.shim import preload

# SQLite locks byte 120 of the -shm file to write and byte 121 to checkpoint. At each such lock the
# process notes whether the turn is taken. Where HOLD names the byte, it stops as it holds it.
WATCH = r"""
#include <signal.h>

int fcntl64(int fd, int command, ...)
{
    va_list rest;
    va_start(rest, command);
    struct flock *lock = va_arg(rest, struct flock *);
    long result = syscall(SYS_fcntl, fd, command, lock);

    if (result == 0 && command == F_SETLK && lock->l_type == F_WRLCK && lock->l_len == 1 &&
        (lock->l_start == 120 || lock->l_start == 121)) {
        static int held;
        struct flock turn = {.l_type = F_WRLCK, .l_len = 1};
        int file = open(getenv("TURN"), O_RDWR);
        int taken = syscall(SYS_fcntl, file, F_OFD_GETLK, &turn) == 0 && turn.l_type != F_UNLCK;
        int log = open(getenv("LOG"), O_WRONLY | O_APPEND | O_CREAT, 0600);

        dprintf(log, "%d %s %d\n", getpid(), lock->l_start == 120 ? "write" : "checkpoint", taken);
        close(log);
        close(file);
        if (getenv("HOLD") && atoi(getenv("HOLD")) == lock->l_start && !held++)
            raise(SIGSTOP);
    }
    return result;
}
"""


class Watch:
    def __init__(self, db, folder, stack):
        self.db, self.log, self.stack = db, folder / "locks.log", stack
        self.env = preload(folder, WATCH) | {"LOG": self.log, "TURN": f"{db}.write.lock"}
        self.log.touch()

    def locks(self):
        return [line.split() for line in self.log.read_text().splitlines()]

    def writers(self):
        return [int(pid) for pid, kind, _ in self.locks() if kind == "write"]

    def start(self, *arguments, **env):
        process = subprocess.Popen([BINARY, *arguments, "--db", self.db], stdout=subprocess.DEVNULL,
                                   env=environment(self.env | env))
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def add_token(self, name, **env):
        return self.start("token", "add", name, "--scope", "read", **env)

    def count_waiting(self):
        """Each process in line locks one byte after the first."""
        def count(file, start, end):
            asked = struct.pack("hhqqi4x", fcntl.F_WRLCK, 0, start, end - start, 0)
            kind, _, at, _, _ = struct.unpack("hhqqi4x", fcntl.fcntl(file, fcntl.F_GETLK, asked))
            if start == end or kind == fcntl.F_UNLCK:
                return 0
            return 1 + count(file, start, at) + count(file, at + 1, end)

        with open(f"{self.db}.write.lock", "a") as file:
            return count(file, 1, 1 << 62)


def wait_until_stopped(process):
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])


@pytest.fixture
def watch(db, ingest, tmp_path):
    ingest([Build("gnu", 0, {"a": None})])
    with contextlib.ExitStack() as stack:
        # An open connection spares the others SQLite's recovery, which takes the same locks.
        reader = stack.enter_context(contextlib.closing(sqlite3.connect(db)))
        reader.execute("SELECT * FROM project").fetchall()
        yield Watch(db, tmp_path, stack)


def test_no_write_begins_during_a_checkpoint_and_a_killed_process_gives_up_its_turn(watch):
    daemon = watch.start("serve", "--listen", "127.0.0.1:0", "--project", "P", HOLD=121)
    wait_until_stopped(daemon)
    writer = watch.add_token("late")
    wait_until(lambda: writer.poll() is not None or watch.count_waiting() == 1)
    assert writer.pid not in watch.writers()
    daemon.kill()
    assert writer.wait(60) == 0


def test_every_command_writes_and_checkpoints_in_its_turn(watch, db, tmp_path):
    results = Build("gnu", 1, {"a": "error: lost\n" * 500}).write(tmp_path / "more")
    link = tmp_path / "link.db"
    link.symlink_to(db)
    # Enough for the next commit to set off SQLite's automatic checkpoint.
    with contextlib.closing(sqlite3.connect(db)) as filler:
        filler.executescript("PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = OFF;"
                             "CREATE TABLE filler AS SELECT zeroblob(17e6); DROP TABLE filler")
    for command in (["token", "add", "bot", "--scope", "read"], ["token", "revoke", "bot"],
                    ["ingest", "--project", "P", results], ["prune", "--before", "today"],
                    ["reclassify"]):
        faultline(*command, "--db", link, env=watch.env)
    assert {(kind, taken) for _, kind, taken in watch.locks()} == {("write", "1"),
                                                                   ("checkpoint", "1")}


def test_a_busy_process_lets_a_waiting_one_in_after_one_transaction(watch):
    busy = watch.start("reclassify", HOLD=120)
    wait_until_stopped(busy)
    writer = watch.add_token("patient")
    wait_until(lambda: watch.count_waiting() == 1, "a place in line", 20)
    busy.send_signal(signal.SIGCONT)
    assert (busy.wait(60), writer.wait(60)) == (0, 0)
    assert watch.writers()[:3] == [busy.pid, writer.pid, busy.pid]


def test_a_process_suspended_in_line_does_not_hold_up_the_rest(watch):
    first = watch.add_token("first", HOLD=120)
    wait_until_stopped(first)
    second = watch.add_token("second")
    wait_until(lambda: watch.count_waiting() == 1, "a place in line", 20)
    second.send_signal(signal.SIGSTOP)
    wait_until_stopped(second)
    first.send_signal(signal.SIGCONT)
    assert watch.add_token("third").wait(60) == 0


def test_readers_and_backups_need_no_turn(watch, db, tmp_path):
    wait_until_stopped(watch.add_token("slow", HOLD=120))
    faultline("causes", "--db", db)
    faultline("backup", "--db", db, tmp_path / "copy.db")
    assert query(tmp_path / "copy.db", "SELECT count(*) FROM received_build") == 1
