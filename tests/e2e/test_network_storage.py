"""A database on NFS and the like. No such mount is at hand, so statfs() is made to give the number
that the kernel would."""
import os
import re
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from support import BINARY, ROOT, Build, Daemon, faultline
from support.program import environment
from support.shim import preload

NFS, FUSE, TMPFS, EXT4 = 0x6969, 0x65735546, 0x01021994, 0xef53

MOUNTS = """
int statfs(const char *path, long *type)
{
    const char *home = getenv("HOME");
    char real[4096];

    if (realpath(path, real) == NULL)
        return -1;
    *type = atol(getenv(strncmp(real, home, strlen(home)) == 0 ? "HOME_TYPE" : "OTHER_TYPE"));
    return 0;
}

int statfs64(const char *path, long *type) { return statfs(path, type); }
FILE *setmntent(const char *path, const char *mode) { return fopen(getenv("MOUNTS"), mode); }
"""


@pytest.fixture
def home(tmp_path):
    (tmp_path / "my home").mkdir()
    return tmp_path / "my home"


@pytest.fixture
def env(home, tmp_path):
    """The home folder is on NFS, and the folder for state is local."""
    return preload(tmp_path, MOUNTS) | {"HOME": home, "HOME_TYPE": NFS, "OTHER_TYPE": EXT4,
                                        "XDG_STATE_HOME": tmp_path / "state"}


@pytest.fixture
def results(tmp_path):
    return Build("gcc", 0, {"a": "error: out of cheese\n"}).write(tmp_path / "results")


@pytest.fixture
def add(env, results):
    def run(db, status=0, **changes):
        return faultline("ingest", "--db", db, "--project", "P", results, env=env | changes,
                         status=status).stderr

    return run


def follow(advice):
    """Runs the command in a refusal, and returns the place that it names."""
    subprocess.run(advice.splitlines()[-1], shell=True, check=True)
    return Path(re.search(r"On this machine (.*) would do", advice)[1])


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("magic, name", [(NFS, "NFS"), (0x0bd00bd0, "Lustre"), (0x47504653, "GPFS"),
                                         (0xff534d42, "CIFS"), (0x00c36400, "CephFS")])
def test_a_new_database_is_refused_for_a_place_that_works(magic, name, add, home):
    said = add(home / "ci.db", 1, HOME_TYPE=magic)
    assert f"is on {name}," in said and contents(home) == {}
    local = follow(said)
    add(local)
    assert stat.S_IMODE(local.parent.stat().st_mode) == 0o700


@pytest.mark.parametrize("kind, status", [("fuse.sshfs", 1), ("fuse.fuse-overlayfs", 0)])
def test_fuse_counts_by_what_is_behind_it(kind, status, add, home, tmp_path):
    escaped = str(home).replace(" ", r"\040")
    (tmp_path / "mounts").write_text(f"a / ext4 rw 0 0\nb {escaped} {kind} rw 0 0\n"
                                     f"c {escaped[:-1]} fuse.s3fs rw 0 0\n")
    add(home / "ci.db", status, HOME_TYPE=FUSE, MOUNTS=tmp_path / "mounts")


def test_every_command_refuses_an_existing_one_and_says_how_to_move_it(env, home, results, serve):
    db = home / "it's.db"
    daemon = serve("--project", "P", db=db).submit("P", Build("gcc", 0, {"a": "error: in log\n"}))
    daemon.kill()  # which leaves the build in the write-ahead log
    before = contents(home)
    for command in (["serve", "--listen", "127.0.0.1:0"], ["ingest", "--project", "P", results],
                    ["ingest", "--dry-run", f"{daemon.url}/index.php?project=P"], ["causes"],
                    ["report", "--since", "1d"], ["show", "abcd"], ["gate", results],
                    ["bisect", "abcd"], ["reclassify"], ["backup", home / "copy.db"],
                    ["prune", "--before", "1d"], ["token", "list"],
                    ["token", "add", "bot", "--scope", "read"]):
        done = faultline(*command, "--db", db, env=env, status=None)
        assert done.returncode != 0 and "is on NFS" in done.stderr, command
    assert contents(home) == before
    assert follow(done.stderr) == db.resolve()
    assert "in log" in faultline("causes", "--db", db, env=env).stdout


def test_a_link_counts_by_where_it_leads(add, home, tmp_path):
    (tmp_path / "folder").symlink_to(home)
    (tmp_path / "file.db").symlink_to("folder/ci.db")
    (home / "local").symlink_to(tmp_path)
    assert "is on NFS" in add(tmp_path / "folder/ci.db", 1)
    assert "is on NFS" in add(tmp_path / "file.db", 1)
    add(home / "local/ci.db")


def test_the_place_named_is_neither_shared_nor_in_memory(add, home):
    said = add(home / "ci.db", 1, XDG_STATE_HOME=home / "state")
    assert "On this machine /var/tmp/faultline-" in said
    for magic in (NFS, TMPFS):
        assert "would do" not in add(home / "ci.db", 1, OTHER_TYPE=magic)


def test_backups_and_the_demo_may_be_on_nfs(add, db, env, home, serve):
    add(db)
    faultline("backup", "--db", db, home / "copy.db", env=env)
    assert list(contents(home)) == ["copy.db"]
    assert serve(db=None, command="demo", env=env | {"TMPDIR": home}).get("/projects")["items"]


@pytest.fixture
def script(home):
    """deploy/run in a checkout in the home folder, where nothing is left to install or build."""
    (home / "deploy").mkdir()
    (home / "build").mkdir()
    (home / "build/faultline").symlink_to(BINARY)
    (home / "deploy/setup.sh").write_text(
        "BUILD_PACKAGES=(); require_packages() { :; }; configure() { :; }; compile() { :; }\n")
    return shutil.copy(ROOT / "deploy/run", home / "deploy")


def test_deploy_run_works_from_an_nfs_home(script, env, home, results, tmp_path):
    def run():
        # The script takes the place of the binary and its command.
        daemon = Daemon(None, under=["sh", "-c", 'shift 2; exec "$0" "$@"', script], env=env,
                        cwd=home)
        try:
            return re.search("The database is (.*)", daemon.output)[1], daemon.items("/projects")
        finally:
            daemon.stop()

    local, projects = run()
    assert local.startswith(f"{tmp_path}/state/") and projects == []
    faultline("ingest", "--project", "P", results, env=env, cwd=home)
    assert "cheese" in faultline("causes", env=env, cwd=home).stdout
    again, projects = run()
    assert (again, [project["name"] for project in projects]) == (local, ["P"])

    def refusal():
        done = subprocess.run([script, "--listen", "127.0.0.1:0"], cwd=home, env=environment(env),
                              capture_output=True, text=True, timeout=60)
        assert done.returncode == 1 and os.listdir(tmp_path / "state") == []
        return done.stderr

    # As on another login node; then as with a database that was in the home folder all along.
    os.rename(Path(local).parent, tmp_path / "away")
    assert f"link to {local}, which does not exist" in refusal()
    os.replace(tmp_path / "away/faultline.db", home / "faultline.db")
    moved = follow(refusal())
    assert run() == (str(moved), projects)
