"""A disk that is really full: a small tmpfs, in a mount namespace that needs no root."""
import contextlib
import fcntl
import os
import random
import re
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from support import BINARY, Build, samples, wait_until
from support.fleet import assert_as_clean_run, files_of, small_fleet
from support.xml import Result

MB = 1 << 20


class Disk:
    """Programs run `under` it see it at `path`. This process sees it at `outside`."""

    def __init__(self, path, holder):
        self.path = path
        self.outside = Path(f"/proc/{holder}/root{path}")
        self.under = ["nsenter", f"--target={holder}", "--user", "--mount",
                      "--preserve-credentials"]

    def fill(self, leaving=0):
        with open(self.outside / "filler", "ab") as filler:
            # The daemon may take or give back room meanwhile.
            while (free := shutil.disk_usage(self.outside).free) > leaving:
                try:
                    os.posix_fallocate(filler.fileno(), os.fstat(filler.fileno()).st_size,
                                       free - leaving)
                except OSError:
                    continue

    def free(self):
        (self.outside / "filler").unlink()

    def run(self, *arguments):
        return subprocess.run([*self.under, BINARY, *arguments], capture_output=True, text=True,
                              timeout=120)


@pytest.fixture
def disk(tmp_path):
    path = tmp_path / "disk"
    path.mkdir()
    script = 'mount -t tmpfs -o size=96m disk "$0" && echo mounted && read -r _'
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-c", script, path],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this machine allows no mount in a user namespace")
        yield Disk(path, holder.pid)


@pytest.fixture
def start(disk, repo, serve):
    return lambda: serve("--project", "P", "--repo", repo.path, db=disk.path / "faultline.db",
                         under=disk.under, env={"TMPDIR": disk.path})


@pytest.fixture
def check(disk, repo, ingest, serve, tmp_path):
    def compare(daemon, builds):
        daemon.settle()
        assert disk.run("backup", "--db", daemon.db, tmp_path / "copy.db").returncode == 0
        assert_as_clean_run(daemon, builds, repo, ingest, serve, tmp_path / "copy.db")

    return compare


def send(daemon, waiting):
    """Until one is refused, and returns the reason. An acknowledged file is never sent again."""
    while waiting:
        reply = daemon.put("P", waiting[-1])
        if reply.status != 200:
            assert reply.status >= 500, reply.body
            return reply.json()["detail"]
        waiting.pop()
    return ""


@contextlib.contextmanager
def classifier_held(disk):
    with open(disk.outside / "faultline.db.classify-1.lock", "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def bulky(night, megabytes):
    """Its passing logs only halve when compressed, and each is the newest of its test."""
    dice = random.Random(night)
    return Build(f"bulky-{night}", 0, {f"T{i}": Result(output=dice.randbytes(MB // 16).hex())
                                       for i in range(8 * megabytes)})


def test_filled_at_random_moments(disk, start, check, repo):
    dice = random.Random(1)
    builds = small_fleet(repo)
    files = files_of(builds)
    dice.shuffle(files)
    daemon, waiting, reasons = start(), [], ""
    for turn in range(12):
        waiting += files[turn::12]
        # Until the classifier makes a checkpoint, every write needs new room.
        with classifier_held(disk) if turn < 6 else contextlib.nullcontext():
            disk.fill(leaving=4096 * dice.randrange(100) if turn % 4 else 0)
            reasons += send(daemon, waiting)
            daemon.items("/projects/P/causes")
            disk.free()
            assert send(daemon, waiting) == ""
    assert "cannot spool the body: No space left" in reasons
    assert "cannot write to the database: database or disk is full" in reasons
    check(daemon, builds)


def test_filled_while_classifying(disk, start, check, repo):
    builds = small_fleet(repo)
    daemon = start().settle()
    with classifier_held(disk):
        assert send(daemon, files_of(builds)) == ""
        disk.fill(leaving=64 * 4096)
    wait_until(lambda: "disk is full" in daemon.output)
    assert daemon.get("/status")["pending"] > 0
    disk.free()
    check(daemon, builds)


@pytest.mark.slow
def test_filled_during_a_checkpoint_and_then_killed(disk, start, check, repo):
    """A checkpoint moves 16 MB from the write-ahead log to the database. Here it gets part way."""
    builds = small_fleet(repo) + [bulky(night, 4) for night in range(12)]
    waiting = files_of(builds)[::-1]
    daemon = start()
    database, log = disk.outside / "faultline.db", disk.outside / "faultline.db-wal"
    disk.fill(leaving=24 * MB)
    with classifier_held(disk):  # or it would make smaller checkpoints of its own
        assert send(daemon, waiting) != ""
        assert MB < database.stat().st_size < 9 * MB and log.stat().st_size > 4000 * 4096
        daemon.kill()
    disk.free()
    daemon = start()
    assert send(daemon, waiting) == ""
    check(daemon, builds)


def test_filled_while_a_mirror_is_fetched(disk, check, repo, serve, tmp_path):
    repo.commit("Add a mesh", {"mesh.txt": random.Random(1).randbytes(4 * MB).hex()})
    builds = small_fleet(repo)
    disk.fill(leaving=3 * MB)
    (tmp_path / "faultline.yaml").write_text("fetch_interval: 1s\n")
    daemon = serve("--config", tmp_path / "faultline.yaml", "--project", "P", "--repo",
                   f"file://{repo.path}", db=disk.path / "faultline.db", under=disk.under)
    wait_until(lambda: "cannot fetch" in daemon.output)
    disk.free()
    assert send(daemon, files_of(builds)) == ""
    wait_until(lambda: all(cause["incidents"][0]["suspects"] for cause in daemon.causes("P")))
    wait_until(lambda: not list(disk.outside.glob("*.mirrors/*/objects/pack/tmp_*")))
    check(daemon, builds)


def test_a_full_temporary_folder(disk, db, serve):
    daemon = serve(env={"TMPDIR": disk.path}, under=disk.under)
    waiting = files_of([bulky(0, 9)])
    disk.fill(leaving=5 * MB)
    assert f"cannot keep results in {disk.path}: No space left" in send(daemon, waiting)
    assert daemon.items("/projects") == []
    disk.free()
    assert send(daemon, waiting) == ""
    assert daemon.settle().items("/projects/P/builds")[0]["tests"]["passed"] == 72


def test_a_backup_that_does_not_fit_leaves_the_last_one(disk, db, ingest):
    ingest([bulky(0, 2)])
    (disk.outside / "backup.db").write_text("the last one")
    disk.fill(leaving=MB)
    done = disk.run("backup", "--db", db, "--force", disk.path / "backup.db")
    assert done.returncode == 1 and "disk is full" in done.stderr
    assert sorted(os.listdir(disk.outside)) == ["backup.db", "filler"]
    assert (disk.outside / "backup.db").read_text() == "the last one"


def test_ingest_says_so_and_its_next_run_completes(disk, start, check, repo, tmp_path):
    builds = small_fleet(repo)
    for build in builds:
        build.write(tmp_path / "results")
    command = ("ingest", "--db", disk.path / "faultline.db", "--project", "P", "--repo", repo.path,
               tmp_path / "results")
    for room in (0, MB // 16, MB // 4, MB // 2, MB):
        disk.fill(leaving=room)
        done = disk.run(*command)
        assert done.returncode == 1 and re.search("disk is full|No space", done.stderr), done.stderr
        disk.free()
    assert disk.run(*command).returncode == 0
    check(start(), builds)


def test_an_upgrade_that_does_not_fit_leaves_the_old_format(disk, db, serve):
    samples.unpack("1-pruned", db)
    whole, causes = samples.dump(db), samples.stored_causes(db)
    comparable = samples.comparer(db)
    shutil.copy(db, disk.outside)
    for room in (0, MB // 16, MB // 4):
        disk.fill(leaving=room)
        done = disk.run("reclassify", "--db", disk.path / db.name)
        assert done.returncode == 1 and re.search("disk is full|No space", done.stderr), done.stderr
        disk.free()
        left = shutil.copytree(disk.outside, db.with_name(f"left-{room}"))
        assert samples.dump(left / db.name) == whole
    daemon = serve(db=disk.path / db.name, under=disk.under).settle()
    assert comparable(samples.served_causes(daemon)) == comparable(causes)


def test_a_limit_on_file_size_is_met_like_a_full_disk(db, repo, ingest, serve):
    """This one needs no mount."""
    builds = small_fleet(repo)
    daemon, waiting = serve("--project", "P", "--repo", repo.path).settle(), files_of(builds)
    room = os.path.getsize(f"{db}-wal") + 600_000
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    assert send(daemon, waiting) != ""
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert send(daemon, waiting) == ""
    assert_as_clean_run(daemon, builds, repo, ingest, serve, db)
